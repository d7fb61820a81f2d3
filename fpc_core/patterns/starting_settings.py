"""The settings to start from, which are other ones for baskets."""

import pandas as pd

from fpc_core.settings.learning import Settings

_LOWER_SUPPORTS = (0.01, 0.02)
_FEWEST_ROWS = 20  # A support that so few rows of the table reach lets in mostly chance patterns.
_BASKET_ITEMS = 256


def usual_settings(frame: pd.DataFrame) -> Settings:
    """Where the typical item is itself under the default support, hardly any pair of items reaches it."""
    is_sparse = [isinstance(dtype, pd.SparseDtype) for dtype in frame.dtypes]
    usual = Settings()
    if 2 * sum(is_sparse) <= len(is_sparse):
        return usual
    densities = pd.Series([cells.array.density for _, cells in frame.loc[:, is_sparse].items()])
    supports = [support for support in _LOWER_SUPPORTS if support * len(frame) >= _FEWEST_ROWS]
    if not supports or densities.median() >= usual.min_support:
        return usual
    return usual.replace(min_support=supports[0], max_items=_BASKET_ITEMS)

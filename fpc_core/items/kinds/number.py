"""Columns of numbers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from fpc_core.data.parsing.notation import Notation
from fpc_core.data.parsing.values import distinct, spread
from fpc_core.data.parsing.written import ON_OFF, Written, number_notation, to_numbers
from fpc_core.items.condition import Condition
from fpc_core.items.cuts import cut_between, frequency_cuts, mdl_cuts, width_cuts
from fpc_core.items.item import Item
from fpc_core.items.kinds.feature import Feature, Weights
from fpc_core.items.recipe import Recipe
from fpc_core.messages.errors import FPCError
from fpc_core.runtime.lazy import cached_property

# A column of this few whole numbers may hold codes, whose order means nothing.
_MAX_CODES = 5
_MAX_CUT_ROWS = 100_000
_NUMERIC_OBJECTS = ("floating", "integer", "mixed-integer-float", "decimal", "timedelta", "time")
_FAR = 0.5  # Beyond the training range by this share of its width.
_CLEARLY_PERCENT = 10


@dataclass(frozen=True)
class Number(Feature):
    """`read` gives floats, with NaN for missing.

    `extent` is the range of the finite training values, and `infinities` those seen beyond it. `codes`
    are the values, where they are a few whole numbers; any other number then counts as the nearest.
    """

    kind = "number"
    role = "numeric"
    column_type = "number"
    form = "number"
    tests = ("range", "equals", "differs", "missing")
    is_single_valued = True

    extent: tuple[float, ...] = ()
    infinities: tuple[int, ...] = ()
    codes: tuple[float, ...] = ()
    whole: bool = False
    has_thousandths: bool = False

    @classmethod
    def claims(cls, column: pd.Series) -> bool:
        if column.dtype.kind == "O":
            return pd.api.types.infer_dtype(column) in _NUMERIC_OBJECTS and not _has_long_codes(column)
        return column.dtype.kind in "fm" or (column.dtype.kind in "iu" and not _has_long_codes(column))

    @classmethod
    def learn(
        cls, name: str, column: pd.Series, notation: Notation, recipe: Recipe, weights: Weights = None
    ) -> list["Number"]:
        bare = cls(name, notation=number_notation(column, notation))
        values = bare.read(column)
        finite = values[np.isfinite(values)]
        infinities = tuple(sign for sign in (-1, 1) if (values == sign * math.inf).any())
        if not len(finite):
            return [replace(bare, infinities=infinities)]
        whole = bool((finite == finite.round()).all())
        few = np.sort(pd.unique(finite)) if whole and not infinities else finite[:0]
        small = finite[np.abs(finite) < 1000]
        found = replace(
            bare,
            extent=(float(finite.min()), float(finite.max())),
            infinities=infinities,
            codes=tuple(few.tolist()) if len(few) <= _MAX_CODES else (),
            whole=whole,
            has_thousandths=bool((np.abs(small - small.round(2)) > 1e-4).any()),
        )
        return [found]

    def make_items(
        self, values: np.ndarray, labels: np.ndarray | None, recipe: Recipe, weights: Weights = None
    ) -> list[Item]:
        if (given := (recipe.cuts or {}).get(self.name)) is not None:
            items = self._ranges(given, recipe)
        elif not self.codes:
            items = self._ranges(self._cuts(values, labels, recipe, weights), recipe)
        else:
            items = [self.item("equals", code) for code in self.codes] if self.codes[1:] else []
            if len(items) > 2 and recipe.one_sided:
                items = self._ranges(self._between_codes, recipe) + items[1:-1]
        missing = np.isnan(values)
        return [*items, self.item("missing")] if missing.any() and not missing.all() else items

    def _cuts(
        self, values: np.ndarray, labels: np.ndarray | None, recipe: Recipe, weights: Weights
    ) -> list[float]:
        rows = np.flatnonzero(np.isfinite(values))
        if not len(rows):
            return [0.0] if len(self.infinities) == 2 else []
        if len(rows) > _MAX_CUT_ROWS:
            rows = np.random.default_rng(0).choice(rows, _MAX_CUT_ROWS, replace=False)
        rows = rows[np.argsort(values[rows])]
        ordered, weights = values[rows], None if weights is None else weights[rows]
        cuts = width_cuts(ordered, recipe.n_bins) if recipe.binning == "width" else []
        if "frequency" in recipe.binning:
            cuts += frequency_cuts(ordered, recipe.n_bins, weights)
        if "mdl" in recipe.binning:
            if labels is None:
                raise FPCError(
                    f"MDL cuts for {self.name!r} need the labels. Pass y, or use binning='frequency'."
                )
            cuts += mdl_cuts(ordered, labels[rows], labels.max() + 1, weights)
        (low, high), (below, above) = self.extent, self.beyond
        cuts += [
            cut_between(below, low) if sign < 0 else cut_between(high, above) for sign in self.infinities
        ]
        return sorted(set(cuts))

    def _ranges(self, cuts: Sequence[float], recipe: Recipe) -> list[Item]:
        if recipe.one_sided:
            edges = [pair for cut in cuts for pair in ((-math.inf, cut), (cut, math.inf))]
        else:
            edges = list(pairwise([-math.inf, *cuts, math.inf])) if cuts else []
        return [self.item("range", low=low, high=high) for low, high in edges]

    def read(self, column: pd.Series) -> np.ndarray:
        if _is_stored(column):
            return to_numbers(column, self.notation)
        written = Written(column, self.notation.missing, self.notation.units)
        return spread(self._understood(written)[0], written.codes)

    def typed(self, column: pd.Series) -> pd.Series:
        values = self.read(column)
        if _is_stored(column):
            values = np.where(self._is_fraction(values), _as_percent(values), values)
        return pd.Series(values, index=column.index)

    def doubts(self, column: pd.Series) -> np.ndarray:
        if _is_stored(column):
            values = self.read(column)
            return self._is_strange(values) | self._is_fraction(values)
        written = Written(column, self.notation.missing, self.notation.units)
        values, guessed = self._understood(written)
        unread = np.isnan(values) & written.solid & ~written.numbers.readable
        return written.for_rows(guessed | self._is_strange(values) | unread)

    def _understood(self, written: Written) -> tuple[np.ndarray, np.ndarray]:
        """What the cells mean in the training column's terms, and where that is a guess."""
        values, units, readings = written.as_numbers(self.notation), self.notation.units, written.numbers
        if self.codes and set(self.codes) <= {0, 1}:
            values = np.where(np.isnan(values), written.texts.str.lower().map(ON_OFF).astype(float), values)
        guessed = (written.units != "") & ~np.isin(written.units, units) & bool(units)
        if not self.extent:
            return values, guessed

        # 1,234 follows the training file's mark, unless only the other reading is like the training values.
        small = np.where(np.abs(readings.point) < np.abs(readings.comma), readings.point, readings.comma)
        small[~readings.ambiguous | written.exact(self.notation)] = np.nan
        likely = small if self.has_thousandths else np.round(1000 * small)
        switched = self._is_within(likely) & ~self._is_within(values)
        if self.notation.decimal is None:
            guessed |= self._is_within(small) & self._is_within(1000 * small) & self.has_thousandths
        values, guessed = np.where(switched, likely, values), guessed | switched

        if not units:
            percent, largest = written.units == "%", max(map(abs, self.extent))
            if largest <= 1:
                values = np.where(
                    percent, np.round(values / 100, 15), values
                )  # So that 7% is the float 0.07.
            guessed |= percent & (1 < largest <= _CLEARLY_PERCENT)
        elif "%" in units:
            bare = (written.units == "") & (np.abs(values) <= 1) & (values != 0)
            values, guessed = (
                np.where(bare & self._is_fraction(values), _as_percent(values), values),
                guessed | bare,
            )
        return values, guessed

    def _is_fraction(self, values: np.ndarray) -> np.ndarray:
        """Where training had percentages such as 2%, and a bare 0.02 makes sense only as one of them."""
        if "%" not in self.notation.units or not self.extent:
            return np.zeros(len(values), bool)
        small = np.where((np.abs(values) <= 1) & (values != 0), values, np.nan)
        return ~self._is_within(values) & self._is_within(_as_percent(small))

    def _is_within(self, values: np.ndarray) -> np.ndarray:
        return (values >= self.extent[0]) & (values <= self.extent[1])

    def _is_strange(self, values: np.ndarray) -> np.ndarray:
        if self.codes:
            return ~np.isin(values, self.codes) & ~np.isnan(values)
        if not self.extent:
            return np.zeros(len(values), bool)
        below, above = self.beyond
        return ((values < below) | (values > above)) & ~np.isin(values, np.multiply(self.infinities, np.inf))

    @cached_property
    def beyond(self) -> tuple[float, float]:
        low, high = self.extent or (0.0, 0.0)
        margin = _FAR * high - _FAR * low or max(abs(high), 1.0)
        largest = float(np.finfo(float).max)
        return max(low - margin, -largest), min(high + margin, largest)

    @cached_property
    def _between_codes(self) -> list[float]:
        return [cut_between(*pair) for pair in pairwise(self.codes)]

    def _reach(self, value: object) -> tuple[float, float] | None:
        """The range of the numbers that count as this code."""
        if value not in self.codes:
            return None
        edges, at = [-math.inf, *self._between_codes, math.inf], self.codes.index(value)
        return edges[at], edges[at + 1]

    def passes(self, item: Item, values: np.ndarray) -> np.ndarray:
        if item.test == "missing":
            return np.isnan(values)
        bounds = (item.low, item.high) if item.test == "range" else self._reach(item.value)
        if bounds is None:
            inside = values == item.value
        else:
            low, high = bounds
            inside = values <= high if low == -math.inf else (values > low) & (values <= high)
        return ~inside & ~np.isnan(values) if item.test == "differs" else inside

    def condition(self, item: Item) -> Condition:
        if item.test in ("missing", "range"):
            return Condition("missing" if item.test == "missing" else "range", low=item.low, high=item.high)
        if item.test == "equals" and (bounds := self._reach(item.value)):
            return Condition("range", low=bounds[0], high=bounds[1])
        return Condition("in" if item.test == "equals" else "not in", (float(item.value or 0),))

    @property
    def is_numeric(self) -> bool:
        return True

    @property
    def is_whole(self) -> bool:
        return self.whole

    def as_numbers(self, column: pd.Series) -> np.ndarray:
        """An infinity becomes a number past all the others."""
        values = self.read(column)
        return np.where(np.isinf(values), values.clip(*self.beyond), values)[:, None]

    def word_values(self, column: pd.Series, items: Sequence[Item] = ()) -> np.ndarray:
        codes, values = pd.factorize(self.read(column))
        words = [str(self.item("equals", float(f"{value:.12g}"))) for value in values]
        return np.array([*words, str(self.item("missing"))], object)[codes]


def _is_stored(column: pd.Series) -> bool:
    return column.dtype.kind in "iufbm"


def _as_percent(fractions: np.ndarray) -> np.ndarray:
    return (100 * fractions.clip(-1, 1)).round(13)


def _has_long_codes(column: pd.Series) -> bool:
    """Whether different whole numbers would become the same float."""
    if column.dtype.kind in "iu" and not (np.abs(to_numbers(column)) >= 2**53).any():
        return False
    cells = distinct(column)[1]
    numbers = to_numbers(cells)
    long = numbers[np.isfinite(numbers) & (np.abs(numbers) >= 2**53)]
    return len(np.unique(long)) < len(long)

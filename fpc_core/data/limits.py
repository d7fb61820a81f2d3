"""The largest input that is accepted, and the smallest group that a saved file may tell of."""

from fpc_core.messages.errors import FPCError

MAX_BYTES = 300 * 2**20
MAX_ROWS = 2_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 150_000_000
MAX_CLASSES = 100
LEAST_ROWS = 5
# Room around a table for titles, names, totals and margins, which do not count towards the limits.
_SPARE_LINES = 1_000
_SPARE_SHARE = 0.05


def check_bytes(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise FPCError(
            f"{what} is larger than the limit of {MAX_BYTES / 2**20:,.0f} MB. Keep fewer rows or columns."
        )


def check_shape(rows: int, columns: int, *, sparse: bool = False) -> None:
    """Refuse a table past the limits. The absent cells of a sparse one take no room, so do not count."""
    if rows > MAX_ROWS:
        raise FPCError(f"The file has more rows than the limit of {MAX_ROWS:,}. Use a sample of them.")
    if columns > MAX_COLUMNS:
        raise FPCError(f"The file has {columns:,} columns, over the limit of {MAX_COLUMNS:,}. Remove some.")
    if not sparse and rows * columns > MAX_CELLS:
        raise FPCError(
            f"{rows:,} rows by {columns:,} columns is over the limit of {MAX_CELLS:,} cells. "
            "Keep fewer rows or columns, and delete any stray cell far from the table."
        )


def check_grid(rows: int, columns: int) -> None:
    """Refuse a file's lines, before they fill the memory, if the table in them must be past the limits."""
    is_long = rows > MAX_ROWS + _SPARE_LINES or columns > MAX_COLUMNS + _SPARE_LINES
    if is_long or rows * columns > MAX_CELLS * (1 + _SPARE_SHARE):
        check_shape(rows, columns)

"""Writing results: CSV that is safe to open in a spreadsheet, and files that are never half written."""

import csv
import os
import re
import secrets
import stat
from contextlib import suppress
from pathlib import Path

import pandas as pd

from fpc_core.data.cells import FORMULA_START
from fpc_core.data.parsing.values import cell_text
from fpc_core.messages.errors import FPCError

_FORMULA = re.compile(FORMULA_START)
# Numbers, and the lone dash that stands for nothing: a spreadsheet runs neither.
_HARMLESS = re.compile(r"\s*(?:[+-]?[\d.,]*\d\.?(?:[eE][+-]?\d+)?%?|-)\s*")


def to_csv(frame: pd.DataFrame) -> str:
    """Return a frame, without its index, as CSV in which no cell or name is run as a formula.

    Text that starts like a formula gets an apostrophe in front, which `read_table` takes off again.

    >>> print(to_csv(pd.DataFrame({"item": ["=1+1", "a,b"], "change": ["-2", "3"]})), end="")
    item,change
    '=1+1,-2
    "a,b",3
    """
    columns = {at: _safe_column(cells.reset_index(drop=True)) for at, (_, cells) in enumerate(frame.items())}
    # With one column there is no comma to show that spaces and semicolons are not the separator.
    quoting = csv.QUOTE_ALL if len(columns) == 1 else csv.QUOTE_MINIMAL
    safe = pd.DataFrame(columns).set_axis([_safe_text(name) for name in frame.columns], axis=1)
    return safe.to_csv(index=False, lineterminator="\n", quoting=quoting)


def writable_path(path: str | os.PathLike[str]) -> Path:
    """Return the file that this name stands for, with `~` and links followed, if it may be written."""
    try:
        target = Path(path).expanduser().resolve()
        if reason := _why_not_writable(target, os.fspath(path)):
            raise FPCError(f"Cannot write {path}: {reason}")
    except FPCError:
        raise
    except (OSError, RuntimeError, ValueError) as error:
        raise _cannot_write(path, error) from error
    return target


def _why_not_writable(target: Path, as_given: str) -> str | None:
    if as_given.endswith(("/", os.sep)) or (target.exists() and not target.is_file()):
        return "it is not an ordinary file. Give a file's name."
    if not target.parent.is_dir():
        return "its folder does not exist. Create it, or choose another."
    # The mode counts as well, since an administrator has access to everything.
    if target.exists() and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
        return "it is read-only. Choose another name, or make it writable."
    if not os.access(target.parent, os.W_OK | os.X_OK):
        return "you may not write in its folder. Choose another."
    return None


def write_whole(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Write beside the target, then rename: a failure leaves any earlier file as it was."""
    target = writable_path(path)
    draft = target.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        with draft.open("xb") as file:
            if target.exists():
                _copy_permissions(target.stat(), draft)
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise _cannot_write(path, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _copy_permissions(earlier: os.stat_result, draft: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):  # Anyone may hand a file to a group of theirs, but not to another owner.
            os.chown(draft, -1, earlier.st_gid)
            os.chown(draft, earlier.st_uid, -1)
    draft.chmod(stat.S_IMODE(earlier.st_mode))


def _cannot_write(path: str | os.PathLike[str], error: Exception) -> FPCError:
    reason = getattr(error, "strerror", None) or error
    return FPCError(f"Cannot write {path}: {reason}. Check the name, the folder and the free space.")


def _safe_column(cells: pd.Series) -> pd.Series:
    if isinstance(cells.dtype, pd.SparseDtype):
        cells = cells.sparse.to_dense()
    return cells if cells.dtype.kind in "biufM" else cells.astype(object).map(_safe_text)


def _safe_text(value: object) -> str:
    # The csv module leaves a bare carriage return unquoted, where it would start a new row.
    text = cell_text(value).replace("\r\n", "\n").replace("\r", "\n")
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text

"""Where the files that ship beside the library are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]

# In a checkout they sit at the top level; a wheel carries them inside the package.
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent

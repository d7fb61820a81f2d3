"""Frequent-pattern classification: which combinations of values predict a class, and do they help?"""

import lazy_loader

__version__ = "0.3.0"

# The names are in __init__.pyi. Each is imported on first use, so `fpc --help` waits for no NumPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

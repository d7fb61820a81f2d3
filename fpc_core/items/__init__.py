"""A table becomes boolean items."""

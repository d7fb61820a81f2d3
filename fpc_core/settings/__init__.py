"""Each choice once, and how a typed value is read. Nothing here loads NumPy."""

"""A file becomes a typed table, and a table becomes features and class labels."""

"""`Study`, and the one road from a `Workspace` to a study or a model."""

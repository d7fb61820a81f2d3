"""Patterns for a person: few, distinct, and confirmed on rows that the search never saw."""

"""Frequent-pattern classification."""

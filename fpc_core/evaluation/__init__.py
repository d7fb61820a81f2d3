"""Folds, methods, comparison and tuning."""

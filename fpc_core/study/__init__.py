"""Folds, comparison and tuning."""

"""Methods on the same folds: comparisons, early estimates and tuning."""

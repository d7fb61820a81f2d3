"""Results become Plotly figures. These are the ones that the dashboard shows."""

from fpc_core.figures.columns import class_balance, column_histogram
from fpc_core.figures.comparing import accuracy, confusion, recall
from fpc_core.figures.model_views import pruning, rule_scatter, scorecard, scorecard_curve, tree
from fpc_core.figures.scatter import gain_by_length, overlap, support_gain
from fpc_core.figures.tuning_views import accuracy_by_size, tuning_curves, tuning_map

__all__ = [
    "accuracy",
    "accuracy_by_size",
    "class_balance",
    "column_histogram",
    "confusion",
    "gain_by_length",
    "overlap",
    "pruning",
    "recall",
    "rule_scatter",
    "scorecard",
    "scorecard_curve",
    "support_gain",
    "tree",
    "tuning_curves",
    "tuning_map",
]

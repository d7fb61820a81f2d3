"""How much a pattern says about the class, from its matched rows by class."""

import numpy as np

from fpc_core.items.gain import information_gain


def score(measure: str, counts: np.ndarray, class_counts: np.ndarray) -> np.ndarray:
    return (information_gain if measure == "information_gain" else fisher_score)(counts, class_counts)


def fisher_score(counts: np.ndarray, class_counts: np.ndarray) -> np.ndarray:
    """Between-class over within-class variance of each pattern's 0/1 column; infinite for a perfect split."""
    rates = class_rates(counts, class_counts)
    between = (rates - counts.sum(axis=1, keepdims=True) / np.sum(class_counts)) ** 2 @ class_counts
    within = np.maximum(rates * (1 - rates), 0) @ class_counts
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(between > 0, between / within, 0.0).round(12)


def class_rates(counts: np.ndarray, class_counts: np.ndarray) -> np.ndarray:
    """The share of each class that is matched; 0 for a class with no rows."""
    return counts / np.where(np.asarray(class_counts) > 0, class_counts, 1)


def entropy(class_counts: np.ndarray) -> float:
    priors = np.asarray(class_counts)[np.asarray(class_counts) > 0] / np.sum(class_counts)
    return float(priors @ np.log2(1 / priors))

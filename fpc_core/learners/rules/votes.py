"""Probabilities from the votes of rules."""

from dataclasses import dataclass

import numpy as np

_POWERS = (1, 2, 4, 8)
_DOUBTS = np.geomspace(1e-3, 30, 28)


@dataclass(frozen=True)
class VoteScale:
    """A class's odds are its votes to a `power`, plus a doubt. The winner of the vote stays the likeliest.

    There is a doubt for each class of the first matching rule, since one class's rules may be the more
    overfitted.
    """

    power: int
    doubts: tuple[float, ...]


def fit_vote_scale(
    votes: np.ndarray, leading: np.ndarray, truth: np.ndarray, weights: np.ndarray
) -> VoteScale:
    """By log loss on held-out rows: their votes, their first rule's class, their own class and weight."""
    n_classes, fits = votes.shape[1], []
    unsure = 1 / (weights.sum() + 2)  # About each label, so that a few right rows do not prove certainty.
    for power in _POWERS:
        raised = votes**power
        doubts = _DOUBTS * (np.median(raised.max(axis=1)) or 1)
        odds = raised + doubts[:, None, None]
        logs = np.log(odds / odds.sum(axis=2, keepdims=True))
        each = -weights * ((1 - unsure) * logs[:, np.arange(len(truth)), truth] + unsure * logs.mean(axis=2))
        losses = each @ (leading[:, None] == np.arange(n_classes))
        losses += unsure * losses.sum(axis=1, keepdims=True)  # A class that never leads follows the others.
        fits.append(
            (losses.min(axis=0).sum(), VoteScale(power, tuple(doubts[losses.argmin(axis=0)].tolist())))
        )
    return min(fits, key=lambda fit: fit[0])[1]

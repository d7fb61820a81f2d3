"""Probabilities from the votes of rules."""

from dataclasses import dataclass

import numpy as np

_SHAPES = ((1, 0.0), (1, 0.03), (1, 0.1), (1, 0.3), (2, 0.0), (2, 0.3), (4, 0.0), (4, 1.0))
_ROUNDS, _STEADYING_ROWS = 6, 5
_DOUBTS = np.geomspace(1e-3, 30, 16)


@dataclass(frozen=True)
class VoteScale:
    """A class's odds are its votes to a `power`, plus a doubt. The winner of the vote stays the likeliest.

    There is a doubt for each class of the first matching rule, since one class's rules may be the more
    overfitted. A vote may also favour a class throughout, as χ² does a rare one. `bias` holds that, as class
    weights that the model takes out of its probabilities and not out of its predictions.
    """

    power: int
    doubts: tuple[float, ...]
    bias: tuple[float, ...] = (1.0,)
    pooled: float = 0.0  # Each class first gets this share of all the row's votes, however many they are.

    def raised(self, votes: np.ndarray) -> np.ndarray:
        return (votes + self.pooled * votes.sum(axis=1, keepdims=True)) ** self.power


def fit_vote_scale(
    votes: np.ndarray, leading: np.ndarray, truth: np.ndarray, weights: np.ndarray
) -> VoteScale:
    """By log loss on held-out rows: their votes, their first rule's class, their own class and weight."""
    n_classes, each, fits = votes.shape[1], np.arange(len(truth)), []
    unsure = 1 / (weights.sum() + 2)  # About each label, so that a few right rows do not prove certainty.
    actual = np.bincount(truth, weights, n_classes) + _STEADYING_ROWS
    for power, pooled in _SHAPES:
        raised, bias = VoteScale(power, (), pooled=pooled).raised(votes), np.ones(n_classes)
        doubts = _DOUBTS * (np.median(raised.max(axis=1)) or 1)
        for _ in range(_ROUNDS):
            odds = (raised + doubts[:, None, None]) / bias
            chances = odds / odds.sum(axis=2, keepdims=True)
            logs = (1 - unsure) * np.log(chances[:, each, truth]) + unsure * np.log(chances).mean(axis=2)
            losses = -(weights * logs) @ (leading[:, None] == np.arange(n_classes))
            # A class that never leads follows the others.
            best = (losses + unsure * losses.sum(axis=1, keepdims=True)).argmin(axis=0)
            scale = VoteScale(power, tuple(doubts[best].tolist()), tuple(bias.tolist()), pooled)
            fits.append((losses[best, np.arange(n_classes)].sum(), scale))
            bias = bias * (weights @ chances[best[leading], each] + _STEADYING_ROWS) / actual
    return min(fits, key=lambda fit: fit[0])[1]

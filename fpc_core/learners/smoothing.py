"""Probabilities from the counts in a leaf or under a rule, which were chosen for being pure."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from fpc_core.learners.logistic import fit_logistic, one_hot
from fpc_core.learners.training import unweighted
from fpc_core.patterns.bitsets import ItemBits
from fpc_core.runtime.cancel import checkpoint

_STRENGTHS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 128.0, 512.0)
_POWERS = (1.0, 0.85, 0.7, 0.55, 0.4, 0.2)
_ENOUGH_HELD_OUT = 2000
_STEADYING_ROWS = 20
_KNOTS, _BEND_RIDGE = np.arange(-6.0, 7), 10.0
_BEND_COST = 3.0  # In nats, to earn on the held-out rows.


@dataclass(frozen=True)
class Smoothing:
    """Counts gain `strength` rows from a wider group; a `power` below 1 pulls toward the base rate.

    `shifts` multiply each class's odds, since the rules or leaves of one class may be the more overfitted.
    With two classes, `bends` are then added to the log-odds: one for each whole number from −6 to 6.
    """

    strength: float = 1.0
    power: float = 1.0
    shifts: tuple[float, ...] = (1.0,)
    bends: tuple[float, ...] = ()

    def shrunk(self, counts: np.ndarray, wider: np.ndarray) -> np.ndarray:
        return (counts + self.strength * wider) / (counts.sum(axis=-1, keepdims=True) + self.strength)

    def tempered(self, shares: np.ndarray, base: np.ndarray, decided: np.ndarray) -> np.ndarray:
        """The class that each leaf or rule has `decided` on stays its likeliest."""
        chances = _led_by(decided, shares**self.power * base ** (1 - self.power) * self.shifts)
        if self.bends:
            chances[:, 1] *= np.exp(np.interp(_log_odds(chances), _KNOTS, self.bends))
            chances = _led_by(decided, chances)
        return chances


def _led_by(decided: np.ndarray, odds: np.ndarray) -> np.ndarray:
    own = np.take_along_axis(odds, decided[:, None], 1)
    odds = np.where(np.arange(odds.shape[1]) == decided[:, None], own, np.minimum(odds, 0.999 * own))
    return odds / odds.sum(axis=1, keepdims=True)


def _log_odds(chances: np.ndarray) -> np.ndarray:
    return np.diff(np.log(chances.clip(1e-12)))[:, 0]


Forecast = Callable[[Smoothing | None], np.ndarray]  # Some rows' probabilities, under any smoothing.


def base_rates(counts: np.ndarray) -> np.ndarray:
    return (counts + 0.5) / (counts + 0.5).sum()


def fit_smoothing(inner_folds: Iterable[tuple[Forecast, ItemBits]], class_weights: np.ndarray) -> Smoothing:
    """By log loss, from each inner fold's forecast and held-out rows. It takes no more than it needs.

    The loss is that of the stated probabilities, with the class weights taken out.
    """
    forecasts, truth, weights = [], np.empty(0, np.int64), np.empty(0)
    for forecast, held_out in inner_folds:
        forecasts.append(forecast)
        truth = np.append(truth, held_out.labels)
        weights = np.append(
            weights, np.ones(held_out.n_rows) if held_out.weights is None else held_out.weights
        )
        if len(truth) >= _ENOUGH_HELD_OUT:
            break
    if not forecasts:
        return Smoothing()
    doubt = 1 / (weights.sum() + 2)  # About each label, so that a few right rows do not prove certainty.

    def chances(smoothing: Smoothing) -> np.ndarray:
        checkpoint()
        return unweighted(np.vstack([forecast(smoothing) for forecast in forecasts]), class_weights)

    @cache
    def loss(smoothing: Smoothing) -> float:
        logs = np.log(chances(smoothing).clip(1e-12))
        each = (1 - doubt) * logs[np.arange(len(truth)), truth] + doubt * logs.mean(axis=1)
        # A great strength flattens even large leaves, so it must earn its place.
        return math.log1p(smoothing.strength) - float(each @ weights)

    def shifted(smoothing: Smoothing) -> Smoothing:
        """So that each class is forecast about as often as it comes."""
        actual = np.bincount(truth, weights, len(class_weights))
        ratios = (actual + _STEADYING_ROWS) / (weights @ chances(smoothing) + _STEADYING_ROWS)
        return replace(smoothing, shifts=tuple((ratios * smoothing.shifts).tolist()))

    # A power flattens large leaves too. Two classes with rows to spare can be bent instead.
    powers = _POWERS[:1] if len(class_weights) == 2 and weights.sum() >= _ENOUGH_HELD_OUT else _POWERS
    best = Smoothing(power=max(powers[-1], 0.7))
    for _ in range(2):
        best = min((replace(best, strength=value) for value in _STRENGTHS), key=loss)
        best = min(best, shifted(best), key=loss)
        best = min((replace(best, power=value) for value in powers), key=loss)
        best = min(best, shifted(best), key=loss)
    if len(class_weights) > 2:
        return best
    bent = _bent(best, chances(best), one_hot(truth, 2, weights), class_weights)
    return bent if loss(bent) + _BEND_COST < loss(best) else best


def _bent(smoothing: Smoothing, chances: np.ndarray, targets: np.ndarray, lifts: np.ndarray) -> Smoothing:
    """A rising curve from stated to observed log-odds, where one power cannot suit both ends."""
    stated = _log_odds(chances)
    ramps = (_log_odds(chances * lifts) - _KNOTS[:-1, None]).clip(0, 1)
    design = np.vstack([np.ones(len(stated)), ramps])
    fitted = fit_logistic(design, targets, _BEND_RIDGE, stated).weights[:, 0]
    return replace(smoothing, bends=tuple(np.append(fitted[0], fitted[1:].clip(-1)).cumsum().tolist()))

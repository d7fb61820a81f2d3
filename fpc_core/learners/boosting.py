"""Boosting with patterns: each round grows one on the rows that are still wrong, and takes a small step."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from fpc_core.learners.calibration import held_out_targets
from fpc_core.learners.linear import Linear, pool
from fpc_core.learners.logistic import log_chances
from fpc_core.learners.training import Training
from fpc_core.patterns.bitsets import NO_ITEM, ItemBits
from fpc_core.patterns.kernels.intrinsics import lowest_bit, masked_sum
from fpc_core.runtime.cancel import checkpoint
from fpc_core.runtime.kernel import inlined, kernel

LONGEST = 5
_STEP_CELLS = 5_000_000
_RATE, _RIDGE, _SHARE_OFFERED = 0.15, 2.0, 0.05
_STAGE_ROUNDS, _MOST_STAGES = 100, 60


class Fit(NamedTuple):
    """By class and bit. `slopes` and `curvatures` are the log loss's derivatives, the first negated."""

    labels: np.ndarray
    weights: np.ndarray
    odds: np.ndarray
    slopes: np.ndarray
    curvatures: np.ndarray


def boost(table: ItemBits, stages: int, max_length: int, rng: np.random.Generator) -> Linear:
    """Each pattern is grown on a random half of the rows, from a few random items at each level."""
    return pool(list(islice(_stages(table, max_length, rng), stages + 1)))


def held_out_losses(training: Training, max_length: int, rng: np.random.Generator) -> list[float]:
    """The inner folds' log loss after 0, 1, 2 … stages, until it is clearly past its least."""

    def measure() -> list[float]:
        runs = [_stages(inner.table, max_length, rng) for inner, _ in training.inner_folds]
        held_out = [part.table for _, part in training.inner_folds]
        targets, losses = held_out_targets(training), list[float]()
        scores: np.ndarray | float = 0.0
        for steps in islice(zip(*runs, strict=True), _MOST_STAGES + 1):
            scores += np.vstack(
                [step.pattern_scores(part) for step, part in zip(steps, held_out, strict=True)]
            )
            losses.append(-float(np.vdot(targets, log_chances(np.transpose(scores)))))
            if len(losses) > 1.5 * np.argmin(losses) + 6:
                break
        return losses

    return training.once(("boosting", max_length), measure)


def _stages(table: ItemBits, max_length: int, rng: np.random.Generator) -> Iterator[Linear]:
    """The base score, and then without end what each further stage of rounds adds to it."""
    n_classes, labels = len(table.class_counts), table.spread(table.labels)
    prior = np.log(table.class_counts + 0.5)
    odds = np.repeat(np.exp(prior - prior.max())[:, None], len(labels), axis=1)
    sizes = np.ones(len(labels)) if table.bit_weights is None else table.bit_weights
    fit = Fit(labels, sizes, odds, np.zeros(odds.shape, np.float32), np.zeros(odds.shape, np.float32))
    yield _linear(np.empty((0, 1), np.int32), np.empty((0, n_classes)), prior - prior.mean())
    tries = max(3, round(_SHARE_OFFERED * len(table.bits)))
    rounds = n_classes * math.ceil(_STAGE_ROUNDS / n_classes)
    step = n_classes * max(1, _STEP_CELLS // odds.size)
    while len(table.bits):
        found = []
        for done in range(0, rounds, step):
            checkpoint()
            size = min(step, rounds - done)
            halves = rng.integers(0, 2**64, (size, len(table.all_rows)), np.uint64) & table.all_rows
            offers = rng.integers(0, len(table.bits), (size, max_length, tries))
            found.append(_rounds(table.bits, table.all_rows, fit, halves, offers, _RATE, _RIDGE))
        itemsets, weights = map(np.concatenate, zip(*found, strict=True))
        grown = itemsets[:, 0] != NO_ITEM
        yield _linear(itemsets[grown], weights[grown], np.zeros(n_classes))


def _linear(itemsets: np.ndarray, weights: np.ndarray, intercept: np.ndarray) -> Linear:
    if len(intercept) > 2:
        return Linear(itemsets, weights, intercept)
    return Linear(itemsets, np.diff(weights), np.diff(intercept))


@kernel
def _rounds(
    bits: np.ndarray,
    all_rows: np.ndarray,
    fit: Fit,
    halves: np.ndarray,
    offers: np.ndarray,
    rate: float,
    ridge: float,
) -> tuple[np.ndarray, np.ndarray]:
    n_classes = len(fit.odds)
    itemsets = np.full((offers.shape[0], offers.shape[1]), NO_ITEM, np.int32)
    weights, factors, rows = np.zeros((len(offers), n_classes)), np.ones(n_classes), all_rows.copy()
    _update(fit, rows, factors)
    for turn in range(len(offers)):
        itemset = itemsets[turn]
        _grow(bits, fit, turn % n_classes, halves[turn], offers[turn], ridge, itemset)
        if itemset[0] == NO_ITEM:
            continue
        for word in range(len(rows)):
            rows[word] = all_rows[word]
            for item in itemset:
                if item != NO_ITEM:
                    rows[word] &= bits[item, word]
        for label in range(n_classes):
            newton = masked_sum(rows, rows, fit.slopes[label]) / (
                masked_sum(rows, rows, fit.curvatures[label]) + ridge
            )
            weights[turn, label] = rate * (1 - 1 / n_classes) * min(max(newton, -4.0), 4.0)
            factors[label] = np.exp(weights[turn, label])
        _update(fit, rows, factors)
    return itemsets, weights


@inlined
def _grow(
    bits: np.ndarray,
    fit: Fit,
    label: int,
    rows: np.ndarray,
    offers: np.ndarray,
    ridge: float,
    itemset: np.ndarray,
) -> None:
    """Add the best item on offer at each level, for as long as one improves the fit. Uses up `rows`."""
    reached, length = 0.0, 0
    for offered in offers:
        best = NO_ITEM
        for item in offered:
            slope = masked_sum(rows, bits[item], fit.slopes[label])
            gain = slope * slope / (masked_sum(rows, bits[item], fit.curvatures[label]) + ridge)
            if gain > reached:
                best, reached = item, gain
        if best != NO_ITEM:
            place = length
            while place and itemset[place - 1] > best:
                itemset[place] = itemset[place - 1]
                place -= 1
            itemset[place] = best
            length += 1
            for word in range(len(rows)):
                rows[word] &= bits[best, word]


@inlined
def _update(fit: Fit, rows: np.ndarray, factors: np.ndarray) -> None:
    for word in range(len(rows)):
        rest = rows[word]
        while rest:
            bit, total = 64 * word + lowest_bit(rest), 0.0
            rest &= rest - np.uint64(1)
            for label in range(len(factors)):
                total += fit.odds[label, bit] * factors[label]
            for label in range(len(factors)):
                chance = fit.odds[label, bit] = fit.odds[label, bit] * factors[label] / total
                fit.slopes[label, bit] = fit.weights[bit] * ((fit.labels[bit] == label) - chance)
                fit.curvatures[label, bit] = fit.weights[bit] * chance * (1 - chance)

"""Made-up tables whose truth is known: pure noise, and three planted segments among look-alike columns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

_BASE_RATE = 0.1


@dataclass(frozen=True)
class Planted:
    """`chance` is each row's true probability of the class "yes". `segments` holds each one's columns."""

    X: pd.DataFrame
    y: np.ndarray
    chance: np.ndarray
    segments: list[frozenset[str]]


def noise_table(seed: int) -> tuple[pd.DataFrame, np.ndarray]:
    """60 to 4,000 rows, 3 to 40 mixed columns with gaps, and 2 to 4 unequal classes drawn apart from them."""
    rng = np.random.default_rng(seed)
    n_rows, columns = int(np.exp(rng.uniform(np.log(60), np.log(4000)))), {}
    for at in range(rng.integers(3, 41)):
        is_number = rng.random() < 0.5
        cells = (
            rng.normal(size=n_rows)
            if is_number
            else rng.choice(list("abcdefgh")[: rng.integers(2, 9)], n_rows)
        )
        columns[f"c{at}"] = pd.Series(cells).mask(rng.random(n_rows) < rng.choice([0, 0, 0.1]))
    shares = rng.dirichlet(np.full(rng.choice([2, 2, 2, 3, 4]), 4))
    return pd.DataFrame(columns), rng.choice(len(shares), n_rows, p=shares)


def planted_table(seed: int, n_rows: int = 4000, rates: tuple[float, float] = (0.45, 0.7)) -> Planted:
    """Segments of one, two and three items, each 5 to 15% of the rows, with a rate between `rates`.

    Every column of a segment has a look-alike: a number correlated at 0.8, or a category that copies it in
    70% of the rows. Eight more columns are noise. All other rows have a rate of 10%.
    """
    rng = np.random.default_rng(seed)
    columns: dict[str, np.ndarray] = {}
    chance, segments = np.full(n_rows, _BASE_RATE), []
    for length, n_values in ((1, 8), (2, 3), (3, 2)):
        inside, names = np.ones(n_rows, bool), [f"s{length}{letter}" for letter in "abc"[:length]]
        for name in names:
            if rng.random() < 0.5:
                values = rng.normal(size=n_rows)
                twin = 0.8 * values + 0.6 * rng.normal(size=n_rows)
                side = values * rng.choice([-1, 1])
                inside &= side <= np.quantile(side, rng.uniform(0.05, 0.15) ** (1 / length))
                values, twin = (50 + 10 * values).round(2), (50 + 10 * twin).round(2)
            else:
                values, other = rng.choice(list("abcdefgh")[:n_values], (2, n_rows))
                twin = np.where(rng.random(n_rows) < 0.7, values, other)
                inside &= values == "a"
            columns |= {name: values, f"like {name}": twin}
        chance[inside] = np.maximum(chance[inside], rng.uniform(*rates))
        segments.append(frozenset(names))
    for at in range(4):
        columns[f"number {at}"] = rng.exponential(20, n_rows).round(1)
        columns[f"category {at}"] = rng.choice(list("abcde")[: at + 2], n_rows)
    X = pd.DataFrame(columns)
    y = np.where(rng.random(n_rows) < chance, "yes", "no")
    return Planted(X[rng.permutation(X.columns)], y, chance, segments)


def clustered_noise(seed: int) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """30 to 600 customers of 1 to 30 rows, and each row's customer. Half of the columns hardly vary in one.

    The class is a coin toss for each customer, or follows each one's own rate.
    """
    rng = np.random.default_rng(seed)
    n_groups = int(np.exp(rng.uniform(np.log(30), np.log(600))))
    groups = np.repeat(np.arange(n_groups), rng.integers(1, rng.choice([4, 10, 31]), n_groups))
    columns = {}
    for at in range(rng.integers(4, 16)):
        values = rng.normal(size=n_groups)[groups] + rng.normal(size=len(groups)) * (0.05 if at % 2 else 3)
        columns[f"c{at}"] = values if at % 3 else np.array(list("abcd"))[np.searchsorted([-1, 0, 1], values)]
    rates = rng.beta(*np.array([1, 3]) * rng.choice([0.01, 1]), n_groups)
    return pd.DataFrame(columns), (rng.random(len(groups)) < rates[groups]).astype(int), groups


def dated_noise(seed: int) -> tuple[pd.DataFrame, np.ndarray]:
    """2,000 to 10,000 rows over 60 to 365 days. Each day has a rate and a weather of its own."""
    rng = np.random.default_rng(seed)
    n_days = rng.integers(60, 366)
    days = rng.integers(0, n_days, rng.integers(2000, 10_001))
    X = pd.DataFrame(
        {
            "day": pd.Timestamp("2023-01-01") + pd.to_timedelta(days, "D"),
            "weather": rng.normal(15, 8, n_days).round(1)[days],
            "amount": rng.exponential(20, len(days)).round(2),
            "channel": rng.choice(list("abc"), len(days)),
        }
    )
    return X, (rng.random(len(days)) < rng.beta(2, 6, n_days)[days]).astype(int)


def counted_noise(seed: int) -> tuple[pd.DataFrame, np.ndarray]:
    """A line for each combination of 2 to 4 columns and the class. `Freq` counts 300 to a million people."""
    rng = np.random.default_rng(seed)
    values = {f"c{at}": list("abcde")[: rng.integers(2, 6)] for at in range(rng.integers(2, 5))}
    lines = pd.MultiIndex.from_product([*values.values(), [0, 1]], names=[*values, "y"]).to_frame(index=False)
    rate = rng.uniform(0.05, 0.5)
    shares = np.outer(rng.dirichlet(np.ones(len(lines) // 2)), [1 - rate, rate]).ravel()
    counts = rng.multinomial(int(10 ** rng.uniform(2.5, 6)), shares)
    return lines.drop(columns="y").assign(Freq=counts), lines["y"].to_numpy()


def heavy_noise(seed: int) -> tuple[pd.DataFrame, np.ndarray]:
    """The columns of `noise_table`, and a number that is log-normal, Pareto, Cauchy or mostly zero.

    In a fifth of the tables it is normal, with one mean but a spread that follows the first column.
    """
    X, rng = noise_table(seed)[0], np.random.default_rng([seed, 1])
    draws = (
        rng.lognormal(0, 2, len(X)),
        rng.pareto(1.1, len(X)),
        rng.standard_cauchy(len(X)),
        rng.lognormal(3, 1, len(X)) * (rng.random(len(X)) < 0.1),
        rng.normal(size=len(X)) * np.where(X["c0"].rank(method="first", pct=True) > 0.85, 5, 1),
    )
    return X, draws[seed % len(draws)]


def planted_amounts(table: Planted, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """A log-normal spend, 1.7 to 2.2 times as high in the segments, and each row's true mean."""
    means = 50 * (1 + 2 * (table.chance - _BASE_RATE))
    return means * np.random.default_rng([seed, 2]).lognormal(-0.32, 0.8, len(means)), means

"""Small tables on which a careless cross-validation flatters."""

import numpy as np
import pandas as pd


def noise(n_rows, seed, n_columns=20):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.choice(list("abc"), (n_rows, n_columns))), rng.permutation(np.arange(n_rows) % 2)


def customers(seed=0):
    """100 customers with 8 near-copies each, and a random class for each customer."""
    rng = np.random.default_rng(seed)
    own, who = rng.normal(size=(100, 10)), rng.permutation(np.arange(800) // 8)
    X = pd.DataFrame(own[who] + rng.normal(0, 0.02, (800, 10))).add_prefix("x")
    return X.assign(customer=[f"c{number}" for number in who]), rng.permutation(np.arange(100) % 2)[who]


def flipping_rule():
    """The class is `a` in the first half of time, and its opposite after. The rows are not in order."""
    rng = np.random.default_rng(0)
    day, a = rng.permutation(400), rng.integers(2, size=400)
    X = pd.DataFrame({"a": np.array(["no", "yes"])[a], "day": day, "noise": rng.normal(size=400)})
    return X, a ^ (day >= 200)


def churn(n_rows, seed=0):
    """A quarter of the rows are of the class, by known odds."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(n_rows, 3)), columns=list("xyz"))
    X["plan"] = rng.choice(list("abc"), n_rows)
    chance = 1 / (1 + np.exp(2 - 1.3 * X["x"] - 1.5 * (X["plan"] == "a")))
    return X, pd.Series(np.where(rng.random(n_rows) < chance, "left", "stayed"), name="churn")


def visits(ids, name="customer_id", n_visits=5, seed=0):
    """Eight numbers that are nearly constant for each of the `ids`, whose class is a coin toss."""
    rng = np.random.default_rng(seed)
    who = rng.permutation(np.arange(len(ids) * n_visits) // n_visits)
    X = pd.DataFrame(rng.normal(size=(len(ids), 8))[who] + rng.normal(0, 0.05, (len(who), 8))).add_prefix("x")
    return X.assign(**{name: np.asarray(ids)[who]}), rng.permutation(np.arange(len(ids)) % 2)[who], who


def dated(n_rows, seed=0, n_days=365):
    """Four numbers and a date, with each row's day."""
    rng = np.random.default_rng(seed)
    day = rng.integers(n_days, size=n_rows)
    X = pd.DataFrame(rng.normal(size=(n_rows, 4)), columns=list("abcd"))
    return X.assign(date=pd.Timestamp("2023-01-01") + pd.to_timedelta(day, "D")), day, rng


def drifting(n_rows, seed=0):
    """Another column decides the class in each quarter."""
    X, _, rng = dated(n_rows, seed)
    deciding = X[list("abcd")].to_numpy()[np.arange(n_rows), X["date"].dt.quarter - 1]
    return X, deciding + rng.normal(0, 0.3, n_rows) > 0

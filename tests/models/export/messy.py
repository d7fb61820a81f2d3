"""Seeded tables, written in the ways that people write them, and cells that nobody should."""

import json
import random
from functools import cache

import numpy as np
import pandas as pd

from fpc_core import prepare, read_table


def german(text):
    return text.translate(str.maketrans(",.", ".,"))


def clock(seconds):
    return f"{int(seconds) // 3600}:{int(seconds) // 60 % 60:02}:{int(seconds) % 60:02}"


NUMBERS = {
    "plain": lambda x: f"{x:.3f}",
    "grouped": lambda x: f"{x * 300:,.0f}",
    "dollars": lambda x: f"${x:,.2f}" if x > 0 else f"(${-x:,.2f})",
    "euros": lambda x: german(f"{x:,.2f}\u00a0€"),
    "spaced": lambda x: f"{x:,.1f} EUR".replace(",", "\u202f").replace(".", ","),
    "percent": lambda x: f"{x / 80:.1f}%",
    "comma": lambda x: german(f"{x / 7:.2f}") if x > -400 else "-99,9",
    "duration": lambda x: clock(abs(x) * 9),
    "days": lambda x: str(pd.Timedelta(seconds=int(abs(x) * 90))),
    "endless": lambda x: "inf" if x > 4500 else f"{x:.2e}",
    "switch": lambda x: str(int(x > 2000)),
}
DATES = {
    "iso": "%Y-%m-%d",
    "stamp": "%Y-%m-%dT%H:%M:%SZ",
    "offset": "%Y-%m-%d %H:%M:%S.%f+05:30",
    "summer": "%Y-%m-%d %H:%M:%S%z",
    "american": "%m/%d/%Y %I:%M %p",
    "european": "%d.%m.%Y %H:%M",
    "short": "%d/%m/%y",
    "named": "%d-%b-%Y",
    "spelled": "%B %d, %Y",
    "compact": "%Y%m%d",
}
MEASURES = {"kilos": lambda x: german(f"{x:,.1f} kg"), "term": lambda x: f"{x / 50:.0f} years"}
MONTHS = {"named_month": "%b-%y", "dotted_month": "%m.%Y"}
CATEGORIES = {
    "city": [
        ["New York", "New  York", "new\u00a0york", " NEW YORK"],
        ["Évian", "évian"],
        ["O'Hare", "O’Hare"],
    ],
    "answer": [["yes", "yes", "Yes."], ["no", "No"], ["${x} \\ ;"]],
    "tier": [["A1"], ["7", "7.0"], ["10%"]],
}
VALUES = ["Email", "yes, often", "Café", "7", "Social (video, chat)", "don't know"]
LISTS = {"semicolons": "; ".join, "lines": "\n".join, "json": lambda own: json.dumps(own, ensure_ascii=False)}
TEXTS = {
    "english": [
        "REFUND",
        "don’t",
        "it's",
        "the",
        "a_b",
        "not",
        "happy!",
        ":)",
        "$5",
        "c#",
        "😀",
        "null",
        "'re",
    ],
    "foreign": ["Straße", "ÉTÉ,", "été…", "Привет", "привет", "ΟΔΟΣ", "退款", "，", "不", "x"],
}
GAPS = ["", "N/A", "?", " ", "null"]
ODD = [*"0159;|[.,-+ :/e%$€()'tz\n\u00a0é", "00", "999", "12", "60", "pm", "may", "nan", "_", "d", "٣", "５"]


def cells(style, rng, n_rows):
    """The cells of a column, and whether each speaks for the class."""
    if style in NUMBERS | MEASURES:
        values = rng.uniform(-600, 5000, n_rows)
        texts, signal = [*map((NUMBERS | MEASURES)[style], values)], values > 2000
    elif style in DATES | MONTHS:
        times = pd.Timestamp("1998-01-01") + pd.to_timedelta(rng.integers(0, 130_000_000, n_rows), "s")
        times = times.tz_localize("UTC").tz_convert("Europe/Berlin") if style == "summer" else times
        texts, signal = (
            times.strftime((DATES | MONTHS)[style]).tolist(),
            (times.day_of_week > 4) | (times.month < 4),
        )
    elif style in LISTS or style in TEXTS:
        terms, join = (VALUES, LISTS[style]) if style in LISTS else (TEXTS[style], " ".join)
        chosen = [rng.choice(terms, rng.integers(1, 5)).tolist() for _ in range(n_rows)]
        texts, signal = [*map(join, chosen)], [terms[0] in own or terms[1] in own for own in chosen]
    else:
        codes = rng.integers(0, 3, n_rows)
        texts, signal = [rng.choice(CATEGORIES[style][code]) for code in codes], codes == 0
    return np.where(rng.random(n_rows) < 0.05, rng.choice(GAPS, n_rows), texts), signal


@cache
def table(styles, seed, n_rows=150):
    """The file's cells as text, and the file prepared for training."""
    rng = np.random.default_rng(seed)
    columns, signals = zip(*(cells(style, rng, n_rows) for style in styles), strict=True)
    score = np.sum(signals, axis=0) + rng.normal(0, 0.2, n_rows)
    text = pd.DataFrame(dict(zip(styles, columns, strict=True)), dtype="str")
    content = text.assign(outcome=np.where(score > np.median(score), "high", "low")).to_csv(index=False)
    missing = {"missing": [*GAPS, "-99,9"]} if "comma" in styles else {}
    types = {style: "date" for style in styles if style == "compact"}
    roles = {style: "list" if style in LISTS else "text" for style in styles if style in LISTS | TEXTS}
    file = read_table(content.encode(), name="messy.csv", types=types, **missing)
    return text, prepare(file, "outcome", roles=roles)


def damaged(texts, seed, n_rows):
    """These cells with a character or two put in, taken out or changed."""
    rng, found = random.Random(seed), []
    for text in rng.choices(list(texts), k=n_rows):
        for _ in range(rng.randint(1, 2)):
            at = rng.randint(0, len(text))
            text = text[:at] + rng.choice([*ODD, *[""] * 12]) + text[at + rng.choice([0, 0, 1, 1, 2, 4]) :]
        found.append(text)
    return pd.Series(found, dtype="str")

"""The answers, worked again from nothing but the printed table and the words of the questions."""

import itertools
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from mlxtend.frequent_patterns import apriori
from scipy.stats import entropy

from fpc_core.cli import main

FOURTEEN = "sky,wind,heat,play\n" + "\n".join(
    f"{('sun', 'rain', 'fog')[at % 3]},{('calm', 'gale')[at % 2]},{60 + 7 * at % 23},"
    + ("no", "yes")[at % 3 == 2 or at < 7]
    for at in range(14)
)


@pytest.fixture
def homework(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("days.csv").write_text(FOURTEEN)

    def run(*arguments):
        assert main(["homework", *arguments, "--max-length", "1"]) == 0
        return capsys.readouterr().out

    return run


def read_sheet(text):
    """The printed table, and each question with its answer under a word of the question."""
    _, printed, *asked = text.split("\n\n")
    header, *rows = (line.split(maxsplit=printed.split("\n")[0].count(" ")) for line in printed.split("\n"))
    width = len(header) - 1
    table = pd.DataFrame([[*row[1:width], " ".join(row[width:])] for row in rows], columns=header[1:])
    parts = [own.split("\n   Answer:") for own in asked]
    return table, lambda word: next(own for own in parts if word in own[0])


def gain(inside, sizes):
    parts = [np.array(inside), np.array(sizes) - inside]
    left = sum(part.sum() / sum(sizes) * entropy(part, base=2) for part in parts if part.any())
    return entropy(sizes, base=2) - left


def best_gain(rows, sizes):
    every = itertools.product(*(range(min(rows, size) + 1) for size in sizes))
    return max(gain(inside, sizes) for inside in every if sum(inside) == rows)


def number(pattern, text):
    return float(re.search(pattern, text)[1])


@pytest.mark.parametrize("data", [("days.csv",), ("vote", "--seed", "3"), ("iris", "--seed", "8")])
def test_each_answer_is_a_count_of_the_printed_table(homework, data):
    table, exercise = read_sheet(homework(*data, "--answers"))
    y, items = table.iloc[:, -1], pd.get_dummies(table.iloc[:, :-1], prefix_sep=" = ")
    sizes = y.value_counts()

    def matches(pattern):
        return items[pattern.split(" and ")].all(axis=1)

    def gain_of(rows):
        return gain(y[rows].value_counts().reindex(sizes.index, fill_value=0), sizes.to_numpy())

    answer = exercise("entropy")[1]
    assert f"{entropy(sizes, base=2):.3f} bits" in answer and f"{sizes.max() / len(y):.1%}" in answer
    question, answer = exercise("lift")
    pattern, label = re.findall("“(.*?)”", question)
    first = matches(pattern)
    assert (
        f"= {first.mean():.3f}. Confidence" in answer
        and f"= {(y[first] == label).mean():.3f}. Lift" in answer
    )
    assert exercise("gain of A")[1].endswith(f"= {gain_of(first):.3f} bits.")
    assert f"{best_gain(2, sizes):.3f} bits" in exercise("most gain")[1]
    question, answer = exercise("highest min support")
    rows = int(answer.split()[0])
    assert best_gain(rows - 1, sizes) < number(r"([\d.]+) bits", question) <= best_gain(rows, sizes)
    question, answer = exercise("MMRFS")
    for pattern, said in zip(
        re.findall("“(.*?)”", question), re.findall(r"= (\d\.\d+)", answer), strict=True
    ):
        own = matches(pattern)
        assert said == f"{gain_of(own) * (1 - (own & first).sum() / (own | first).sum()):.3f}"

    question, answer = exercise("Apriori")
    frequent = apriori(items, (number(r"(\d+) row", question) - 0.5) / len(y), use_colnames=True)
    listed = {
        frozenset(own.split(" and ")): int(n) for own, n in re.findall(r"[:;] ([^:;]+?) \((\d+)\)", answer)
    }
    assert listed == dict(zip(frequent["itemsets"], (frequent["support"] * len(y)).round(), strict=True))
    columns = [next(iter(own)).split(" = ")[0] for own in listed if len(own) == 1]
    assert number(r"Level 2, (\d+)", answer) == sum(a != b for a, b in itertools.combinations(columns, 2))

    question, answer = exercise("reach a confidence")
    rules, least = re.findall(r"R\d+: (.*) → (.*) \(\d+/\d+\)", answer), number(r"(\d+)%", question) / 100
    shares = {(own, c): (y[matches(" and ".join(own))] == c).mean() for own in listed for c in sizes.index}
    ranked = [shares[frozenset(own.split(" and ")), c] for own, c in rules]
    assert ranked == sorted((own for own in shares.values() if own >= least), reverse=True) != []

    said, answer = pd.Series("", y.index), exercise("coverage")[1]
    for at, (pattern, label) in enumerate(rules, start=1):
        reached = matches(pattern) & (said == "")
        assert (f"R{at} stays" in answer) == (y[reached] == label).any()
        said[reached & (f"R{at} stays" in answer)] = label
    right = (said == y).sum() + max(y[said == ""].value_counts(), default=0)
    assert f"gets {right} of {len(y)} rows" in answer

    question, answer = exercise("Cross-validation")
    folds, patterns, singles = (
        np.array(own.split(", "), int) for own in re.findall(r"\d+(?:, \d+)+", question)
    )
    assert f"= {patterns.sum() / folds.sum():.3f} against" in answer and (patterns <= folds).all()
    assert f"Ahead in {(patterns > singles).sum()}," in answer


def test_a_seed_gives_its_own_sheet_and_answers_come_on_request(homework):
    first, second = (homework("wine", "--seed", seed) for seed in "12")
    assert first.split("\n\n")[1] != second.split("\n\n")[1] and "Answer" not in first
    assert re.sub(r"\n   Answer:.*(\n     .*)*", "", homework("wine", "--seed", "1", "--answers")) == first


def test_a_table_with_no_pattern_is_refused(capsys):
    assert main(["homework", "vote", "--min-support", "100%"]) == 2
    assert "no pattern to ask about" in capsys.readouterr().err

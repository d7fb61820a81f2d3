"""A fitted model as plain text."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.learners.c45.tree import Tree
from fpc_core.learners.card.drafts import MOST_CLASSES_ON_ONE_LIST
from fpc_core.learners.rules.rule_list import RuleList
from fpc_core.messages.wording import count

MOST_LINES = 40
_SURE = 0.005  # A card's table of totals ends where a class has less chance than this.


def model_text(model: Any, most: int | None = MOST_LINES) -> str:
    """The card, weights, rules or tree. A card is always whole; the others stop after `most` lines."""
    head, frame = model.head_, model.to_frame()
    if isinstance(head, Tree):
        parts = [_tree(frame, most)]
    elif isinstance(head, RuleList):
        parts = [_rules(frame, head.by_vote, most)]
    elif head.scale is None:
        parts = [_weights(frame, most)]
    elif len(model.classes_) == 2:
        parts = _card_of_two(model, frame)
    else:
        parts = _card_of_many(model, frame)
    if model.threshold is not None:
        focus = model.classes_[model.focus_position()]
        parts.append([f"Threshold: it predicts {focus} from a probability of {model.threshold:.4g} up."])
    return "\n\n".join("\n".join(map(_printable, part)) for part in parts) + "\n"


def _card_of_two(model: Any, card: pd.DataFrame) -> list[list[str]]:
    name, totals = _weighted_classes(card)[0], model.points_table()
    chances = totals[f"probability[{name}]"].to_numpy()
    first = max(int((chances < _SURE).sum()) - 1, 0)
    shown = totals.iloc[first : int((chances <= 1 - _SURE).sum()) + 1]
    labels = shown["total"].astype(str).tolist()
    labels[0] = "≤ " * (first > 0) + labels[0]
    labels[-1] = "≥ " * (len(totals) > first + len(shown)) + labels[-1]
    percents = [_percent(chance) for chance in shown[f"probability[{name}]"]]
    return [
        [f"Scorecard of {count(len(card) - 1, 'line')}. Add each true line's points to the base."],
        _table({"points": _signed(card["points"]), "rows": _whole(card["rows"]), "line": card["pattern"]}),
        _table({"total": labels, f"chance of {name}": percents, "prediction": shown["prediction"]}),
    ]


def _card_of_many(model: Any, card: pd.DataFrame) -> list[list[str]]:
    points = {str(name): card[f"points[{name}]"] for name in model.classes_}
    rows, lines = np.array(_whole(card["rows"])), card["pattern"].to_numpy()
    if len(points) <= MOST_CLASSES_ON_ONE_LIST:
        columns = {f"for {name}": _signed(own) for name, own in points.items()}
        tables = [_table(columns | {"rows": rows, "line": lines})]
    else:
        tables = []
        for name, own in points.items():
            kept = np.append(own.iloc[:-1] != 0, True)
            tables.append(
                _table({f"for {name}": _signed(own[kept]), "rows": rows[kept], "line": lines[kept]})
            )
    halving = count(round(math.log(2) / model.head_.scale), "point")
    ending = ["The highest total wins, and on a tie the first class."] * (model.threshold is None)
    ending += [f"A class's odds against the leader halve with every {halving} that it is behind."]
    if np.ptp(model.class_weights_):
        ending += ["The bases have class weights in: divide each class's odds by its weight."]
    lead = "For each class, add each true line's points to the base."
    return [[f"Scorecard of {count(len(card) - 1, 'line')}. {lead}"], *tables, ending]


def _weights(frame: pd.DataFrame, most: int | None) -> list[str]:
    weights = frame.iloc[:, 1:]
    order = np.argsort(-weights.iloc[:-1].abs().max(axis=1).to_numpy(), kind="stable")
    shown = frame.iloc[[*order[:most], len(frame) - 1]]
    columns = {
        f"for {name}": [f"{weight:+.3f}" for weight in shown[title]]
        for name, title in zip(_weighted_classes(frame), weights, strict=True)
    }
    lead = f"{count(len(order), 'term')} in log-odds, the heaviest first. A row's score is their sum."
    return [lead, "", *_table(columns | {"term": shown["pattern"]}), *_rest(len(order), most, "term")]


def _rules(frame: pd.DataFrame, by_vote: bool, most: int | None) -> list[str]:
    shown = pd.concat([frame.iloc[:-1].iloc[:most], frame.iloc[-1:]])
    rules = [f"{pattern} → {name}" for pattern, name in zip(shown["pattern"], shown["class"], strict=True)]
    how = "Those that match a row vote." if by_vote else "The first that matches a row decides."
    table = _table({"right": _whole(shown["right"]), "rows": _whole(shown["count"]), "rule": rules})
    return [f"{count(len(frame) - 1, 'rule')}. {how}", "", *table, *_rest(len(frame) - 1, most, "rule")]


def _tree(nodes: pd.DataFrame, most: int | None) -> list[str]:
    """Too large a tree is shown down to the last level that fits."""
    fitting = nodes["depth"].value_counts().sort_index().cumsum() <= (most or len(nodes))
    deepest, lines = max(1, int(fitting.sum()) - 1), []
    for node in nodes[nodes["depth"] <= deepest].to_dict("records"):
        ending = f" → {node['class']} ({node['right']:,.0f} of {node['rows']:,.0f} rows)"
        goes_on = " …" * (node["depth"] == deepest)
        lines.append("  " * node["depth"] + node["test"] + (ending if node["leaf"] else goes_on))
    leaves = int(nodes["leaf"].sum())
    lead = f"A tree with {leaves:,} {'leaf' if leaves == 1 else 'leaves'}."
    return [lead, "", *lines, *_rest(len(nodes), len(lines), "node")]


def _rest(size: int, most: int | None, noun: str) -> list[str]:
    if most is None or size <= most:
        return []
    return ["", f"Not shown: {count(size - most, noun)}. fpc show MODEL --all prints them all."]


def _weighted_classes(frame: pd.DataFrame) -> list[str]:
    return [title[len("weight[") : -1] for title in frame if title.startswith("weight[")]


def _table(columns: dict[str, Iterable[Any]]) -> list[str]:
    """Figures stand to the right. The last column is text, and may be of any length."""
    *figures, texts = ([title, *map(str, cells)] for title, cells in columns.items())
    padded = [np.strings.rjust(cells, max(map(len, cells))).tolist() for cells in figures]
    return ["  ".join(row) for row in zip(*padded, texts, strict=True)]


def _signed(points: Iterable[int]) -> list[str]:
    return [f"{own:+d}" if own else "0" for own in points]


def _whole(numbers: Iterable[float]) -> list[str]:
    return [f"{number:,.0f}" for number in numbers]


def _percent(chance: float) -> str:
    return (
        f"< {_SURE:.1%}"
        if chance < _SURE
        else f"> {1 - _SURE:.1%}"
        if chance > 1 - _SURE
        else f"{chance:.1%}"
    )


def _printable(line: str) -> str:
    """A name or a value may hold a line break or a terminal's control code."""
    return "".join(ascii(sign)[1:-1] if sign < " " or "\x7f" <= sign < "\xa0" else sign for sign in line)

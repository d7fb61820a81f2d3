"""A fitted model as plain text."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.learners.card.drafts import MOST_CLASSES_ON_ONE_LIST
from fpc_core.learners.head import Terms
from fpc_core.messages.wording import count

MOST_LINES = 40
_SURE = 0.005  # A card's table of totals ends where a class has less chance than this.


def model_text(model: Any, most: int | None = MOST_LINES) -> str:
    """The card, weights, rules or tree. A card is always whole; the others stop after `most` lines."""
    parts = {"card": _card, "weights": _weights, "rules": _rules, "tree": _tree}[model.head_.shape](
        model, most
    )
    if model.threshold is not None:
        focus = model.classes_[model.focus_position()]
        parts.append([f"Threshold: it predicts {focus} from a probability of {model.threshold:.4g} up."])
    return "\n\n".join("\n".join(map(_printable, part)) for part in parts) + "\n"


def _card(model: Any, _: int | None) -> list[list[str]]:
    terms = model.terms()
    how, tables = (_card_of_two if len(terms.classes) == 1 else _card_of_many)(model, terms)
    return [
        [f"Scorecard of {count(len(terms.names) - 1, 'line')}. {how} each true line's points to the base."],
        *tables,
    ]


def _card_of_two(model: Any, terms: Terms) -> tuple[str, list[list[str]]]:
    name, totals = terms.classes[0], model.points_table()
    chances = totals[f"probability[{name}]"].to_numpy()
    first = max(int((chances < _SURE).sum()) - 1, 0)
    shown = totals.iloc[first : int((chances <= 1 - _SURE).sum()) + 1]
    labels = shown["total"].astype(str).tolist()
    labels[0] = "≤ " * (first > 0) + labels[0]
    labels[-1] = "≥ " * (len(totals) > first + len(shown)) + labels[-1]
    percents = [_percent(chance) for chance in shown[f"probability[{name}]"]]
    chart = _table({"total": labels, f"chance of {name}": percents, "prediction": shown["prediction"]})
    return "Add", [_lines(terms, {"points": terms.amounts[:, 0]}), chart]


def _lines(terms: Terms, points: dict[str, np.ndarray], kept: Any = slice(None)) -> list[str]:
    columns = {
        title: [f"{own:+d}" if own else "0" for own in amounts[kept]] for title, amounts in points.items()
    }
    return _table(
        columns | {"rows": _whole(np.array(terms.rows)[kept]), "line": np.array(terms.names, object)[kept]}
    )


def _card_of_many(model: Any, terms: Terms) -> tuple[str, list[list[str]]]:
    points = {f"for {name}": own for name, own in zip(terms.classes, terms.amounts.T, strict=True)}
    tables = [_lines(terms, points)]
    if len(points) > MOST_CLASSES_ON_ONE_LIST:
        tables = [
            _lines(terms, {title: own}, np.append(own[:-1] != 0, True)) for title, own in points.items()
        ]
    halving = count(round(math.log(2) / model.head_.scale), "point")
    ending = ["The highest total wins, and on a tie the first class."] * (model.threshold is None)
    ending += [f"A class's odds against the leader halve with every {halving} that it is behind."]
    if np.ptp(model.class_weights_):
        ending += ["The bases have class weights in: divide each class's odds by its weight."]
    return "For each class, add", [*tables, ending]


def _weights(model: Any, most: int | None) -> list[list[str]]:
    terms = model.terms()
    shown, size = terms.heaviest(most), len(terms.names) - 1
    amounts = zip(terms.classes, terms.amounts[shown].T, strict=True)
    columns = {f"for {name}": [f"{weight:+.3f}" for weight in own] for name, own in amounts}
    lead = f"{count(size, 'term')} in log-odds, the heaviest first. A row's score is their sum."
    return [[lead], _table(columns | {"term": [terms.names[at] for at in shown]}), *_rest(size, most, "term")]


def _rules(model: Any, most: int | None) -> list[list[str]]:
    frame, head = model.to_frame(), model.head_
    shown = pd.concat([frame.iloc[:-1].iloc[:most], frame.iloc[-1:]])
    rules = [f"{pattern} → {name}" for pattern, name in zip(shown["pattern"], shown["class"], strict=True)]
    table = _table({"right": _whole(shown["right"]), "rows": _whole(shown["count"]), "rule": rules})
    return [[f"{count(head.size, 'rule')}. {head.method}"], table, *_rest(head.size, most, "rule")]


def _tree(model: Any, most: int | None) -> list[list[str]]:
    nodes, leaves, lines = model.to_frame(), model.head_.size, []
    for node in top_levels(nodes, most or len(nodes)).to_dict("records"):
        ending = f" → {node['class']} ({node['right']:,.0f} of {node['rows']:,.0f} rows)"
        lines.append("  " * node["depth"] + node["test"] + (ending if node["leaf"] else node["goes_on"]))
    lead = f"A tree with {leaves:,} {'leaf' if leaves == 1 else 'leaves'}."
    return [[lead], lines, *_rest(len(nodes), len(lines), "node")]


def top_levels(nodes: pd.DataFrame, most: int) -> pd.DataFrame:
    """A tree's nodes down to the last level that fits, with a mark for each branch that `goes_on`."""
    deepest = max(1, int((np.bincount(nodes["depth"]).cumsum() <= most).sum()) - 1)
    return nodes.assign(goes_on=np.where(nodes["depth"] == deepest, " …", ""))[nodes["depth"] <= deepest]


def _rest(size: int, most: int | None, noun: str) -> list[list[str]]:
    if most is None or size <= most:
        return []
    return [[f"Not shown: {count(size - most, noun)}. fpc show MODEL --all prints them all."]]


def _table(columns: dict[str, Iterable[Any]]) -> list[str]:
    """Figures stand to the right. The last column is text, and may be of any length."""
    *figures, texts = ([title, *map(str, cells)] for title, cells in columns.items())
    padded = [np.strings.rjust(cells, max(map(len, cells))).tolist() for cells in figures]
    return ["  ".join(row) for row in zip(*padded, texts, strict=True)]


def _whole(numbers: Iterable[float]) -> list[str]:
    return [f"{number:,.0f}" for number in numbers]


def _percent(chance: float) -> str:
    if _SURE <= chance <= 1 - _SURE:
        return f"{chance:.1%}"
    return f"< {_SURE:.1%}" if chance < _SURE else f"> {1 - _SURE:.1%}"


def _printable(line: str) -> str:
    """A name or a value may hold a line break or a terminal's control code."""
    return "".join(ascii(sign)[1:-1] if sign < " " or "\x7f" <= sign < "\xa0" else sign for sign in line)

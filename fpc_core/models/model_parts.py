"""The items, weights, rules and trees of a model as plain JSON values, checked on the way back."""

from typing import Any

import numpy as np

from fpc_core.items.kinds import KINDS
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.c45.tree import Node, Tree
from fpc_core.learners.head import Head
from fpc_core.learners.linear import Linear, Slopes, Tally
from fpc_core.learners.rules.rule_list import RuleList
from fpc_core.learners.smoothing import Smoothing
from fpc_core.messages.errors import FPCError
from fpc_core.models.scoring.profile import Marks, Profile, Spread
from fpc_core.patterns.bitsets import NO_ITEM, pad_itemsets


def write_vocabulary(vocabulary: Vocabulary) -> list[dict[str, Any]]:
    return [
        feature.to_json() | {"items": [feature.item_to_json(item) for item in group]}
        for feature, group in zip(vocabulary.features, vocabulary.groups, strict=True)
    ]


def read_vocabulary(entries: list[dict[str, Any]]) -> Vocabulary:
    kinds = {kind.kind: kind for kind in KINDS}
    features = [kinds[entry["kind"]].from_json(entry) for entry in entries]
    groups = [
        tuple(map(feature.item_from_json, entry["items"]))
        for feature, entry in zip(features, entries, strict=True)
    ]
    return Vocabulary(tuple(features), tuple(groups))


def write_profile(profile: Profile, vocabulary: Vocabulary) -> dict[str, Any]:
    probes = [
        [at, [vocabulary.features[at].item_to_json(item) for item in items]]
        for at, items in profile.spread.probes.items()
    ]
    return {"probes": probes} | _fields(profile.spread, "counts", "n_rows") | _fields(profile.marks)


def read_profile(entry: dict[str, Any], vocabulary: Vocabulary) -> Profile:
    probes = {at: list(map(vocabulary.features[at].item_from_json, items)) for at, items in entry["probes"]}
    counts = checked_array(entry["counts"], sum(map(len, probes.values()))).astype(np.int64)
    hashes, repeats = _ids(entry["hashes"], 2**32), float(checked_array(entry["repeats"]))
    _require(len(hashes) and 0 <= repeats <= 1, "the profile")
    return Profile(
        Spread(probes, counts, int(_positive(entry["n_rows"]))),
        Marks(hashes, int(entry["limit"]), repeats, int(entry["total"])),
    )


def write_head(head: Head) -> dict[str, Any]:
    if isinstance(head, Linear):
        own = {"kind": "linear", "slopes": _fields(head.slopes), "tally": _fields(head.tally)}
        own |= _fields(head, "weights", "intercept", "scale")
    elif isinstance(head, RuleList):
        own = {"kind": "rules", "smoothing": _fields(head.smoothing)}
        own |= _fields(head, "by_vote", "labels", "counts", "default", "class_counts", "reached")
    elif isinstance(head, Tree):
        nodes = [
            [node.counts.tolist(), node.column, node.cut, len(node.children)] for node in head.root.walk()
        ]
        own = {"kind": "tree", "nodes": nodes, "smoothing": _fields(head.smoothing)}
    else:
        raise FPCError("A model around another library's classifier cannot be saved. Use 'svm' or 'c45'.")
    itemsets = head.itemsets
    return own | {
        "patterns": None if itemsets is None else [ids[ids != NO_ITEM].tolist() for ids in itemsets]
    }


def _fields(part: Any, *names: str) -> Any:
    return part and {name: np.asarray(getattr(part, name)).tolist() for name in names or vars(part)}


def read_head(entry: dict[str, Any], vocabulary: Vocabulary, n_classes: int) -> Head:
    smoothing = _read_smoothing(entry.get("smoothing"), n_classes)
    if entry["kind"] == "tree" and entry["patterns"] is None:
        n_columns = len(vocabulary.features) + len(vocabulary.items)
        return Tree(_read_nodes(entry["nodes"], n_classes, n_columns), None, smoothing)
    # The compiled loops check no index, so every id and shape is checked here.
    _ids([item for ids in entry["patterns"] for item in ids], len(vocabulary.items))
    itemsets, size = pad_itemsets(entry["patterns"]), len(entry["patterns"])
    if entry["kind"] == "tree":
        return Tree(_read_nodes(entry["nodes"], n_classes, size), itemsets, smoothing)
    if entry["kind"] == "rules":
        labels = _ids(entry["labels"], n_classes).reshape(size)
        counts = checked_array(entry["counts"], size, n_classes).astype(np.int64)
        default, sizes = (
            checked_array(entry[name], n_classes).astype(np.int64) for name in ("default", "class_counts")
        )
        reached = checked_array(entry["reached"], size, n_classes).astype(np.int64) if smoothing else None
        return RuleList(itemsets, labels, counts, default, sizes, bool(entry["by_vote"]), reached, smoothing)
    _require(entry["kind"] == "linear", "the kind of model")
    width, lines = 1 if n_classes == 2 else n_classes, entry["slopes"]
    features = _ids(lines["features"], len(vocabulary.features))
    low, high, centre = (checked_array(lines[name], len(features)) for name in ("low", "high", "centre"))
    slopes = Slopes(features, low, high, centre, checked_array(lines["weights"], len(features), width))
    weights, intercept = (
        checked_array(entry["weights"], size, width),
        checked_array(entry["intercept"], width),
    )
    tally = _read_tally(entry.get("tally"), size, len(vocabulary.items))
    scale = None if entry.get("scale") is None else _positive(entry["scale"])
    return Linear(itemsets, weights, intercept, slopes, tally, scale)


def _read_smoothing(entry: dict[str, Any] | None, n_classes: int) -> Smoothing | None:
    if entry is None:
        return None
    _require(len(entry["shifts"]) in (1, n_classes) and entry["power"] <= 1, "the smoothing")
    shifts = tuple(map(_positive, entry["shifts"]))
    return Smoothing(_positive(entry["strength"]), _positive(entry["power"]), shifts)


def _read_tally(entry: dict[str, Any] | None, n_patterns: int, n_items: int) -> Tally | None:
    if entry is None:
        return None
    patterns, items = checked_array(entry["patterns"], n_patterns), checked_array(entry["items"], n_items)
    return Tally(int(_positive(entry["n_rows"])), patterns.astype(np.int64), items.astype(np.int64))


def _positive(value: Any) -> float:
    _require(checked_array(value) > 0, "a number")
    return float(value)


def _read_nodes(entries: list[Any], n_classes: int, n_columns: int) -> Node:
    """The nodes are listed depth first, each with its number of children."""
    remaining = iter(entries)

    def read() -> Node:
        entry = next(remaining, None)
        if entry is None:
            raise ValueError("a branch of the tree is missing")
        counts, column, cut, n_children = entry
        _ids([column] * bool(n_children), n_columns)
        children = [read() for _ in range(n_children)]
        return Node(checked_array(counts, n_classes), column, None if cut is None else float(cut), children)

    return read()


def checked_array(values: Any, *shape: int) -> np.ndarray:
    array = np.array(values, float).reshape(shape)
    _require(np.isfinite(array).all(), "a number")
    return array


def _ids(values: list[Any], limit: int) -> np.ndarray:
    _require(all(type(value) is int and 0 <= value < limit for value in values), "a position")
    return np.array(values, np.int64)


def _require(holds: Any, what: str) -> None:
    if not holds:
        raise ValueError(f"{what} is invalid")

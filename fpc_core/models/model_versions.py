"""The content of an older model file, brought up one version at a time. It answers as it did."""

from typing import Any

import numpy as np

from fpc_core.models.model_parts import plain_array
from fpc_core.patterns.bitsets import pad_itemsets

Entry = dict[str, Any]


def upgraded(content: Entry, version: int) -> Entry:
    for step in (_to_version_2, _to_version_3)[version - 1 :]:
        content = step(content)
    return content


def _to_version_2(content: Entry) -> Entry:
    reading, ones = dict(content["reading"]), [1] * len(content["classes"])
    notation = {name: reading.pop(name) for name in ("decimal", "day_first", "missing") if name in reading}
    return content | {
        "class_counts": ones,
        "class_weights": ones,
        "reading": reading,
        "target": None,
        "profile": None,
        "vocabulary": [_feature_2(entry, notation) for entry in content["vocabulary"]],
    }


def _feature_2(entry: Entry, notation: Entry) -> Entry:
    # Of three or more codes only some may have an item, and ranges stand for the others.
    tests = {item["test"] for item in entry["items"]}
    codes = [item["value"] for item in entry["items"] if item["test"] == "equals" and "range" not in tests]
    own = entry | {"notation": notation, "codes": codes}
    if not (part := entry["date_part"]):
        return own
    return own | {"kind": "date", "part": part, "inner": own | {"column": f"{entry['column']} ({part})"}}


def _to_version_3(content: Entry) -> Entry:
    features, profile = [*map(_feature_3, content["vocabulary"])], content["profile"]
    return content | {
        "vocabulary": features,
        "side": 1,
        "head": _head_3(content["head"], len(content["classes"])),
        "profile": profile
        and {name: profile[name] for name in ("probes", "counts", "n_rows")}
        | {"digest": {"features": list(range(len(features))), "total": profile["total"]}}
        | {"sample": {name: profile[name] for name in ("hashes", "limit", "repeats")}},
    }


def _feature_3(entry: Entry) -> Entry:
    """Version 1 let the column being scored settle a cell's decimal mark and date order."""
    notation = {name: value for name, value in entry["notation"].items() if name != "follows_column"}
    return (
        entry | {"notation": notation} | ({"inner": _feature_3(entry["inner"])} if "inner" in entry else {})
    )


def _head_3(head: Entry, n_classes: int) -> Entry:
    """Arrays keep their shape when they are empty, and a node holds its children."""

    def shaped(values: Any, *shape: int, dtype: type = float) -> Any:
        return None if values is None else plain_array(np.array(values, dtype).reshape(-1, *shape))

    itemsets = None if head["patterns"] is None else plain_array(pad_itemsets(head["patterns"]))
    if head["kind"] == "tree":
        return head | {"itemsets": itemsets, "root": _nested(head["nodes"][::-1])}
    if head["kind"] == "rules":
        tables = {name: shaped(head.get(name), n_classes, dtype=int) for name in ("counts", "reached")}
        return head | tables | {"itemsets": itemsets, "labels": shaped(head["labels"], dtype=int)}
    width, slopes = len(head["intercept"]), head["slopes"]
    slopes = slopes | {
        "features": shaped(slopes["features"], dtype=int),
        "weights": shaped(slopes["weights"], width),
    }
    return head | {"itemsets": itemsets, "weights": shaped(head["weights"], width), "slopes": slopes}


def _nested(pending: list[Any]) -> Entry:
    counts, column, cut, n_children = pending.pop()
    return {
        "counts": counts,
        "column": column,
        "cut": cut,
        "children": [_nested(pending) for _ in range(n_children)],
    }

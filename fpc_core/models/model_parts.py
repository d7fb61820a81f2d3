"""The items, head and profile of a model as plain JSON values, checked on the way back."""

from dataclasses import replace
from itertools import compress
from typing import Any, TypeVar

import msgspec
import numpy as np

from fpc_core.items.kinds import KINDS
from fpc_core.items.vocabulary import Vocabulary
from fpc_core.learners.c45.tree import Tree
from fpc_core.learners.head import Head, renumbered
from fpc_core.learners.linear import Linear
from fpc_core.learners.rules.rule_list import RuleList
from fpc_core.messages.errors import FPCError
from fpc_core.models.scoring.profile import Digest, Profile, Sample, Spread

HEADS: dict[str, type[Head]] = {"linear": Linear, "rules": RuleList, "tree": Tree}

_Part = TypeVar("_Part")


def write_parts(vocabulary: Vocabulary, head: Head, profile: Profile | None) -> dict[str, Any]:
    """Only the features and the items that a score can depend on."""
    kind = next((name for name, own in HEADS.items() if own is type(head)), None)
    if kind is None:
        raise FPCError("A model around another library's classifier cannot be saved. Use 'svm' or 'c45'.")
    used = np.isin(np.arange(len(vocabulary.features)), head.used_features(vocabulary))
    tested = head.telling_items(vocabulary, 0) if head.itemsets is None else head.itemsets
    kept = np.isin(np.arange(len(vocabulary.items)), tested) & used[vocabulary.owners]
    features = [
        feature.to_json()
        | {"items": [*map(feature.item_to_json, compress(group, kept[vocabulary.owners == at]))]}
        for at, (feature, group) in enumerate(zip(vocabulary.features, vocabulary.groups, strict=True))
        if used[at]
    ]
    return {
        "vocabulary": features,
        "head": {"kind": kind} | msgspec.to_builtins(head.restricted(used, kept), enc_hook=plain_array),
        "profile": profile and _write_profile(profile, vocabulary, used),
    }


def _write_profile(profile: Profile, vocabulary: Vocabulary, used: np.ndarray) -> dict[str, Any]:
    """Without the sample of hashes, which would tell whether a person was a training row."""
    spread, digest, places = profile.spread, profile.digest, (np.cumsum(used) - 1).tolist()
    probes = [
        [places[at], [*map(vocabulary.features[at].item_to_json, own)]] for at, own in spread.probes.items()
    ]
    entry = {"probes": probes, "counts": spread.counts.tolist(), "n_rows": spread.n_rows}
    if digest is None or not used[digest.features].all():
        return entry
    return entry | {"digest": {"features": renumbered(digest.features, used).tolist(), "total": digest.total}}


def read_vocabulary(entries: list[dict[str, Any]]) -> Vocabulary:
    kinds = {kind.kind: kind for kind in KINDS}
    features = tuple(kinds[entry["kind"]].from_json(entry) for entry in entries)
    pairs = zip(features, entries, strict=True)
    return Vocabulary(features, tuple(tuple(map(own.item_from_json, entry["items"])) for own, entry in pairs))


def read_head(entry: dict[str, Any], vocabulary: Vocabulary, n_classes: int) -> Head:
    head: Any = checked(entry, HEADS[entry["kind"]])
    if not head.is_sound(vocabulary, n_classes):
        raise ValueError("a position or a shape is invalid")
    return head if head.itemsets is None else replace(head, itemsets=head.itemsets.astype(np.int32))


def read_profile(entry: dict[str, Any], vocabulary: Vocabulary) -> Profile:
    probes = {at: [*map(vocabulary.features[at].item_from_json, items)] for at, items in entry["probes"]}
    counts, n_rows = checked(entry["counts"], np.ndarray), checked(entry["n_rows"], int)
    if n_rows < 1 or counts.shape != (sum(map(len, probes.values())),):
        raise ValueError("the profile is invalid")
    digest, sample = (entry.get(name) for name in ("digest", "sample"))
    return Profile(
        Spread(probes, counts, n_rows), digest and checked(digest, Digest), sample and checked(sample, Sample)
    )


def checked(entry: Any, kind: type[_Part]) -> _Part:
    """A dataclass, each field held to its annotation. Arrays hold finite numbers."""
    return msgspec.convert(entry, kind, dec_hook=_array)


def plain_array(array: np.ndarray | np.generic) -> Any:
    """Nested lists; or, since those would lose them, an empty array's shape and type."""
    return array.tolist() if array.size else {"shape": array.shape, "whole": array.dtype.kind == "i"}


def _array(_: type, entry: Any) -> np.ndarray:
    if isinstance(entry, dict) and 0 in entry["shape"]:
        return np.empty(entry["shape"], np.int64 if entry["whole"] else float)
    array = np.array(entry)
    if not (array.ndim and array.dtype.kind in "bif" and np.isfinite(array).all()):
        raise ValueError("a number is invalid")
    return array

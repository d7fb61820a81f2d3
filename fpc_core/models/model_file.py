"""A fitted classifier as versioned JSON."""

import hashlib
import json
import os
from collections.abc import Mapping
from typing import IO, Any

import numpy as np
import pandas as pd

from fpc_core.data.export import write_whole
from fpc_core.data.reading import load_bytes
from fpc_core.messages.errors import FPCError
from fpc_core.models.base import TableClassifier
from fpc_core.models.c45_classifier import C45Classifier
from fpc_core.models.ensemble import PatternEnsembleClassifier
from fpc_core.models.model_parts import checked, read_head, read_profile, read_vocabulary, write_parts
from fpc_core.models.model_versions import upgraded
from fpc_core.models.pattern_estimators import PatternClassifier
from fpc_core.models.rule_classifier import RuleClassifier
from fpc_core.models.scorecard import ScorecardClassifier
from fpc_core.models.scoring.report import score_report

FORMAT, VERSION = "fpc-model", 3

_ESTIMATORS: dict[str, type[TableClassifier]] = {
    kind.__name__: kind
    for kind in (
        PatternClassifier,
        PatternEnsembleClassifier,
        ScorecardClassifier,
        C45Classifier,
        RuleClassifier,
    )
}


def save_model(model: Any, path: str | os.PathLike[str]) -> None:
    """Write a fitted classifier as JSON. A failed write leaves any earlier file whole.

    Examples
    --------
    >>> from fpc_core import load_sample
    >>> path = getfixture("tmp_path") / "iris.json"
    >>> save_model(C45Classifier().fit(*load_sample("iris")), path)
    >>> load_model(path).get_n_leaves()
    5
    """
    write_whole(path, model_json(model))


def load_model(source: str | os.PathLike[str] | bytes | IO[bytes]) -> Any:
    """Read a classifier that `save_model` wrote, from a path, bytes or a binary file. No code is run."""
    data = load_bytes(source)
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise FPCError("This is not a model file, or it is damaged: it is not complete JSON.") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise FPCError("This JSON is not an FPC Explorer model. Use a file from save_model or fpc fit.")
    version: Any = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise FPCError(
            f"This model has format version {version}, newer than the {VERSION} that this release reads. "
            "Upgrade FPC Explorer."
        )
    try:
        if version not in range(1, VERSION + 1) or document["checksum"] != _checksum(document["model"]):
            raise ValueError("its content does not match its checksum")
        return _restore(upgraded(document["model"], version))
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise FPCError(f"The model file is damaged ({error}). Save the model again.") from error


def model_json(model: Any) -> str:
    if _ESTIMATORS.get(type(model).__name__) is not type(model):
        raise FPCError(f"A {type(model).__name__} cannot be saved. These can: {', '.join(_ESTIMATORS)}.")
    if not model.__sklearn_is_fitted__():
        raise FPCError("The model is not fitted yet. Call fit before save_model.")
    content = {
        "estimator": type(model).__name__,
        **write_parts(model.vocabulary_, model.head_, model.profile_),
        "parameters": {name: _plain(value) for name, value in model.get_params(deep=False).items()},
        "columns": model.columns_,
        "named_columns": hasattr(model, "feature_names_in_"),
        "classes": _plain(model.classes_),
        "class_dtype": model.classes_.dtype.str,
        "class_counts": model.class_counts_.tolist(),
        "class_weights": model.class_weights_.tolist(),
        "side": model.side_,
        "reading": model.reading_,
        "target": model.target_,
        "notes": model.notes_,
    }
    return json.dumps(
        {"format": FORMAT, "version": VERSION, "checksum": _checksum(content), "model": content}
    )


def _restore(content: dict[str, Any]) -> TableClassifier:
    parameters = {
        name: dict(value["pairs"]) if isinstance(value, dict) else value
        for name, value in content["parameters"].items()
    }
    model = _ESTIMATORS[content["estimator"]](**parameters)
    model.set_columns([str(name) for name in content["columns"]], bool(content["named_columns"]))
    dtype = np.dtype(content["class_dtype"])
    model.classes_ = np.array(content["classes"], str if dtype.kind == "U" else dtype)
    if model.classes_.ndim != 1 or len(model.classes_) < 2 or pd.isna(model.classes_).any():
        raise ValueError("it lacks its classes")
    model.class_counts_ = checked(content["class_counts"], np.ndarray).reshape(len(model.classes_))
    model.class_weights_ = checked(content["class_weights"], np.ndarray).reshape(len(model.classes_)) + 0.0
    if (model.class_weights_ <= 0).any():
        raise ValueError("a class weight is invalid")
    model.side_ = (0, 1).index(content["side"])
    model.notes_, model.reading_ = tuple(map(str, content["notes"])), dict(content["reading"])
    model.vocabulary_ = read_vocabulary(content["vocabulary"])
    model.target_ = None if content["target"] is None else checked(content["target"], str)
    model.profile_ = (
        None if content["profile"] is None else read_profile(content["profile"], model.vocabulary_)
    )
    model.head_ = read_head(content["head"], model.vocabulary_, len(model.classes_))
    # Whatever else is inconsistent shows now, not halfway through someone's predictions.
    names = dict.fromkeys([*model.columns_, model.target_] if content["named_columns"] else model.columns_)
    scored = score_report(model, pd.DataFrame(np.nan, index=[0], columns=list(names))).scored
    if scored.iloc[0, len(names) :].isna().any():
        raise ValueError("it gives no probabilities")
    model.to_frame()
    return model


def _plain(value: Any) -> Any:
    """JSON's objects have only text keys, so a dict goes as pairs."""
    if isinstance(value, Mapping):
        return {"pairs": [[_plain(key), _plain(entry)] for key, entry in value.items()]}
    if isinstance(value, list | tuple | range | np.ndarray | pd.Series):
        return [_plain(entry) for entry in value]
    plain = value.item() if isinstance(value, np.bool_ | np.number | np.str_) else value
    if plain is None or isinstance(plain, str | int | float):
        return plain
    raise FPCError(f"A model file cannot hold {value!r}. Use text or numbers for labels and settings.")


def _checksum(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()

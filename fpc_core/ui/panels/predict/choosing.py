"""The model that Predict works with: one fitted on the table, or one opened from a file."""

import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st

from fpc_core.data.source import Source
from fpc_core.messages.errors import FPCError
from fpc_core.models.base import TableClassifier
from fpc_core.models.model_file import load_model
from fpc_core.models.registry import MODELS, make_model
from fpc_core.runtime.request import Request
from fpc_core.settings.declaration import Declared, Stage, Values, one_of, setting
from fpc_core.settings.learning import RuleSettings
from fpc_core.study.opening import split_arguments
from fpc_core.ui.background import background
from fpc_core.ui.state import steps
from fpc_core.ui.state.controls import file_drop
from fpc_core.ui.state.groups import choose, chosen
from fpc_core.ui.state.view import current_work
from fpc_core.ui.state.workspace import Workspace

SAVED = "saved"
_MODEL_FILE = "model file"


def _names(name: str, value: Any) -> tuple[str, ...]:
    if not isinstance(value, list | tuple) or not all(isinstance(entry, str) for entry in value):
        raise FPCError(f'{name} must be a list of texts, as in ["age"]; got {value!r}.')
    return tuple(value)


_NAMES = Values(_names, is_json=True)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PredictSettings(Declared):
    model: str = setting(
        "patterns",
        Stage.LEARNING,
        "Model",
        "The scorecard is the easiest to read, and the ensemble the most accurate on larger tables.",
        one_of({name: model.title for name, model in MODELS.items()} | {SAVED: "A saved model file"}),
    )
    without_lines: tuple[str, ...] = setting(
        (), Stage.LEARNING, "Drop lines", "The card is fitted again without them, or their like.", _NAMES
    )
    without_columns: tuple[str, ...] = setting(
        (), Stage.LEARNING, "Forbid columns", "The card is fitted again, and uses none of them.", _NAMES
    )

    def arguments(self, work: Workspace) -> dict[str, Any]:
        """Those of this model alone. A forbidden column that the table lacks waits unused."""
        if self.model == "rules":  # The list that the Rules page shows.
            return chosen(RuleSettings()).changes()
        wanted = {
            "without_lines": list(self.without_lines),
            "without_columns": [name for name in self.without_columns if name in work.data.X],
        }
        return {name: values for name, values in wanted.items() if values and self.model == "scorecard"}


@dataclass(frozen=True, eq=False)
class Chosen:
    """A fitted model. `key` tells it from any other, and `stem` names its downloads."""

    model: TableClassifier
    key: Any
    stem: str

    @property
    def focus(self) -> Any:
        return self.model.classes_[self.model.focus_position()]

    def with_line(self, focus: Any, threshold: float | None) -> "Chosen":
        """The fitted model may be another visitor's too, so this is a copy."""
        model = copy.copy(self.model).set_params(focus=focus, threshold=threshold)
        return Chosen(model, (self.key, focus, threshold), self.stem)


def fitted(work: Workspace, own: PredictSettings) -> Chosen | None:
    model = make_model(own.model, work.settings, own.arguments(work))
    request = Request(_fit, work, model)
    found = background("Fitting", request, wait=1.5).final
    return None if found is None else Chosen(found, request.key, Path(work.source.name).stem)


def _fit(work: Workspace, model: TableClassifier) -> TableClassifier:
    copies = work.study.whole.split.arguments() if work.split.copies_together else {}
    named = split_arguments(work.data, work.table, work.split.groups, work.split.order)
    return model.fit(work.data.X, work.data.y, **copies | named)


def put_back() -> None:
    choose(PredictSettings(), without_lines=(), without_columns=())


def opened() -> Chosen | None:
    file_drop("Model file", _MODEL_FILE, _take_model, help="A JSON file from this page or from `fpc fit`.")
    if (file := current_work().files.get(_MODEL_FILE)) is None:
        return None
    return Chosen(_model_in(file), file, Path(file.name).stem.removesuffix("-model"))


def _take_model(name: str, content: bytes) -> None:
    file = Source(name, content)
    try:
        _model_in(file)
    except FPCError as error:
        raise FPCError(f"{name} was not opened. {error}") from None
    steps.keep_file(_MODEL_FILE, file)


def _model_in(file: Source) -> TableClassifier:
    if st.session_state.get("opened", (None,))[0] is not file:
        st.session_state["opened"] = file, load_model(file.content or b"")
    return st.session_state["opened"][1]

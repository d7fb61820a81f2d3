"""The model that Predict works with: one fitted on the table, or one opened from a file."""

import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st

from fpc_core.data.source import Source
from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import listing, quote
from fpc_core.models.base import TableClassifier
from fpc_core.models.choice import SAVED, ModelSettings
from fpc_core.models.model_file import load_model
from fpc_core.models.registry import MODELS
from fpc_core.runtime.request import Request
from fpc_core.study.opening import OpenWorkspace
from fpc_core.ui import text
from fpc_core.ui.background import background
from fpc_core.ui.state.controls import file_drop
from fpc_core.ui.state.groups import choose
from fpc_core.ui.state.visitor import visitor

_MODEL_FILE = "model file"


@dataclass(frozen=True, eq=False)
class Chosen:
    """A fitted model. `key` tells it from any other, and `stem` names its downloads."""

    model: TableClassifier
    key: Any
    stem: str

    @property
    def focus(self) -> Any:
        return self.model.classes_[self.model.focus_position()]

    def with_threshold(self, focus: Any, threshold: float | None) -> "Chosen":
        """The fitted model may be another visitor's too, so this is a copy."""
        model = copy.copy(self.model).set_params(focus=focus, threshold=threshold)
        return Chosen(model, (self.key, focus, threshold), self.stem)


def fitted(work: OpenWorkspace) -> Chosen | None:
    request = Request(work.fit, work.model())
    found = background("Fitting", request, wait=1.5).final
    return None if found is None else Chosen(found, request.key, Path(work.source.name).stem)


def put_back() -> None:
    choose(ModelSettings(), without_lines=(), without_columns=())


def opened() -> Chosen | None:
    """It belongs to no table, so it stays when the table changes."""
    file = visitor().work(SAVED).files.get(_MODEL_FILE)
    chosen = Chosen(_model_in(file), file, Path(file.name).stem.removesuffix("-model")) if file else None
    with st.container(horizontal=True, vertical_alignment="center"):
        if file and chosen:
            st.markdown(text.literal(f"{file.name}: {_description(chosen)}"))
            st.button("Forget this model", on_click=visitor().forget, args=(SAVED,))
    file_drop("Model file", _MODEL_FILE, _take_model, help="A JSON file from this page or from `fpc fit`.")
    return chosen


def _description(chosen: Chosen) -> str:
    model = chosen.model
    kind = next(own.title for own in MODELS.values() if isinstance(model, own.estimator))
    said = f"{kind}. Its classes are {listing(list(map(str, model.classes_)))}."
    if model.threshold is not None:
        said += f" It predicts {quote(chosen.focus)} from a probability of {model.threshold:.3g}."
    return said


def _take_model(name: str, content: bytes) -> None:
    file = Source(name, content)
    try:
        _model_in(file)
    except FPCError as error:
        raise FPCError(f"{name} was not opened. {error}") from None
    visitor().work(SAVED).files[_MODEL_FILE] = file


def _model_in(file: Source) -> TableClassifier:
    if st.session_state.get("opened", (None,))[0] is not file:
        st.session_state["opened"] = file, load_model(file.content or b"")
    return st.session_state["opened"][1]

"""The parts of Compare."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from fpc_core import figures
from fpc_core.evaluation.comparing.comparison import Comparison
from fpc_core.evaluation.comparing.methods import (
    METHODS,
    ON_REQUEST,
    USUAL_METHODS,
    headline_methods,
    method_of,
)
from fpc_core.evaluation.judging.curves import CURVES, gains_sentence
from fpc_core.messages.notes import find_note
from fpc_core.messages.wording import quote
from fpc_core.models.choice import ModelSettings
from fpc_core.models.registry import MODELS
from fpc_core.settings.judging import ThresholdSettings
from fpc_core.settings.metrics import METRICS
from fpc_core.study.estimates import ESTIMATE
from fpc_core.study.opening import OpenWorkspace
from fpc_core.ui import show, text
from fpc_core.ui.components.threshold import draggable_threshold
from fpc_core.ui.panels.finding_choice import show_errors_of
from fpc_core.ui.state.controls import control
from fpc_core.ui.state.groups import choose, chosen
from fpc_core.ui.state.view import parameter, set_parameters

_MERE_SCORES = "gives scores, which rank rows but are no probabilities"


def choose_methods(work: OpenWorkspace) -> tuple[list[str], bool]:
    """The verdict's two come first. Also whether to add the optimistic rows."""
    first, left_out = headline_methods(work.settings)[:2], _names("without") or []
    others = [name for name in USUAL_METHODS if name not in first]

    def tick(name: str, is_on: bool) -> None:
        names = {*(_names("without") or []), name} - ({name} if is_on else set())
        set_parameters(without=",".join(sorted(names)) or None)

    def switch(label: str, name: str, hint: str) -> bool:
        is_on = parameter(name) == "true"
        control(
            st.toggle,
            label,
            name,
            is_on,
            lambda on: set_parameters(**{name: "true" if on else None}),
            help=hint,
        )
        return is_on

    with st.popover("Choose methods"):
        for name in others:
            control(
                st.checkbox, METHODS[name].label, f"run {name}", name not in left_out, partial(tick, name)
            )
        with_published = switch(
            "Also CBA, CMAR and CPAR",
            "published_rules",
            "The rule classifiers of the lecture, with the settings of their papers.",
        )
        peeking = not work.split.test and switch(
            "Also as if selected before cross-validation (optimistic)",
            "selection_first",
            "Lets cuts, mining and selection see the test rows too, to show how much that flatters.",
        )
    return first + [name for name in others if name not in left_out] + ON_REQUEST * with_published, peeking


def label_estimate(notes: Sequence[str]) -> list[str]:
    """Say so if the result is only an estimate, and return the other notes."""
    if label := find_note(notes, ESTIMATE):
        st.warning(label, icon=":material/hourglass_top:")
    return [note for note in notes if note is not label]


def scores_table(result: Comparison, table: pd.DataFrame) -> None:
    """The verdict's metric comes first, so that a phone shows it."""
    metric = METRICS[result.metric]
    spans = [f"{metric.text(row.low)} to {metric.text(row.high)}" for row in result.intervals().itertuples()]
    columns = ["label", result.metric, "95% interval", *METRICS, "balanced_accuracy", "size", "published"]
    show.table(table.assign(**{"95% interval": spans}), list(dict.fromkeys(columns)), len(table))


def curves(result: Comparison) -> None:
    labels = _labels(result)
    usual, names = [*list(labels)[:2], "forest"], _names("curves")
    shown = [name for name in (usual if names is None else names) if name in labels]

    def store(names: list[str]) -> None:
        set_parameters(curves=",".join(names))

    control(st.multiselect, "Methods to draw", "curves_of", shown, store, labels)
    said = [f"The class of interest is {quote(result.focus)}; the sidebar sets it."]
    said += [f"{labels[name]} {_MERE_SCORES}." for name in shown if not result.scores[name].is_calibrated]
    text.caption(" ".join(said))
    for column, (kind, curve) in zip([*st.columns(2), *st.columns(2)], CURVES.items(), strict=True):
        with column:
            st.markdown(f"**{curve.title}**", help=curve.help)
            show.chart(figures.curves(result, kind, shown), kind)
            if kind == "gains" and shown:
                text.caption(f"{labels[shown[0]]}: {gains_sentence(result.scored(shown[0]), result.focus)}")


def threshold(result: Comparison, work: OpenWorkspace) -> None:
    """A threshold belongs to the model that it is drawn for, so Predict follows."""
    models = {method_of(name, work.settings): name for name in MODELS}

    def follow(method: str) -> None:
        if method in models and chosen(ThresholdSettings()).changes():
            choose(ModelSettings(), model=models[method])

    method = _choose_method(result, work, follow)
    if models.get(method) == work.model_name:
        use = f"Predict opens on this model, {quote(MODELS[work.model_name].title)}, with this threshold."
    elif method in models:
        use = "Predict is on another model. Move the threshold to take this one there."
    else:
        use = "Predict does not offer this method. It applies this threshold to the model that it fits."
    draggable_threshold(result, method, use, partial(follow, method))
    said = f"Counts are of the {result.tested.n_rows:,} tested rows, scored by models that never saw them."
    if not result.scores[method].is_calibrated:
        said += f" This method {_MERE_SCORES}, so two costs place its threshold only roughly."
    text.caption(said)


def errors(result: Comparison, work: OpenWorkspace) -> None:
    by_class, confused = st.columns([3, 2], gap="medium")
    with by_class:
        st.markdown("**Recall by class**", help="The share of each class's rows that a method finds.")
        show.chart(figures.recall(result), "recall")
    with confused:
        st.markdown("**Confusion matrix**")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            method = _choose_method(result, work)
            if method in METHODS and st.button("Where does it go wrong?"):
                show_errors_of(method)
        show.chart(figures.confusion(result, method), "confusion")


def download_scores(result: Comparison, work: OpenWorkspace) -> None:
    method, cells = _method(result, work), (work.test or work.table).original
    show.download(
        "Each row's out-of-fold score",
        "out-of-fold.csv",
        lambda: result.out_of_fold(method, cells),
        f"By {result.scores[method].label}. Threshold and Errors choose the method.",
    )


def _choose_method(result: Comparison, work: OpenWorkspace, then: Callable[[str], None] | None = None) -> str:
    def store(name: str) -> None:
        set_parameters(method=name)
        if then:
            then(name)

    control(st.selectbox, "Method", "method", _method(result, work), store, _labels(result))
    return _method(result, work)


def _method(result: Comparison, work: OpenWorkspace) -> str:
    """Until one is chosen here, that of Predict's model."""
    wanted = parameter("method"), method_of(work.model_name, work.settings), *result.scores
    return next(name for name in wanted if name and name in result.scores)


def _labels(result: Comparison) -> dict[str, str]:
    return {name: score.label for name, score in result.scores.items()}


def _names(name: str) -> list[str] | None:
    return None if (typed := parameter(name)) is None else list(dict.fromkeys(typed.split(",")))

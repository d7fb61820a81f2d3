"""What to expect of the model on new rows, and where its threshold lies."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from fpc_core.evaluation.comparing.comparison import Comparison
from fpc_core.evaluation.comparing.methods import method_of
from fpc_core.evaluation.judging.scores import Measure
from fpc_core.evaluation.judging.verdict import paired_test
from fpc_core.messages.errors import FPCError
from fpc_core.messages.wording import quote
from fpc_core.models.registry import MODELS, make_model
from fpc_core.runtime.request import Progress, Request
from fpc_core.settings.judging import Judging, ThresholdSettings
from fpc_core.settings.learning import Settings
from fpc_core.settings.metrics import METRICS, find_focus
from fpc_core.study.opening import OpenWorkspace
from fpc_core.study.study import Study
from fpc_core.ui import navigation, text
from fpc_core.ui.background import background
from fpc_core.ui.state.controls import folded, settings_controls
from fpc_core.ui.state.groups import choose, chosen


@dataclass(frozen=True)
class Expected:
    """`result` has the model first. `unrestricted` is there if columns, or lines of a card, were left out."""

    result: Comparison
    accuracy: Measure
    judged: Measure
    guess: Measure
    unrestricted: Measure | None


def tested(work: OpenWorkspace) -> Expected | None:
    return background("Testing on held-out rows", _request(work.study, work), wait=0.3).final


def threshold_for(wanted: ThresholdSettings, work: OpenWorkspace, found: Expected | None) -> float | None:
    """None until it is known. One for so many rows is placed on training rows, never on the test table."""
    if wanted.capacity is None:
        return wanted.fixed_threshold
    if work.split.test:
        found = background("Placing the threshold", _request(work.training_study, work)).final
    return found.result.line(**wanted.to_dict()).threshold if found else None


def _request(study: Study, work: OpenWorkspace) -> Request[Expected]:
    return Request(_expected, study, work.settings, work.judging, work.model_name, work.model_arguments)


def _expected(
    study: Study,
    settings: Settings,
    judging: Judging,
    name: str,
    arguments: dict[str, Any],
    progress: Progress | None = None,
) -> Expected:
    def method(given: dict[str, Any]) -> Any:
        return (MODELS[name].title, make_model(name, settings, given)) if given else method_of(name, settings)

    free = {argument: value for argument, value in arguments.items() if not argument.startswith("without_")}
    methods = [method(arguments), *[method(free)] * (free != arguments), "majority"]
    result = study.compare(settings, methods=methods, progress=progress, **judging.to_dict())
    own, *whole, guess = (score.answers for score in result.scores.values())
    judged = [answers.measure(result.metric, judging.focus) for answers in (own, *whole)]
    return Expected(
        result, own.measure("accuracy"), judged[0], guess.measure("accuracy"), judged[1] if whole else None
    )


def summary(found: Expected, wanted: ThresholdSettings | None, threshold: float | None) -> None:
    parts = []
    if found.result.metric != "accuracy":
        parts.append(f"Expect {found.judged.metric.in_words} {_with_interval(found.judged)}.")
    if wanted and threshold is not None:
        counts = found.result.line(**wanted.replace(threshold=threshold, capacity=None).to_dict())
        parts.append(text.literal(str(counts)))
    else:
        guess = found.guess.metric.text(found.guess.value)
        parts.append(
            f"{'It gets' if parts else 'Expect'} {_with_interval(found.accuracy)} right; guessing the "
            f"commonest training class gets {guess}."
        )
    if found.unrestricted:
        parts.append("The model was changed after looking, so this may be too high.")
    st.markdown(" ".join(parts))


def _with_interval(measure: Measure) -> str:
    low, high = map(measure.metric.text, measure.interval)
    return f"**{measure.metric.text(measure.value)}** ({low} to {high})"


def cost_of_leaving_out(found: Expected) -> None:
    if found.unrestricted is None:
        return
    metric, change = METRICS[found.result.metric], paired_test(found.judged, found.unrestricted)
    text.info(
        f"{metric.title} on held-out rows goes from {metric.text(found.unrestricted.value)} to "
        f"{metric.text(found.judged.value)}: {metric.change(change.value)}{' points' * metric.is_percent} "
        f"(95% interval {metric.change(change.low)} to {metric.change(change.high)}). "
        "Chosen after looking at all the rows, so it may be too high."
    )


def wanted_threshold() -> ThresholdSettings | None:
    """A typed threshold is used whatever stands beside it, and one cost waits for the other."""
    wanted = chosen(ThresholdSettings())
    if wanted.threshold is not None:
        wanted = wanted.replace(capacity=None)
    if None in (wanted.miss_cost, wanted.alarm_cost):
        wanted = wanted.replace(miss_cost=None, alarm_cost=None)
    return wanted if wanted.changes() else None


def threshold_controls(work: OpenWorkspace, threshold: float | None) -> None:
    asked, whole = chosen(ThresholdSettings()), work.study.whole
    focus = whole.classes[find_focus(work.judging.focus, whole.classes, whole.class_counts)]
    state = "the likeliest class" if threshold is None else f"{quote(focus)} from {threshold:.3g}"
    with folded(f"Predict {text.literal(state)}", "threshold_panel") as panel:
        if not panel.open:
            return
        text.caption(
            f"To find more of {quote(focus)}, or to be surer of it, give a threshold, or both costs, or the "
            "rows that you can act on. The threshold is saved in the model file. The sidebar sets the class "
            "of interest."
        )
        with st.container(horizontal=True):
            settings_controls(ThresholdSettings(), width=160)
        try:
            asked.checked()
        except FPCError as error:
            text.warning(error)
        with st.container(horizontal=True, vertical_alignment="center"):
            navigation.page_link("compare", "Drag the threshold on Compare")
            if asked.changes():
                st.button(
                    "Remove the threshold",
                    on_click=choose,
                    args=(ThresholdSettings(),),
                    kwargs=ThresholdSettings().to_dict(),
                )

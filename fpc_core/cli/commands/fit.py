"""Train a model, save it, and print it with its cross-validated score."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from fpc_core.cli.arguments import add_data, add_folds, add_judging, add_settings, flag_of, typed
from fpc_core.cli.outputs import check_output, say, write_out
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import worded
from fpc_core.models.choice import ModelSettings
from fpc_core.models.registry import MODELS
from fpc_core.settings.checks import check_choice
from fpc_core.settings.judging import Judging, ThresholdSettings
from fpc_core.settings.learning import Settings
from fpc_core.settings.metrics import METRICS
from fpc_core.settings.rules import RuleSettings

if TYPE_CHECKING:
    from fpc_core.evaluation.comparing.comparison import Comparison
    from fpc_core.study.opening import OpenWorkspace
    from fpc_core.study.study import Study

# Flags that act only with one of these values of another.
_DEPENDS = {"C": ("classifier", ("svm",)), "n_bins": ("binning", ("mdl+frequency", "frequency", "width"))}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the JSON file to write")
    add_settings(parser, ModelSettings, "the model")
    parser.add_argument("--no-score", action="store_true", help="skip the cross-validation")
    add_data(parser)
    add_settings(parser)
    add_settings(parser, RuleSettings, "settings of --model rules")
    add_judging(parser, with_threshold=True)
    add_folds(parser)


def run(options: Namespace) -> None:
    from fpc_core.cli.inputs import load
    from fpc_core.models.model_file import save_model
    from fpc_core.models.text import model_text

    output, work = check_output(options.output, options.data, options.test), load(options)
    wanted = work.workspace.chosen(ThresholdSettings()).checked()
    model = work.model(**_asked(options, work), focus=work.judging.focus)
    threshold, result = wanted.fixed_threshold, None
    if wanted.capacity:  # Where that many rows are flagged, on training rows that each model did not see.
        result = _cross_validated(work.training_study, model, work.judging)
        threshold = result.line(**wanted.to_dict()).threshold
    save_model(work.fit(model.set_params(threshold=threshold)), output or options.output)
    saved = f"Saved a {type(model).__name__} fitted on {work.study.whole.n_rows:,} rows to {options.output}."
    say([*model.notes_, saved])
    write_out(model_text(model))
    if options.no_score:
        idle = [name for name in ("metric", "test") if getattr(options, name) is not None]
        say(f"{flag_of(name)} plays no part with --no-score." for name in idle)
        return
    try:
        if result is None or work.test:
            result = _cross_validated(work.study, model.set_params(threshold=None), work.judging)
    except FPCError as error:
        say([f"The model is saved, but has no score. {worded(error, 'command')}"])
        return
    say(result.notes)
    write_out(_score_text(result, wanted.replace(threshold=threshold, capacity=None)))


def _asked(options: Namespace, work: "OpenWorkspace") -> dict[str, Any]:
    """The flags that were given, as the model's arguments. One that cannot act is refused."""
    check_choice("model", work.model_name, MODELS)
    model, values = (
        MODELS[work.model_name],
        work.settings.to_dict() | work.workspace.chosen(RuleSettings()).to_dict(),
    )
    given = [*typed(options, Settings), *typed(options, RuleSettings)]
    unused = [flag_of(name) for name in given if name not in model.parameters]
    unused += ["--without-line"] * bool(options.without_lines and "without_lines" not in model.parameters)
    if options.preset != "default" and Settings.preset(options.preset).changes().keys().isdisjoint(
        model.follows
    ):
        unused.append("--preset")
    if unused:
        takes = ", ".join(flag_of(name) for name in values if name in model.parameters) or "no settings"
        raise FPCError(f"--model {work.model_name} does not use {', '.join(unused)}. It takes {takes}.")
    for name, (other, acting) in _DEPENDS.items():
        if name in given and other in model.follows and values[other] not in acting:
            raise FPCError(f"{flag_of(other)} {values[other]} does not use {flag_of(name)}.")
    return {name: values[name] for name in given}


def _cross_validated(study: "Study", model: Any, judging: Judging) -> "Comparison":
    from fpc_core.cli.studying import working

    with working() as progress:
        return study.compare(
            methods=[("The model", model), "majority"], progress=progress, **judging.to_dict()
        )


def _score_text(result: "Comparison", wanted: ThresholdSettings) -> str:
    has_line, lines = wanted.threshold is not None, [result.tested.how]
    for name in dict.fromkeys([result.metric, "accuracy", "auc"]):
        metric, (own, guess) = METRICS[name], result.intervals(name).itertuples()
        title = metric.title + " without the line" * (has_line and not metric.needs_probabilities)
        score, low, high = map(metric.text, (own.score, own.low, own.high))
        beside = f" Guessing the commonest training class gets {metric.text(guess.score)}." * (
            name == "accuracy"
        )
        lines.append(f"{title}: {score} (95% interval {low} to {high}).{beside}")
    if has_line:
        lines.append(str(result.line(**wanted.to_dict())))
    return "\n" + "\n".join(lines) + "\n"

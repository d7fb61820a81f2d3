"""Train a model, save it, and print it with its cross-validated score."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from fpc_core.cli.arguments import (
    add_data,
    add_folds,
    add_judging,
    add_settings,
    chosen,
    flag_of,
    settings_of,
    typed,
)
from fpc_core.cli.outputs import check_output, say, write_out
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import worded
from fpc_core.models.registry import MODELS, make_model
from fpc_core.settings.checks import check_choice
from fpc_core.settings.judging import Judging, LineSettings
from fpc_core.settings.learning import RuleSettings, Settings
from fpc_core.settings.metrics import METRICS

if TYPE_CHECKING:
    from fpc_core.evaluation.comparing.comparison import Comparison
    from fpc_core.study.study import Study

_SCORED_ROWS = 50_000
# Flags that act only with one of these values of another.
_DEPENDS = {"C": ("classifier", ("svm",)), "n_bins": ("binning", ("mdl+frequency", "frequency", "width"))}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the JSON file to write")
    parser.add_argument("--model", default="patterns", type=str.lower, help=", ".join(MODELS))
    parser.add_argument("--no-score", action="store_true", help="skip the cross-validation")
    add_data(parser)
    add_settings(parser)
    add_settings(parser, RuleSettings, "settings of --model rules")
    card = parser.add_argument_group("leaving things out of --model scorecard (each may be repeated)")
    card.add_argument("--without-line", action="append", metavar="TEXT", help="a line, as the card prints it")
    card.add_argument("--without-column", action="append", metavar="COLUMN", help="a column to forbid")
    add_judging(parser, with_line=True)
    add_folds(parser)


def run(options: Namespace) -> None:
    from fpc_core.cli.inputs import load
    from fpc_core.cli.studying import held_out_table, open_study
    from fpc_core.models.model_file import save_model
    from fpc_core.models.text import model_text
    from fpc_core.study.opening import split_arguments

    judging, wanted = chosen(options, Judging), chosen(options, LineSettings).checked()
    asked = _asked(options, settings_of(options))
    output = check_output(options.output, options.data, options.test)
    (table, data), test = load(options), held_out_table(options)
    model = make_model(options.model, settings_of(options, frame=data.X), asked | {"focus": judging.focus})
    study = open_study(options, table, data, test, max_rows=_SCORED_ROWS)
    threshold, result = wanted.fixed_threshold, None
    if wanted.capacity:  # Where that many rows are flagged, on training rows that each model did not see.
        own = open_study(options, table, data, None, max_rows=_SCORED_ROWS) if test else study
        result = _cross_validated(own, model, judging)
        threshold = result.line(**wanted.to_dict()).threshold
    named = split_arguments(data, table, options.groups, options.order)
    split = study.whole.split.arguments() if options.copies_together else {}
    model.set_params(threshold=threshold).fit(data.X, data.y, **split | named)
    save_model(model, output or options.output)
    say(
        [*model.notes_, f"Saved a {type(model).__name__} fitted on {len(data.y):,} rows to {options.output}."]
    )
    write_out(model_text(model))
    if options.no_score:
        idle = [name for name in ("metric", "test") if getattr(options, name) is not None]
        say(f"{flag_of(name)} plays no part with --no-score." for name in idle)
        return
    try:
        if result is None or test:
            result = _cross_validated(study, model.set_params(threshold=None), judging)
    except FPCError as error:
        say([f"The model is saved, but has no score. {worded(error, 'command')}"])
        return
    say(result.notes)
    write_out(_score_text(result, wanted.replace(threshold=threshold, capacity=None)))


def _asked(options: Namespace, settings: Settings) -> dict[str, Any]:
    """The flags that were given, as the model's arguments. One that cannot act is refused."""
    check_choice("model", options.model, MODELS)
    model = MODELS[options.model]
    values = settings.to_dict() | chosen(options, RuleSettings).to_dict()
    given = [*typed(options, Settings), *typed(options, RuleSettings)]
    unused = [flag_of(name) for name in given if name not in model.parameters]
    left_out = {
        name: texts for name in ("without_line", "without_column") if (texts := getattr(options, name))
    }
    unused += [flag_of(name) for name in left_out if f"{name}s" not in model.parameters]
    if options.preset != "default" and Settings.preset(options.preset).changes().keys().isdisjoint(
        model.follows
    ):
        unused.append("--preset")
    if unused:
        takes = ", ".join(flag_of(name) for name in values if name in model.parameters) or "no settings"
        raise FPCError(f"--model {options.model} does not use {', '.join(unused)}. It takes {takes}.")
    for name, (other, acting) in _DEPENDS.items():
        if name in given and other in model.follows and values[other] not in acting:
            raise FPCError(f"{flag_of(other)} {values[other]} does not use {flag_of(name)}.")
    return {name: values[name] for name in given} | {f"{name}s": texts for name, texts in left_out.items()}


def _cross_validated(study: "Study", model: Any, judging: Judging) -> "Comparison":
    from fpc_core.cli.studying import working

    with working() as progress:
        return study.compare(
            methods=[("The model", model), "majority"], progress=progress, **judging.to_dict()
        )


def _score_text(result: "Comparison", wanted: LineSettings) -> str:
    has_line, lines = wanted.threshold is not None, [result.tested.how]
    for name in dict.fromkeys([result.metric, "accuracy", "auc"]):
        metric, (own, guess) = METRICS[name], result.intervals(name).itertuples()
        title = metric.title + " without the line" * (has_line and not metric.needs_probabilities)
        score, low, high = map(metric.text, (own.score, own.low, own.high))
        beside = f" Always guessing the commonest class gets {metric.text(guess.score)}." * (
            name == "accuracy"
        )
        lines.append(f"{title}: {score} (95% interval {low} to {high}).{beside}")
    if has_line:
        lines.append(str(result.line(**wanted.to_dict())))
    return "\n" + "\n".join(lines) + "\n"

"""The models that can be fitted, saved and asked for reasons: one list for Compare, Predict and `fpc fit`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from inspect import signature
from typing import TYPE_CHECKING, Any

from fpc_core.messages.errors import FPCError
from fpc_core.settings.checks import check_choice
from fpc_core.settings.learning import Settings
from fpc_core.settings.rules import RULE_PRESETS

if TYPE_CHECKING:
    from fpc_core.models.base import TableClassifier


@dataclass(frozen=True)
class Model:
    """`follows` are the shared settings that it takes. For the rest it has defaults of its own."""

    title: str
    home: str  # Imported on use, so that listing the models loads no scikit-learn.
    follows: tuple[str, ...]
    sees: str = "patterns"
    preset: Mapping[str, Any] = field(default_factory=dict)  # A published recipe, compared only on request.

    @property
    def estimator(self) -> "type[TableClassifier]":
        module, name = self.home.split(".")
        return getattr(import_module(f"fpc_core.models.{module}"), name)

    @property
    def parameters(self) -> tuple[str, ...]:
        """What `make_model` can be asked for."""
        return tuple({**signature(self.estimator).parameters, "without_columns": None})


MODELS = {
    "patterns": Model(
        "Items + selected patterns", "pattern_estimators.PatternClassifier", tuple(Settings.declared())
    ),
    "rules": Model("Rule classifier", "rule_classifier.RuleClassifier", ("min_support", "cuts"), "rules"),
    "scorecard": Model("Scorecard", "scorecard.ScorecardClassifier", ("class_weight", "cuts")),
    "ensemble": Model("Pattern ensemble", "ensemble.PatternEnsembleClassifier", ("class_weight", "cuts")),
    "tree": Model("C4.5 on the raw columns", "c45_classifier.C45Classifier", (), "columns"),
} | {
    name: Model(f"Rules: {name.upper()}", "rule_classifier.RuleClassifier", ("cuts",), "rules", preset)
    for name, preset in RULE_PRESETS.items()
    if preset
}


def make_model(name: str, settings: Settings, asked: Mapping[str, Any] | None = None) -> "TableClassifier":
    """`asked` are values given for this very model: each acts, or is refused."""
    check_choice("model", name, MODELS)
    model, shared = MODELS[name], settings.to_dict()
    if unused := [argument for argument in asked or {} if argument not in model.parameters]:
        raise FPCError(f"The {name} model has no setting named {unused[0]!r}.")
    arguments = {
        **model.preset,
        **{argument: shared[argument] for argument in model.follows},
        **(asked or {}),
    }
    is_own = "without_columns" in signature(model.estimator).parameters
    if not is_own and (forbidden := arguments.pop("without_columns", None)):
        arguments["roles"] = dict(arguments.get("roles") or {}) | dict.fromkeys(forbidden, "ignored")
    return model.estimator(**arguments)

"""The Rules page's work."""

from fpc_core.evaluation.comparing.rule_study import RuleStudy
from fpc_core.models.registry import make_model
from fpc_core.runtime.request import Progress
from fpc_core.settings.learning import Settings
from fpc_core.settings.rules import RuleSettings
from fpc_core.study.study import Study


def rules_for(
    study: Study, settings: Settings, own: RuleSettings, progress: Progress | None = None
) -> RuleStudy:
    """The settings are arguments, and no model, so that an earlier result can be labelled with them."""
    return study.rules(make_model("rules", settings, own.to_dict()), progress=progress)

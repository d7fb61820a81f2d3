"""Each control changes the output."""

from functools import cache
from inspect import signature

import pytest

from fpc_core import PatternClassifier, PatternFeatures, RuleClassifier, Settings, Study, load_sample
from fpc_core.models.registry import MODELS
from fpc_core.settings.declaration import Stage
from fpc_core.settings.rules import RuleSettings
from fpc_core.settings.text import read_settings, setting_text

CHANGES = {
    "min_support": 0.5,
    "delta": 1,
    "per_class": False,
    "kind": "closed",
    "max_length": 2,
    "max_items": 16,
    "max_patterns": 100,
    "measure": "fisher_score",
    "binning": "width",
    "n_bins": 3,
    "one_sided": False,
    "cuts": {"A2": [30.0]},
    "classifier": "c45",
    "C": 10.0,
    "class_weight": "balanced",
}
BASE = {"min_support": 0.2}


@cache
def usual():
    return learned()


def learned(**changes):
    return PatternClassifier(**BASE | changes).fit(*load_sample("austral")).to_frame()


def test_every_setting_is_covered():
    assert {*CHANGES, "miner"} == set(Settings().to_dict())


@pytest.mark.parametrize("name", CHANGES)
def test_a_setting_changes_the_model(name):
    assert not learned(**{name: CHANGES[name]}).equals(usual())


def test_the_miner_changes_nothing():
    assert learned(miner="apriori", max_items=20).equals(learned(max_items=20))


def test_settings_survive_being_typed():
    texts = {name: setting_text(value) for name, value in CHANGES.items()}
    assert read_settings(Settings(), texts) == Settings(**CHANGES)


def test_one_row_is_not_all_rows():
    assert Settings(min_support=1) != Settings(min_support=1.0)
    assert len({Settings(min_support=1), Settings(min_support=1.0), Settings(min_support=1)}) == 2


def test_constructors_follow_the_declaration():
    def defaults(estimator, declared):
        return {
            name: own.default for name, own in signature(estimator).parameters.items() if name in declared
        }

    declared = Settings.declared()
    unlearned = {name: own.default for name, own in declared.items() if own.stage < Stage.LEARNING}
    assert defaults(PatternClassifier, declared) == Settings().to_dict()
    assert defaults(PatternFeatures, declared) == unlearned
    assert defaults(RuleClassifier, RuleSettings.declared()) == RuleSettings().to_dict()
    assert all(
        {*model.follows, "roles", "focus", "threshold"} <= {*model.parameters} for model in MODELS.values()
    )


def answers(study, **changes):
    result = study.compare(
        methods=["Pat_FS/svm", "Pat_FS/c45", "Item_FS/svm", "Item_All/svm"], **BASE | changes
    )
    return (
        study.explore(**BASE | changes).selected.to_frame().to_csv(),
        result.to_frame().to_csv(),
        result.verdict,
    )


def small_study():
    return Study(*(part[:150] for part in load_sample("austral")), folds=2)


@pytest.fixture(scope="module")
def warm():
    study = small_study()
    return study, answers(study)


@pytest.mark.parametrize("name", CHANGES)
def test_a_warm_study_answers_as_a_cold_one(warm, name):
    study, before = warm
    assert (
        answers(study, **{name: CHANGES[name]}) == answers(small_study(), **{name: CHANGES[name]}) != before
    )

"""One data set and its folds: the single way from settings to results, for pages, commands and notebooks."""

import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np
import pandas as pd

from fpc_core.evaluation.comparing.comparison import Comparison, run_comparison
from fpc_core.evaluation.comparing.methods import find_methods, headline_methods
from fpc_core.evaluation.comparing.tuning import DELTAS, SUPPORTS, Tuning, TuningGrid, run_tuning
from fpc_core.evaluation.design import Design
from fpc_core.evaluation.exploring import permutation_test
from fpc_core.evaluation.exploring.exploration import Exploration, explore
from fpc_core.evaluation.exploring.trace import Trace, trace
from fpc_core.evaluation.folds import Folds
from fpc_core.evaluation.learning_set import LearningSet
from fpc_core.findings.columns import Importance
from fpc_core.findings.procedure import class_findings, class_importance, class_segment
from fpc_core.findings.results import Finding, Findings
from fpc_core.learners.splitting.structure import SplitColumns
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.patterns.starting_settings import usual_settings
from fpc_core.runtime.cache import Cache
from fpc_core.runtime.lazy import cached_property
from fpc_core.runtime.request import Progress
from fpc_core.settings.checks import check_between, check_whole, is_whole
from fpc_core.settings.declaration import Stage
from fpc_core.settings.findings import FindingSettings
from fpc_core.settings.judging import Judging
from fpc_core.settings.learning import Settings, settings_from
from fpc_core.settings.metrics import leading_metric

if TYPE_CHECKING:  # These load scikit-learn, which the first picture does without.
    from fpc_core.evaluation.comparing.rule_study import RuleStudy
    from fpc_core.live.page import LivePage
    from fpc_core.models.rule_classifier import RuleClassifier
    from fpc_core.models.scorecard import ScorecardClassifier

MAX_CV_ROWS = 50_000

Model = TypeVar("Model")


class Study:
    """Ask one data set many questions. Folds, items and mining are worked out once and shared by the answers.

    A method that takes `settings` also takes any field of `Settings` as a keyword. `evaluate`, `compare` and
    `tune` also take `metric` ("accuracy", "auc", "average_precision" or "log_loss"; by default AUC for
    unequal classes, else accuracy) and `focus`, the class of interest, by default the rarest. `progress` is
    called with the steps done, the steps in all, and the result so far or None.

    Parameters
    ----------
    X, y
        A raw table and its class labels.
    folds : int
        Stratified and shuffled, as by `StratifiedKFold`, unless there are `groups` or an `order`.
    random_state : int or None
        The seed of that shuffle. None draws one.
    n_jobs : int, optional
        Folds to run at once, through joblib; -1 is every core.
    max_rows : int or None
        Cross-validate on a sample of at most this many rows, and say so. None takes all.
    groups : str, array or False, optional
        A group's rows stay in one fold, and its column is no feature. By default the groups are found: an ID
        that repeats, copies of a row, and days whose rows share their fate. False shuffles single rows.
    order : str, array or False, optional
        Numbers or dates. Each fold learns from the past and is tested on what follows. By default a date
        column is followed if later rows prove clearly harder than shuffled ones.
    counts : str, array or False, optional
        How many rows each line stands for. By default a table of counts is recognised.
    test : (X, y), optional
        Learn from all rows and test on this table, in place of folds. With None for its y, the classes are
        in its column of the target's name.
    copies_together : bool
        Equal rows stay in one fold, even those that are equal by nature.
    roles : dict, optional
        Columns' roles, as in `prepare`.

    Examples
    --------
    >>> from fpc_core import load_sample
    >>> study = Study(*load_sample("monks-1"))
    >>> study.explore(min_support=0.1).selected.to_frame().loc[0, "pattern"]
    'a5 = 1'
    >>> study.evaluate(min_support=0.1).verdict.outcome
    'help'
    """

    def __init__(
        self,
        X: Any,
        y: Any,
        *,
        folds: int = 10,
        random_state: int | None = 0,
        n_jobs: int | None = None,
        max_rows: int | None = MAX_CV_ROWS,
        groups: Any = None,
        order: Any = None,
        counts: Any = None,
        test: tuple[Any, Any] | None = None,
        copies_together: bool = False,
        roles: Mapping[str, str] | None = None,
    ) -> None:
        seed = secrets.randbits(32) if random_state is None else random_state
        check_whole("folds", folds, 2)
        check_whole("random_state", seed, 0)
        check_between("random_state", seed, 0, 2**32 - 1)
        check_whole("max_rows", max_rows, 2, or_none=True)
        if n_jobs is not None and not (is_whole(n_jobs) and n_jobs):
            raise FPCError(f"n_jobs must be a number of cores, or -1 for all of them; got {n_jobs!r}.")
        self._design = Design.of(
            X, y, test, roles, groups=groups, order=order, counts=counts, copies_together=copies_together
        )
        self._n_folds, self._seed, self._n_jobs, self._max_rows = folds, seed, n_jobs, max_rows

    def __repr__(self) -> str:
        rows, columns = self.whole.n_rows, self.whole.table.shape[1]
        tests = "a test table" if self._design.test else f"{self._n_folds} folds"
        return f"Study({rows:,} rows × {columns:,} columns, {len(self.whole.classes)} classes, {tests})"

    @property
    def split_notes(self) -> tuple[Note, ...]:
        """What was found in the table: IDs, copies and days that stay together, and counts."""
        return self._design.split_notes

    @property
    def split_columns(self) -> SplitColumns:
        """The names of the columns that give the `groups`, `order` and `counts`; None where none does."""
        return self._design.columns

    @property
    def giveaways(self) -> tuple[str, ...]:
        """The columns that all but give the class away, which every verdict names."""
        return self._design.leaks()

    @cached_property
    def starting_settings(self) -> Settings:
        """The settings that apply where none are given."""
        return usual_settings(self.whole.table)

    def judging(self, wanted: Judging | None = None) -> tuple[Judging, str]:
        """`wanted` with its metric filled in, and the reason if that is not plain accuracy."""
        wanted = wanted or Judging()
        metric, reason = leading_metric(wanted.metric, self.whole.class_counts)
        return wanted.replace(metric=metric), reason

    def fit(self, model: Model) -> Model:
        """Fit one of this library's classifiers on all rows, with this study's roles, split and counts."""
        return self.whole.fit(model, self._design.target)

    def explore(self, settings: Settings | None = None, **changes: Any) -> Exploration:
        """Mine and select on all rows."""
        return explore(self.whole, self._settings(settings, changes))

    def evaluate(
        self, settings: Settings | None = None, *, progress: Progress | None = None, **changes: Any
    ) -> Comparison:
        """Selected patterns beside single items and the majority class: the quick part of `compare`."""
        settings, judging = self._settings_and_judging(settings, changes)
        methods = find_methods(headline_methods(settings))
        return run_comparison(self.folds, methods, settings, judging, is_quick=True, progress=progress)

    def compare(
        self,
        settings: Settings | None = None,
        *,
        methods: Iterable[Any] | None = None,
        selection_first: bool = False,
        progress: Progress | None = None,
        **changes: Any,
    ) -> Comparison:
        """See `fpc_core.compare`."""
        settings, judging = self._settings_and_judging(settings, changes)
        found = find_methods(methods)
        return run_comparison(self.folds, found, settings, judging, selection_first, progress=progress)

    def tune(
        self,
        settings: Settings | None = None,
        *,
        supports: Sequence[float] = SUPPORTS,
        deltas: Sequence[int] = DELTAS,
        nested: bool = True,
        progress: Progress | None = None,
        **changes: Any,
    ) -> Tuning:
        """See `fpc_core.tune`."""
        grid = TuningGrid.checked(*self._settings_and_judging(settings, changes), supports, deltas)
        return run_tuning(self.own_folds, grid, self.folds if nested else None, progress)

    def live(
        self,
        settings: Settings | None = None,
        *,
        supports: Sequence[float] | None = None,
        deltas: Sequence[int] | None = None,
        title: str = "",
        public: bool = False,
        progress: Progress | None = None,
        **changes: Any,
    ) -> "LivePage":
        """The Explore view for every stop of both sliders, as a page that needs no server.

        `supports` and `deltas` are the stops; by default those of the dashboard. Unless the table is a sample
        or `public`, the page names no pattern whose counts could single out a few rows.
        """
        from fpc_core.live.page import live_page

        settings, judging = self._settings_and_judging(settings, changes)
        return live_page(self, settings, judging, supports, deltas, title, public, progress)

    def chance(self, settings: Settings | None = None, **changes: Any) -> float:
        """The highest score that any pattern reaches in 20 shuffles of the labels (3 past 100,000 rows)."""
        settings = self._settings(settings, changes)
        key = ("chance", settings.key(Stage.MINING), settings.measure)
        best = self.whole.once(key, lambda: permutation_test.best_by_chance(self.whole, settings))
        return float(best.max())

    def stability(self, settings: Settings | None = None, **changes: Any) -> np.ndarray:
        """For each selected pattern, the share of folds that select one with 80% of the same rows."""
        return permutation_test.stability(self.whole, self.own_folds, self._settings(settings, changes))

    def trace(self, settings: Settings | None = None, **changes: Any) -> Trace:
        """MMRFS on all rows, one pick at a time."""
        settings = self._settings(settings, changes)
        return trace(self.whole.mined(settings), settings)

    def rules(
        self, model: "RuleClassifier | None" = None, *, progress: Progress | None = None
    ) -> "RuleStudy":
        """A rule classifier's rules, and what each of its pruning steps does."""
        from fpc_core.evaluation.comparing.rule_study import study_rules

        return study_rules(self.whole, self.folds, model, progress)

    def scorecard_curve(
        self, model: "ScorecardClassifier | None" = None, *, progress: Progress | None = None
    ) -> pd.DataFrame:
        """A scorecard's cross-validated accuracy for each number of patterns up to its `max_patterns`.

        Its `attrs["notes"]` say what may flatter it.
        """
        from fpc_core.evaluation.comparing.card_curve import card_curve

        return card_curve(self.folds, model, progress)

    def findings(
        self,
        focus: Any = None,
        alpha: float = FindingSettings.alpha,
        max_findings: int = FindingSettings.max_findings,
        *,
        progress: Progress | None = None,
        **steering: Any,
    ) -> Findings:
        """A few distinct groups in which a class is more common, by tests that allow for the search.

        `focus` is by default the rarer of two classes, or each class in turn. `exclude`, `require`, `hold`,
        `min_rows` and `cuts` are as in `fpc_core.find_segments`.
        """
        steering |= {"alpha": alpha, "max_findings": max_findings}
        return class_findings(self._design, focus, progress, **steering)

    def importance(self, focus: Any = None, *, progress: Progress | None = None) -> Importance:
        """Which columns matter on held-out rows, and which stand in for each other."""
        return class_importance(self._design, focus, self._seed, progress)

    def segment(
        self, conditions: str | Iterable[str], focus: Any = None, *, hold: str | Iterable[str] = ()
    ) -> Finding:
        """Your own conditions, with any cut, measured as a finding, within the values of `hold`."""
        return class_segment(self._design, conditions, focus, hold)

    # The rest serves the dashboard, the commands and the other modules of this package.

    @property
    def whole(self) -> LearningSet:
        return self._design.whole

    @property
    def key(self) -> str:
        """Studies with the same key give the same answers."""
        return repr((self.whole.key, self._design.target, self._n_folds, self._seed, self._max_rows))

    def sharing(self, cache: Cache, digest: str) -> Self:
        """Work in a cache that other studies use too, under a digest of this one's X and y."""
        self._design = self._design.sharing(cache, digest)
        return self

    @cached_property
    def folds(self) -> Folds:
        """What the scores come from: the folds, or the one fold of the test table."""
        if (test := self._design.test) is None:
            return self.own_folds
        return self._on_sample(lambda rows: Folds.against(rows, test, self._n_jobs), self._design.test_notes)

    @cached_property
    def own_folds(self) -> Folds:
        return self._on_sample(lambda rows: Folds.of(rows, self._n_folds, self._seed, self._n_jobs))

    def _on_sample(self, fold: Callable[[LearningSet], Folds], cautions: tuple[Note, ...] = ()) -> Folds:
        rows, notes = self._design.judged()
        if self._max_rows is not None and len(rows.labels) > self._max_rows:
            rows = rows.sample(self._max_rows, least=self._n_folds)
            done = "Learned from" if self._design.test else "Cross-validated on"
            text = f"{done} a sample of {rows.n_rows:,} of the {self.whole.n_rows:,} rows."
            notes = (Note("sampled", text), *notes)
        return replace(fold(rows).standing_for(self.whole, (*notes, *cautions)), leaks=self._design.leaks())

    def _settings(self, settings: Settings | None, changes: dict[str, Any]) -> Settings:
        return settings_from(self.starting_settings if settings is None else settings, changes)

    def _settings_and_judging(
        self, settings: Settings | None, changes: dict[str, Any]
    ) -> tuple[Settings, Judging]:
        judging = {name: value for name, value in changes.items() if name in Judging.declared()}
        others = {name: value for name, value in changes.items() if name not in judging}
        return self._settings(settings, others), self.judging(Judging(**judging))[0]

"""The one road from a `Workspace` and its files to a `Study` and to a fitted model."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self, TypeVar

import pandas as pd

from fpc_core.data.dataset import Dataset, prepare
from fpc_core.data.source import Source
from fpc_core.data.table import Table, column_name
from fpc_core.items.inputs import with_roles
from fpc_core.items.kinds.category import Category
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note, find_note
from fpc_core.messages.wording import listing, quote
from fpc_core.models.choice import ModelSettings
from fpc_core.models.registry import MODELS, make_model
from fpc_core.runtime.cache import Cache
from fpc_core.runtime.lazy import cached_property
from fpc_core.settings.judging import Judging
from fpc_core.settings.learning import Settings
from fpc_core.settings.rules import RuleSettings
from fpc_core.settings.table import OFF, SplitSettings
from fpc_core.study.study import Study
from fpc_core.study.workspace import Workspace

if TYPE_CHECKING:
    from fpc_core.models.base import TableClassifier

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class OpenWorkspace:
    """A workspace with its files. Each step is taken when first asked for, and may raise `FPCError`.

    A choice about a column or a class that the table lacks waits unused, or is refused if `insisted` on.
    Studies on the same rows share their work in `cache`.
    """

    wanted: Workspace
    file: Source
    test_file: Source | None = None
    insisted: frozenset[str] = frozenset()
    n_jobs: int | None = None
    cache: Cache | None = None
    _steps: dict[str, tuple[Any, Any]] = field(default_factory=dict)

    def changed(self, wanted: Workspace, **more: Any) -> Self:
        """With other choices or files. Only the steps that those affect are taken again."""
        return replace(self, wanted=wanted, _steps=dict(self._steps), **more)

    @property
    def key(self) -> str:
        """For a request about the table. Settings are arguments of their own."""
        return self.study.key

    @cached_property
    def source(self) -> Source:
        return replace(self.file, options=self.wanted.table.reading or {})

    @cached_property
    def table(self) -> Table:
        return self._step("table", _identity(self.source), self.source.read)

    @cached_property
    def _matched(self) -> tuple[Workspace, list[str]]:
        return self.wanted.for_columns(list(self.table.frame.columns), self.insisted)

    @property
    def workspace(self) -> Workspace:
        """The choices that are in force, in the table's own spelling."""
        return self._matched[0]

    @property
    def absent(self) -> list[str]:
        return self._matched[1]

    @cached_property
    def data(self) -> Dataset:
        own = self.workspace.table
        return self._step(
            "data",
            (_identity(self.source), own.key()),
            lambda: prepare(self.table, own.target, roles=own.roles, target_cuts=own.target_cuts),
        )

    @cached_property
    def split(self) -> SplitSettings:
        return self.workspace.split.replace(test=self.test_file and self.test_file.name)

    @cached_property
    def test_source(self) -> Source | None:
        """A file from the same place is likely to need the same options, but for its format and sheet."""
        alike = {name: own for name, own in self.source.options.items() if name not in ("format", "sheet")}
        return self.test_file and replace(self.test_file, options=self.split.test_reading or alike)

    @cached_property
    def test(self) -> Table | None:
        source = self.test_source
        return self._step("test", _identity(source), source.read) if source else None

    @cached_property
    def study(self) -> Study:
        key = self.data.digest, _identity(self.source), self.split.key(), _identity(self.test_source)
        return self._step("study", key, self._study)

    @cached_property
    def training_study(self) -> Study:
        """Cross-validates on the training rows, whether or not there is a test table."""
        return self.changed(self.wanted, test_file=None).study if self.test_file else self.study

    @property
    def reading_warnings(self) -> tuple[str, ...]:
        """Without `prepare`'s first guess at a give-away, which the study's trial settles."""
        guess = find_note(self.data.warnings, "giveaway")
        return tuple(note for note in self.data.warnings if note is not guess)

    @property
    def warnings(self) -> tuple[str, ...]:
        """For a page or command with no verdict, which would name the same columns."""
        if not (names := self.study.giveaways):
            return self.reading_warnings
        text = (
            f"The target is given away by {listing(names)}. "
            "Ignore any column that is not known before the target is."
        )
        return *self.reading_warnings, Note("giveaway", text, is_warning=True)

    @cached_property
    def settings(self) -> Settings:
        settings = self.workspace.chosen(self.study.starting_settings)
        # The sidebar's target or a role may have made another kind of a column that has cuts.
        others = {self.data.target, *(own.name for own in self.data.columns if own.role != "numeric")}
        return settings.replace(
            cuts={
                name: at for name, at in settings.cuts or () if name not in others or "cuts" in self.insisted
            }
        )

    @cached_property
    def _judged(self) -> tuple[Judging, str]:
        judging = self.workspace.chosen(Judging())
        refused = judging.focus if "focus" in self.insisted else None
        return self.study.judging(judging.replace(focus=self.focus or refused))

    @cached_property
    def focus(self) -> str | None:
        """The chosen class of interest in the table's spelling, matched as scoring matches a category."""
        classes = tuple(self.data.y.unique())
        wanted = pd.Series([self.workspace.chosen(Judging()).focus], dtype=object)
        at = Category("class", classes, len(classes)).read(wanted)[0]
        return classes[at] if at >= 0 else None

    @property
    def judging(self) -> Judging:
        """Its metric is never None."""
        return self._judged[0]

    @property
    def metric_reason(self) -> str:
        """Why, if the metric was left open."""
        return self._judged[1]

    @property
    def is_sample_as_shipped(self) -> bool:
        is_changed = self.workspace.table.roles or self.split.changes()
        return self.file.is_sample and not is_changed and self.data.target == self.table.target

    @cached_property
    def model_name(self) -> str:
        return self.workspace.chosen(ModelSettings()).model

    @cached_property
    def model_arguments(self) -> dict[str, Any]:
        """Those that are chosen for this model alone."""
        own = self.workspace.chosen(ModelSettings()).changes()
        if self.model_name == "rules":
            own |= self.workspace.chosen(RuleSettings()).changes()
        takes = MODELS[self.model_name].parameters
        return {name: list(v) if isinstance(v, tuple) else v for name, v in own.items() if name in takes}

    def model(self, **arguments: Any) -> "TableClassifier":
        """The chosen model, not yet fitted."""
        return make_model(self.model_name, self.settings, self.model_arguments | arguments)

    def fit(self, model: "TableClassifier") -> "TableClassifier":
        return self.study.fit(model)

    def split_columns(self) -> dict[str, str | bool]:
        """For each of groups, order and counts that is chosen: its column, or False."""
        chosen: dict[str, str | bool] = {}
        for argument in ("groups", "order", "counts"):
            if (wanted := getattr(self.split, argument)) is None:
                continue
            is_off = wanted.lower() in OFF and wanted not in self.table.frame
            chosen[argument] = not is_off and column_name(wanted, list(self.table.frame.columns))
            if chosen[argument] == self.data.target:
                raise FPCError(f"The target {quote(wanted)} cannot also give the {argument}.")
        return chosen

    def _study(self) -> Study:
        X, own = self.data.X, self.split
        split: dict[str, Any] = self.split_columns()
        for name in split.values():
            if name is not False and name not in X:  # It was set aside, and comes back as no feature.
                cells = self.table.frame[name].iloc[self.data.rows].array
                X = with_roles(X.assign(**{name: cells}), {name: "ignored"})
        study = Study(
            X,
            self.data.y,
            folds=own.folds,
            random_state=own.seed,
            copies_together=own.copies_together,
            n_jobs=self.n_jobs,
            test=(self.test, None) if self.test else None,
            **split,
        )
        return study if self.cache is None else study.sharing(self.cache, self.data.digest)

    def _step(self, name: str, key: Any, take: Callable[[], T]) -> T:
        if name not in self._steps or self._steps[name][0] != key:
            is_shared = self.cache is not None and self.file.is_sample and name in ("table", "data")
            self._steps[name] = key, self.cache.get((name, key), take) if self.cache and is_shared else take()
        return self._steps[name][1]


def _identity(source: Source | None) -> Any:
    return source and (source.name, source.content, repr(source.options))

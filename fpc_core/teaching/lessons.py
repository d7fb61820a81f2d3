"""The numbers behind each lesson."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fpc_core.data.samples import load_sample
from fpc_core.data.teaching import TENURE_TRAINING_ROWS
from fpc_core.evaluation.comparing.comparison import Comparison
from fpc_core.evaluation.folds import Fold, LearningSet
from fpc_core.learners.feature_sets import learn
from fpc_core.learners.svm.fitting import Cost, fit_svm
from fpc_core.learners.training import Rows
from fpc_core.messages.errors import FPCError
from fpc_core.patterns.bitsets import overlaps
from fpc_core.patterns.bounds import information_gain_bound, suggest_min_support
from fpc_core.patterns.measures import entropy, information_gain
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.settings.declaration import Stage
from fpc_core.settings.learning import Settings
from fpc_core.study.study import Study

PAPER = Settings.preset("paper")
XOR_SETTINGS = PAPER.replace(max_length=2, C=1.0)
SHORT_SETTINGS = PAPER.replace(max_length=3, per_class=False)
LEAK_SETTINGS = Settings(C=0.1)
SUPPORTS = (0.5, 0.3, 0.2, 0.1, 0.05, 0.02)


def tenure(more_than: int, or_professor: bool) -> pd.DataFrame:
    """The twelve rows and a newcomer, with what the rule says of each."""
    X, y = load_sample("tenure")
    rows = X.assign(tenured=y, part=np.where(X.index < TENURE_TRAINING_ROWS, "training", "test"))
    rows.loc[len(rows)] = {"rank": "professor", "years": 4, "part": "new"}
    rows["says"] = np.where(
        (rows["years"] > more_than) | (or_professor & (rows["rank"] == "professor")), "yes", "no"
    )
    return rows.assign(right=rows["says"] == rows["tenured"])


def xor(study: Study) -> tuple[dict[int, float], float, float]:
    """The best gain at each length, then the accuracy with patterns and with single items."""
    found = study.whole.mined(XOR_SETTINGS)
    gains = {
        int(length): float(found.gain[found.length == length].max()) for length in np.unique(found.length)
    }
    patterns, items, _ = study.evaluate(XOR_SETTINGS).to_frame()["accuracy"]
    return gains, patterns, items


@dataclass(frozen=True)
class Split:
    """A pattern against two classes: the rows matched and unmatched, by class."""

    matched_yes: int
    matched_no: int
    unmatched_yes: int
    unmatched_no: int

    def __post_init__(self) -> None:
        if not self.sizes.all():
            raise FPCError("Each class needs at least one row.")

    @classmethod
    def of_shares(cls, support: float, prior: float, confidence: float) -> "Split":
        """The nearest table that can exist: a pattern cannot match more rows of a class than there are."""
        n_rows = 1000
        matched, yes = round(support * n_rows), round(prior * n_rows)
        both = min(max(round(confidence * matched), matched + yes - n_rows), yes)
        return cls(both, matched - both, yes - both, n_rows - matched - yes + both)

    @property
    def name(self) -> str:
        """Of the sample with these rows."""
        return "table-" + "-".join(map(str, vars(self).values()))

    @property
    def sizes(self) -> np.ndarray:
        return np.array([self.matched_yes + self.unmatched_yes, self.matched_no + self.unmatched_no])

    @property
    def matched(self) -> int:
        return self.matched_yes + self.matched_no

    @property
    def support(self) -> float:
        return self.matched / int(self.sizes.sum())

    @property
    def entropies(self) -> tuple[float, float, float]:
        """Of all rows, the matched and the unmatched."""
        inside = np.array([self.matched_yes, self.matched_no])
        return entropy(self.sizes), entropy(inside), entropy(self.sizes - inside)

    @property
    def gain(self) -> float:
        return float(information_gain(np.array([[self.matched_yes, self.matched_no]]), self.sizes)[0])

    @property
    def bound(self) -> float:
        return information_gain_bound(self.matched, self.sizes)

    def gain_by_confidence(self) -> tuple[np.ndarray, np.ndarray]:
        """Every confidence that this support allows, and its gain."""
        yes = np.arange(max(0, self.matched - self.sizes[1]), min(self.matched, self.sizes[0]) + 1)
        return yes / max(self.matched, 1), information_gain(
            np.column_stack([yes, self.matched - yes]), self.sizes
        )


@dataclass(frozen=True, eq=False)
class Saving:
    """Mining at the support that a gain suggests, against mining with no threshold."""

    rows: int
    listed: int
    everything: int
    worth_keeping: int
    lost: int


def every_pattern(study: Study) -> Patterns:
    return study.whole.mined(SHORT_SETTINGS.replace(min_support=1))


def saving(study: Study, min_gain: float) -> Saving:
    rows, everything = suggest_min_support(min_gain, study.whole.class_counts), every_pattern(study)
    listed = study.whole.training(SHORT_SETTINGS).mine(SHORT_SETTINGS.replace(min_support=rows))
    wanted, found = (int((patterns.gain >= min_gain).sum()) for patterns in (everything, listed))
    return Saving(rows, len(listed), len(everything), wanted, wanted - found)


@dataclass(frozen=True, eq=False)
class Shortlist:
    """A few patterns; `coverage` is the share of rows that one of their own class matches."""

    patterns: Patterns
    overlap: np.ndarray
    coverage: float
    accuracy: float

    @property
    def mean_overlap(self) -> float:
        return float(self.overlap[np.triu_indices(len(self.overlap), 1)].mean())


def top_against_mmrfs(study: Study, size: int) -> list[Shortlist]:
    """The accuracy is an SVM's on those patterns alone, chosen again inside each fold."""
    folds, lists = study.folds, []
    accuracies = np.mean(
        [folds.accuracy(at, found) for at, found in enumerate(folds.run(_few_predict, [(size,)]))], axis=0
    )
    for patterns, accuracy in zip(_few(study.whole, size), accuracies, strict=True):
        table = patterns.table
        covers = table.cover(patterns.itemsets)
        covered = (table.unpack(covers) & (patterns.label[:, None] == table.labels)).any(axis=0)
        lists.append(Shortlist(patterns, overlaps(covers, covers), float(covered.mean()), float(accuracy)))
    return lists


def _few(rows: LearningSet, size: int) -> tuple[Patterns, Patterns]:
    mined, selected = rows.mined(PAPER), rows.selected(PAPER)
    order = rows.once(("by gain", PAPER.key(Stage.MINING)), mined.order)
    return mined.take(order[:size]), selected.take(selected.order()[:size])


def _few_predict(fold: Fold, size: int) -> np.ndarray:
    weights, rows = np.ones(len(fold.train.classes)), fold.test_rows(PAPER)
    models = [
        fit_svm(few.table, few.itemsets, Cost(1, relative=False), weights) for few in _few(fold.train, size)
    ]
    return np.array([model.probabilities(rows).argmax(axis=1) for model in models])


def overfitting(study: Study, support: float) -> pd.DataFrame:
    """The patterns, and the training and test accuracy, of Pat_All and Pat_FS at one min support."""
    return study.whole.once(("overfitting", support), lambda: _overfitting(study, support))


def _overfitting(study: Study, support: float) -> pd.DataFrame:
    folds, names, records = study.folds, ("Pat_All", "Pat_FS"), []
    variants = [(PAPER.replace(min_support=support), name) for name in names]
    for done, (size, fitted, predicted) in enumerate(folds.run(_fit_and_predict, variants)):
        name, fold = divmod(done, len(folds))
        records.append((names[name], size, fitted, folds.accuracy(fold, predicted)))
    frame = pd.DataFrame(records, columns=["features", "patterns", "training", "test"])
    return frame.groupby("features").mean()


def both_ways(study: Study, settings: Settings) -> Comparison:
    return study.compare(settings, methods=["Pat_FS/svm", "majority"], selection_first=True)


def _fit_and_predict(fold: Fold, settings: Settings, name: str) -> tuple[int, float, np.ndarray]:
    train, training = fold.train, fold.train.training(settings)
    patterns = train.mined(settings) if name == "Pat_All" else train.selected(settings)
    model = learn(training, name, settings, training.with_items(patterns), np.ones(len(train.classes)))
    seen = train.once(("own rows", settings.key(Stage.ITEMS)), lambda: Rows(training.vocabulary, train.frame))
    fitted = float((model.probabilities(seen).argmax(axis=1) == train.labels).mean())
    return len(patterns), fitted, model.probabilities(fold.test_rows(settings)).argmax(axis=1)

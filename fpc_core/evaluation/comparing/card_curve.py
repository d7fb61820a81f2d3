"""What each further line adds to a scorecard's accuracy."""

import numpy as np
import pandas as pd

from fpc_core.evaluation.folds import Fold, Folds
from fpc_core.evaluation.judging.cautions import own_cuts
from fpc_core.evaluation.judging.scores import OutOfFold
from fpc_core.evaluation.judging.statistics import standard_error
from fpc_core.learners.examples import Examples
from fpc_core.models.scorecard import ScorecardClassifier
from fpc_core.runtime.request import Progress


def card_curve(folds: Folds, model: ScorecardClassifier | None, progress: Progress | None) -> pd.DataFrame:
    model, by_fold = model or ScorecardClassifier(), []
    for predicted in folds.run(_predict_by_size, [(model,)]):
        by_fold.append(predicted)
        if progress:
            progress(len(by_fold), len(folds), None)
    measures = [
        OutOfFold(folds.tested, predicted, None).measure("accuracy") for predicted in np.hstack(by_fold)
    ]
    curve = pd.DataFrame(
        [(size, found.value, standard_error(found.by_block)) for size, found in enumerate(measures)],
        columns=["patterns", "accuracy", "std_error"],
    )
    curve.attrs["notes"] = (*folds.notes, *own_cuts(model.cuts))
    return curve


def _predict_by_size(fold: Fold, model: ScorecardClassifier) -> np.ndarray:
    train = fold.train
    examples = Examples(train.frame, train.classes, train.labels, train.split, train.weights)
    return model.predict_by_size(examples, fold.test_frame)

"""CBA, CMAR and CPAR, fitted inside ten folds, beside the published figures."""

import pandas as pd

from benchmarks import datasets
from benchmarks.report import arguments, print_table
from fpc_core import RuleClassifier, Study
from fpc_core.evaluation.published import published_table

NAMES = ("cba", "cmar", "cpar")


def main() -> None:
    folder, theirs = arguments(__doc__).parse_args().folder, published_table()[["cba", "cmar"]].dropna()
    ours = {}
    for name in datasets.available(folder, list(theirs.index)):
        study, models = Study(*datasets.load(folder, name)), [RuleClassifier.preset(own) for own in NAMES]
        ours[name] = [study.rules(model).steps[model.voting].iloc[-1] for model in models]
    table = pd.DataFrame(ours, NAMES).T.join(theirs.add_prefix("published "))
    table.loc["mean"] = table.mean()
    print_table("Accuracy (%)", 100 * table.rename(columns=str.upper).rename_axis("data"), ".1f")


if __name__ == "__main__":
    main()

"""The paper's Tables 1 and 2, inside the folds and with selection first, and its scalability tables."""

from pathlib import Path

import pandas as pd
from sklearn.model_selection import train_test_split
from tqdm import tqdm

from benchmarks import datasets
from benchmarks.report import arguments, fastest, print_machine, print_table
from fpc_core import ItemEncoder, PatternClassifier, Settings, compare, mine_patterns, select_patterns
from fpc_core.evaluation.published import published_table

TABLES = {
    "Table 1, SVM": ["Item_All/svm", "Item_FS/svm", "Item_RBF/svm", "Pat_All/svm", "Pat_FS/svm"],
    "Table 2, C4.5": ["Item_All/c45", "Item_FS/c45", "Pat_All/c45", "Pat_FS/c45"],
}
# Min support in rows of the whole table. Those for chess are the paper's.
SUPPORTS = {
    "chess": (3000, 2800, 2500, 2200, 2000),
    "waveform": (400, 200, 150, 100, 80),
    "letter": (3000, 2000, 1000, 500, 250),
}


def accuracy_tables(folder: Path | None) -> None:
    methods, by_set = [name for names in TABLES.values() for name in names], {}
    for name in tqdm(datasets.available(folder, datasets.PAPER)):
        X, y = datasets.load(folder, name)
        plain = {"groups": False, "counts": False, "metric": "accuracy", "n_jobs": -1}
        result = compare(
            X, y, settings=Settings.preset("paper"), methods=methods, selection_first=True, **plain
        )
        by_set[name] = result.to_frame().set_index("method")["accuracy"]
        if cut := [note.split(",")[0] for note in result.notes if "Incomplete" in note]:
            print(f"{name}: a budget cut the search in {', '.join(cut)}.")
    ours = pd.DataFrame(by_set).T
    for title, names in TABLES.items():
        ways = [
            published_table().loc[ours.index, names],
            ours[names],
            ours.reindex(columns=[f"{name}/optimistic" for name in names]).set_axis(names, axis=1),
        ]
        texts = [
            (100 * pd.concat([way, way.mean().to_frame("**mean**").T])).map("{:.1f}".format) for way in ways
        ]
        cells = texts[0] + " / **" + texts[1] + "** / " + texts[2].replace("nan", "–")
        cells.columns = [name.split("/")[0] for name in names]
        print_table(f"{title}: published / **inside the folds** / selection first", cells.rename_axis("data"))


def scalability(X: pd.DataFrame, y: pd.Series, rows: int) -> dict[str, float]:
    """Closed patterns of any length. Counts and time are on all rows, accuracy on a 25% hold-out."""
    search = {"per_class": False, "kind": "closed", "max_length": None, "max_patterns": 1_000_000}
    items = ItemEncoder(binning="mdl", one_sided=False).fit_transform(X, y)
    mining, found = fastest(lambda: mine_patterns(items, y, rows, **search), 3)
    selecting, selected = fastest(lambda: select_patterns(found, delta=3), 3)
    assert found.complete
    known, unknown, labels, truths = train_test_split(X, y, test_size=0.25, stratify=y, random_state=0)
    models = {
        title: PatternClassifier.preset("paper", min_support=rows / len(y), classifier=name, **search)
        for title, name in (("SVM, %", "svm"), ("C4.5, %", "c45"))
    }
    accuracies = {title: 100 * m.fit(known, labels).score(unknown, truths) for title, m in models.items()}
    return {"patterns": len(found), "selected": len(selected), "seconds": mining + selecting} | accuracies


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=["tables", "scalability"])
    options = parser.parse_args()
    print_machine()
    if options.only != "scalability":
        accuracy_tables(options.folder)
    for name in datasets.available(options.folder, list(SUPPORTS) * (options.only != "tables")):
        X, y = datasets.load(options.folder, name)
        table = pd.DataFrame({f"{rows:,}": scalability(X, y, rows) for rows in SUPPORTS[name]}).T
        formats = dict(zip(table, (",.0f", ",.0f", ".3f", ".1f", ".1f"), strict=True))
        print_table(name, table.rename_axis("min support, rows"), formats)


if __name__ == "__main__":
    main()

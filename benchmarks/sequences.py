"""Sequences: accuracy beside simple peers, mining beside `prefixspan` and Seq2Pat, and a large table."""

import resource
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.svm import LinearSVC

from benchmarks.report import arguments, print_machine, print_table
from fpc_core import PatternClassifier, load_sample, prepare, read_table
from fpc_core.data.sequences.steps import ARROW, THEN, Sequences
from fpc_core.items.sequences.search import search

PROTEINS = "protein-secondary-structure"


def ordered_visits(n_rows: int, length: int, n_pages: int = 30) -> tuple[pd.DataFrame, np.ndarray]:
    """Every visit has one cart and one price, and only their order tells the class."""
    rng = np.random.default_rng(0)
    names = np.array([*(f"page {at}" for at in range(n_pages)), "cart", "price"], object)
    steps = rng.integers(0, n_pages, (n_rows, length), np.int16)
    cart = rng.integers(0, length, n_rows)
    price = (cart + rng.integers(1, length, n_rows)) % length
    steps[np.arange(n_rows), cart], steps[np.arange(n_rows), price] = n_pages, n_pages + 1
    return pd.DataFrame({"path": [THEN.join(names[row]) for row in steps]}), np.where(
        cart < price, "left", "bought"
    )


def planted_motif(n_rows: int, letters: str, length: int, motif: str) -> tuple[pd.DataFrame, np.ndarray]:
    """Half the chains have the motif at any place, with one of its letters drawn afresh."""
    rng = np.random.default_rng(0)
    chains, y = rng.choice(list(letters), (n_rows, length)), np.arange(n_rows) % 2
    for chain in chains[1::2]:
        start = rng.integers(length - len(motif))
        chain[start : start + len(motif)] = list(motif)
        chain[start + rng.integers(len(motif))] = rng.choice(list(letters))
    return pd.DataFrame({"chain": map("".join, chains)}), y


def markov_visits(n_rows: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Three classes whose chances of going from each page to each other differ a little."""
    rng = np.random.default_rng(0)
    moves = (0.6 * rng.dirichlet(np.ones(20), 20) + 0.4 * rng.dirichlet(np.ones(20), (3, 20))).cumsum(axis=2)
    paths, y = [], np.arange(n_rows) % 3
    for label in y:
        path = [0]
        for draw in rng.random(rng.integers(10, 60)):
            path.append(int(np.searchsorted(moves[label, path[-1]], draw)))
        paths.append(THEN.join(f"p{page}" for page in path))
    return pd.DataFrame({"path": paths}), y


def markov_dna(n_rows: int, length: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Two classes of long chains, in which a letter's chances after the three before it differ a little."""
    rng, y = np.random.default_rng(0), np.arange(n_rows) % 2
    moves, state, letters = rng.dirichlet(np.full(4, 200), (2, 64)).cumsum(axis=2), np.zeros(n_rows, int), []
    for _ in range(length):
        letters.append((rng.random((n_rows, 1)) > moves[y, state, :3]).sum(axis=1))
        state = (4 * state + letters[-1]) % 64
    return pd.DataFrame({"dna": map("".join, np.array(list("ACGT"))[np.transpose(letters)])}), y


def tables(folder: Path | None) -> Iterator[tuple[str, pd.DataFrame, Any, Any]]:
    """With the parts to test on, or None for ten folds."""
    yield "promoters", *load_sample("promoters"), None
    for name in ("splice", "skating", "context"):
        for path in folder.rglob(f"{name}.data") if folder else ():
            yield name, (data := prepare(read_table(path))).X, data.y, None
    for path in folder.rglob(f"{PROTEINS}.train") if folder else ():
        train, test = (prepare(read_table(path.with_suffix(part))) for part in (".train", ".test"))
        X, y = pd.concat([train.X, test.X]), pd.concat([train.y, test.y])
        X.attrs = train.X.attrs
        yield "protein structure", X, y, [np.split(np.arange(len(y)), [len(train.y)])]
    halves = [np.split(np.arange(2000), 2)]
    yield "made up: the order of two steps", *ordered_visits(2000, 30), halves
    yield "made up: a motif in DNA", *planted_motif(2000, "ACGT", 100, "TGACGTCATC"), halves
    yield "made up: a motif in proteins", *planted_motif(2000, "ACDEFGHIKLMNPQRSTVWY", 200, "HEYGH"), halves
    yield "made up: Markov chains", *markov_visits(2000), halves
    yield "made up: the composition of long DNA", *markov_dna(2000, 1000), halves


def peers(cells: pd.Series) -> dict[str, Any]:
    are_steps = cells.str.contains(THEN).any()
    words = {"tokenizer": lambda cell: cell.split(THEN), "token_pattern": None, "ngram_range": (1, 3)}
    runs = (
        TfidfVectorizer(**words)
        if are_steps
        else TfidfVectorizer(analyzer="char", ngram_range=(3, 6) if len(set("".join(cells))) < 10 else (1, 3))
    )
    found = {"SVM on TF-IDF of runs": make_pipeline(runs, LinearSVC())}
    if not are_steps:
        letters = FunctionTransformer(lambda cells: [list(cell) for cell in cells])
        found["logistic on places"] = make_pipeline(
            letters, OneHotEncoder(handle_unknown="ignore"), LogisticRegression(max_iter=1000)
        )
    return found


def accuracy(folder: Path | None) -> None:
    results = {}
    for name, X, y, parts in tables(folder):
        y, cells = np.asarray(y), X.iloc[:, -1]
        parts = parts or list(StratifiedKFold(10, shuffle=True, random_state=0).split(X, y))
        models = {"patterns": (PatternClassifier(), X)} | {
            own: (peer, cells) for own, peer in peers(cells).items()
        }
        results[name] = {
            own: 100 * np.mean([model.fit(rows.iloc[a], y[a]).score(rows.iloc[b], y[b]) for a, b in parts])
            for own, (model, rows) in models.items()
        }
    print_table("Accuracy, %", pd.DataFrame(results).T, ".1f")


def cpu_seconds(work: Callable[[], Any]) -> tuple[float, Any]:
    """With that of child processes, as Seq2Pat mines in one."""

    def now() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start, result = now(), work()
    return now() - start, result


def our_orders(cells: pd.Series, need: int, longest: int) -> int:
    """From the cells' text, which the peers are spared."""
    labels = np.zeros(len(cells), np.int64)
    found = search(
        Sequences.read(cells, ARROW), labels, labels + 1, np.array([need]), is_order=True, max_length=longest
    )
    return int((found.keys[:, 1] >= 0).sum())  # Seq2Pat lists no single steps.


def prefixspan_orders(rows: list[list[str]], need: int) -> list[Any]:
    from prefixspan import PrefixSpan

    return [steps for _, steps in PrefixSpan(rows).frequent(need) if len(steps) > 1]


def seq2pat_orders(rows: list[list[str]], need: int) -> list[Any]:
    from sequential.seq2pat import Seq2Pat

    return Seq2Pat(rows, max_span=None, n_jobs=1).get_patterns(need)


def mining() -> None:
    promoters = load_sample("promoters")[0]["dna"].map(lambda dna: THEN.join(dna[:25]))
    cases = {
        "promoters, first 25 letters, at 50%": (promoters, 0.5),
        "2,000 Markov chains, at 30%": (markov_visits(2000)[0]["path"], 0.3),
        "10,000 visits of 30 steps, at 10%": (ordered_visits(10_000, 30)[0]["path"], 0.1),
    }
    our_orders(promoters, 106, 2)
    results = {}
    for name, (cells, support) in cases.items():
        rows, need = cells.str.split(THEN).tolist(), round(support * len(cells))
        seconds, n_found = cpu_seconds(partial(our_orders, cells, need, max(map(len, rows))))
        results[name] = {"patterns": n_found, "our seconds": seconds}
        for peer, mine in (("prefixspan", prefixspan_orders), ("Seq2Pat", seq2pat_orders)):
            own, found = cpu_seconds(partial(mine, rows, need))
            if len(found) != n_found:
                raise AssertionError(f"{peer} finds {len(found):,} patterns in {name}, and we {n_found:,}.")
            results[name][f"{peer}, times as long"] = own / seconds
    print_table(
        "Every frequent order",
        pd.DataFrame(results).T,
        dict.fromkeys(results[name], ",.1f") | {"patterns": ",.0f", "our seconds": ".3f"},
    )


def scale() -> None:
    PatternClassifier().fit(*ordered_visits(500, 10))
    results = {}
    for n_rows in (25_000, 50_000, 100_000):
        X, y = ordered_visits(n_rows + 1000, 100)
        seconds, model = cpu_seconds(partial(PatternClassifier().fit, X[:n_rows], y[:n_rows]))
        results[f"{n_rows:,}"] = {
            "CPU seconds": seconds,
            "peak GB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20,
            "accuracy, %": 100 * model.score(X[n_rows:], y[n_rows:]),
        }
    print_table("Fitting sequences of 100 steps", pd.DataFrame(results).T, ".1f")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=["scale", "mining", "accuracy"])
    options = parser.parse_args()
    print_machine()
    for name, part in (("scale", scale), ("mining", mining), ("accuracy", partial(accuracy, options.folder))):
        if options.only in (None, name):
            part()


if __name__ == "__main__":
    main()

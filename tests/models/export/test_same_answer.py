"""On messy tables a query gives what `predict_table` gives, or names the cell that it could not read."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from fpc_core import (
    C45Classifier,
    FPCError,
    ItemEncoder,
    PatternClassifier,
    PatternEnsembleClassifier,
    RuleClassifier,
    ScorecardClassifier,
    predict_table,
    to_sql,
)
from fpc_core.models.export.dialects import LINE_BREAK, sql_for
from fpc_core.models.export.readers import reader_for
from fpc_core.models.export.where import where_clause
from tests.models.export.engines import TABLE
from tests.models.export.messy import (
    CATEGORIES,
    DATES,
    LISTS,
    MEASURES,
    MONTHS,
    NUMBERS,
    TEXTS,
    damaged,
    table,
)

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
STYLES = [*NUMBERS, *MEASURES, *DATES, *MONTHS, *CATEGORIES, *LISTS, *TEXTS]
MODELS = [
    ScorecardClassifier(max_patterns=6),
    PatternClassifier(C=0.1, max_length=2),
    PatternClassifier(classifier="c45", max_length=2),
    C45Classifier(),
    RuleClassifier(max_length=2, min_support=0.1),
    RuleClassifier(max_length=2, min_support=0.2, voting="majority"),
    RuleClassifier.preset("cmar").set_params(max_length=2, min_support=0.1),
    RuleClassifier.preset("cpar"),
    PatternEnsembleClassifier(),
]


@cache
def fitted(seed):
    rng, model = np.random.default_rng(seed), MODELS[seed % len(MODELS)]
    styles = (
        *rng.choice(list(NUMBERS), 2, replace=False),
        rng.choice(list(DATES)),
        [*CATEGORIES, *LISTS][seed % 6],
    )
    text, data = table(
        tuple(map(str, styles)), seed, 60 if isinstance(model, PatternEnsembleClassifier) else 150
    )
    model.fit(data.X, data.y)
    odd = text.mask(rng.random(text.shape) < 0.2, text.apply(damaged, args=(0, len(text))))
    typed = data.X.apply(lambda own: own.dt.tz_localize(None) if own.dtype.kind == "M" else own)
    typed = typed.astype({name: "str" for name in typed if name in CATEGORIES | LISTS})
    tables = pd.concat([text, odd], ignore_index=True), typed
    return model, len(text), [(rows, predict_table(model, rows, top=1)) for rows in tables]


def agreeing(scored, expected):
    titles = expected.filter(like="probability[").columns
    is_close = np.isclose(scored[titles].to_numpy(float), expected[titles], rtol=0, atol=1e-12).all(axis=1)
    return is_close & (scored["prediction"].to_numpy() == expected["prediction"].to_numpy())


@pytest.mark.parametrize("seed", range(len(MODELS)))
def test_each_model_on_a_messy_table_as_text_and_typed(seed, engine):
    """The training rows get the same answers. After them come damaged rows, which may be named instead."""
    model, n_rows, tables = fitted(seed)
    query = to_sql(model, TABLE, engine.dialect)
    for rows, expected in tables:
        scored = engine.run(query, rows)
        is_named, is_damaged = (scored["unseen"] != "").to_numpy(), np.arange(len(rows)) >= n_rows
        is_same = agreeing(scored, expected) & (is_named == (expected["unseen"] != ""))
        assert rows[~is_same & ~(is_named & is_damaged)].to_dict("records") == []
        assert not is_damaged.any() or 0 < is_named[is_damaged].mean() < 0.8


@cache
def items_of(style):
    text, data = table((style,), 0)
    vocabulary = ItemEncoder(binning="frequency", n_bins=4).fit(data.X, data.y).vocabulary_
    return text, [
        (own, group) for own, group in zip(vocabulary.features, vocabulary.groups, strict=True) if group
    ]


@cache
def cells_of(style):
    written = items_of(style)[0][style]
    return pd.concat([written, damaged(written, 1, 400)], ignore_index=True)


@pytest.mark.parametrize("style", STYLES)
def test_a_cell_is_read_as_python_reads_it_or_is_doubted(style, engine):
    (text, groups), say, outputs = items_of(style), sql_for(engine.dialect, "given"), {}
    cells = cells_of(style)
    if style in TEXTS and engine.dialect == "sqlite":
        with pytest.raises(FPCError, match=f"“{style}” is a text column, which SQLite cannot"):
            reader_for(groups[0][0], say)
        return
    readers = [reader_for(feature, say) for feature, _ in groups]
    for at, (reader, (feature, items)) in enumerate(zip(readers, groups, strict=True)):
        tests = [
            say.first_of([(reader.passes(item), str(2**place))], "0") for place, item in enumerate(items[:30])
        ]
        outputs[f"value_{at}"] = reader.value if feature.is_numeric else say.sum_of(tests)
        outputs[f"unread_{at}"] = say.first_of([(reader.unread, "1")], "0")
        outputs[f"doubt_{at}"] = say.first_of([(say.any_of(reader.doubts), "1")], "0")
    found = engine.run(say.scored(say.name(TABLE), outputs).replace(LINE_BREAK, "\n"), cells.to_frame(style))
    for at, (feature, items) in enumerate(groups):
        values, doubts = feature.read(cells), feature.doubts(cells)
        if not feature.is_numeric:
            values = sum(2**place * feature.passes(item, values) for place, item in enumerate(items[:30]))
        is_same = np.isclose(found[f"value_{at}"].to_numpy(float), values.clip(-9e307, 9e307), 1e-14, 0, True)
        unread, doubted = (found[f"{name}_{at}"].to_numpy(bool) for name in ("unread", "doubt"))
        assert cells[(~is_same & ~unread) | (doubts & ~doubted)].tolist() == []
        assert cells[doubted & ~doubts & (cells.index < len(text))].tolist() == []


@pytest.mark.parametrize("style", ["plain", "dollars", "comma", "european", "city", "tier", "json"])
def test_a_where_clause_picks_the_same_rows_of_the_file_as_text(style, engine):
    text, groups = items_of(style)
    feature, items = groups[-1]
    for item in (items[0], items[-1]):
        query = f"SELECT id FROM {engine.table} {where_clause([(feature, item)], engine.dialect)}"
        picked = engine.run(query, text.assign(id=range(len(text))))["id"].tolist()
        assert picked == np.flatnonzero(feature.passes(item, feature.read(text[style]))).tolist() != []


def test_a_where_clause_stops_at_a_cell_that_it_cannot_read(engine):
    [(feature, items)] = items_of("dollars")[1]
    query = f"SELECT * FROM {engine.table} {where_clause([(feature, items[0])], engine.dialect)}"
    with pytest.raises(Exception, match=r"cannot read exactly: dollars = \$１２"):
        engine.run(query, pd.DataFrame({"dollars": ["$12", "$１２"]}))


def test_the_result_can_be_filtered(engine):
    """An engine that copied each step into the filter would not finish."""
    model, n_rows, [(rows, expected), _] = fitted(3)
    query = f"SELECT * FROM ({to_sql(model, TABLE, engine.dialect)}) AS scored WHERE prediction = 'high'"
    assert len(engine.run(query, rows[:n_rows])) == (expected["prediction"][:n_rows] == "high").sum() > 0


def test_a_spreadsheets_day_counts_are_dates(engine):
    days = np.r_[36526:51000:97, 36584:36587, 45290:45293, 45350:45353]
    rows = pd.DataFrame({"signup": days})
    dates = pd.to_datetime(days, unit="D", origin="1899-12-30")
    model = PatternClassifier(C=1, max_length=1).fit(
        rows, np.where(dates.month + dates.day_of_week > 9, "a", "b")
    )
    for given in (rows, rows.astype(str), rows.astype(float).astype(str)):
        scored = engine.run(to_sql(model, TABLE, engine.dialect), given)
        assert agreeing(scored, predict_table(model, rows, top=1)).all() and (scored["unseen"] == "").all()

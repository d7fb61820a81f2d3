"""The text and list kinds, from their items to a saved model."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from fpc_core import (
    FPCError,
    ItemEncoder,
    PatternClassifier,
    Study,
    load_model,
    load_sample,
    predict_table,
    prepare,
    read_table,
    save_model,
    to_sql,
)
from fpc_core.items.inputs import with_roles
from fpc_core.items.kinds import text as text_kind
from fpc_core.items.recipe import Recipe
from fpc_core.items.vocabulary import learn_vocabulary
from fpc_core.learners import strong_terms
from fpc_core.messages.notes import find_note
from fpc_core.models.registry import MODELS, make_model
from fpc_core.settings.learning import Settings

ROLES = {"comment": "text", "channels": "list"}


def encoded(cells, role, new=None):
    """Each row's terms."""
    encoder = ItemEncoder(binning="width", roles={"c": role}).fit(pd.DataFrame({"c": cells}))
    found = encoder.transform(pd.DataFrame({"c": cells if new is None else new}))
    return [
        {name.removeprefix("c has ").strip('"') for name in found.columns[row]} for row in found.to_numpy()
    ]


@pytest.fixture(scope="module")
def tickets():
    """A customer leaves who asks for a refund and has phoned."""
    rng = np.random.default_rng(0)
    words = ["refund", "late", "thanks", "order", "parcel", "please", "the", "my"]
    comments = [" ".join(rng.choice(words, 5)).capitalize() + "." for _ in range(160)]
    channels = [
        list(map(str, rng.choice(["email", "phone", "live chat", "post"], rng.integers(1, 4), False)))
        for _ in comments
    ]
    left = [
        "refund" in text.lower() and "phone" in used for text, used in zip(comments, channels, strict=True)
    ]
    return pd.DataFrame({"comment": comments, "channels": channels}), np.where(left, "left", "stayed")


def test_items_are_scikit_learns_words_and_phrases():
    texts = load_sample("sms")[0]["message"].head(300).str.replace(r"[^A-Za-z0-9 .,!]", " ", regex=True)
    counter = CountVectorizer(ngram_range=(1, 2), token_pattern=r"\w+", min_df=2)
    expected = counter.inverse_transform(counter.fit_transform(texts))
    assert encoded(texts, "text") == [set(terms) for terms in expected]


@pytest.mark.parametrize(
    ("trained", "typed", "terms"),
    [
        ("I don't care", "DON’T!", {"don't"}),
        ("not happy", "Not  happy.", {"not", "happy", "not happy"}),
        ("café", "CAFE\u0301", {"café"}),
        ("плохой сервис", "Плохой", {"плохой"}),
        ("पैसे वापस", "पैसे", {"पैसे"}),
        ("我要退款", "请退款", {"退", "款", "退款"}),
    ],
)
def test_negations_accents_and_alphabets(trained, typed, terms):
    assert encoded([trained] * 2, "text", [typed]) == [terms]


def test_the_vocabulary_keeps_the_commonest(monkeypatch):
    monkeypatch.setattr(text_kind, "MAX_TERMS", 2)
    monkeypatch.setattr(text_kind, "MAX_PHRASES", 1)
    assert encoded(["a b c", "a b c", "a b", None], "text") == [{"a", "b", "a b"}] * 3 + [{"c is missing"}]


@pytest.mark.parametrize(
    "cell",
    [
        "email; live chat",
        " Live  Chat ,email,",
        "live chat|email|email",
        ["email", "live chat"],
        np.array(["live chat", "email"]),
        {"email", "live chat"},
        "['email', 'live chat']",
        "['email' 'live chat']",
        '["email","live chat"]',
        '{email,"live chat"}',
    ],
)
def test_a_list_reads_the_same_however_it_is_written(cell):
    assert encoded(["email;live chat", "post"], "list", [cell, "post"]) == [{"email", "live chat"}, {"post"}]
    found = encoded([cell, "email", "live chat", "live chat"], "list")
    assert found == [{"email", "live chat"}, {"email"}, {"live chat"}, {"live chat"}]


def test_a_value_may_hold_a_separator():
    assert encoded(["Yes, often; never", "Yes, often"], "list") == [{"Yes, often", "never"}, {"Yes, often"}]
    assert encoded(["web (video, chat), post"], "list") == [{"web (video, chat)", "post"}]
    assert encoded([["a;b", "c"], []], "list") == [{"a;b", "c"}, {"c is missing"}]


@pytest.mark.filterwarnings("ignore:.*rows that the model was trained on")
@pytest.mark.parametrize("name", MODELS)
def test_every_model_scores_alike_from_any_file_and_after_saving(tickets, name, tmp_path):
    X, y = tickets
    model = make_model(name, Settings(), {}).set_params(roles=ROLES).fit(X, y)
    assert model.score(X, y) == 1
    save_model(model, tmp_path / "model.json")
    loaded, expected = load_model(tmp_path / "model.json"), model.predict_proba(X)
    joined = X.assign(channels=X["channels"].map(lambda used: " | ".join(reversed(used))))
    workbook = io.BytesIO()
    joined.to_excel(workbook, index=False)
    for data in (X.to_csv(index=False).encode(), X.to_parquet(), workbook.getvalue()):
        scored = predict_table(loaded, read_table(data))
        np.testing.assert_allclose(scored["probability[left]"], expected[:, 0], atol=1e-4)
    np.testing.assert_allclose(loaded.predict_proba(X[7:8]), expected[7:8])
    assert scored["reasons"][y == "left"].str.contains('[«"][^»"]*refund', case=False).all()
    with pytest.raises(FPCError, match=r"“comment” is a text|“channels” is a list"):
        to_sql(model)


def test_unknown_values_are_flagged_but_new_words_are_not(tickets):
    model = PatternClassifier(roles=ROLES).fit(*tickets)
    new = pd.DataFrame(
        {"comment": ["a swift refund", "hola", "late"], "channels": ["post", "post", "post; fax"]}
    )
    unseen = predict_table(model, new)["unseen"].fillna("")
    assert unseen[0] == "" and "comment" in unseen[1] and "channels" in unseen[2]


def test_patterns_mix_words_with_other_columns(tickets):
    best = Study(*tickets, roles=ROLES).explore().selected.to_frame()["pattern"][0]
    assert set(best.split(" and ")) == {'comment has "refund"', 'channels has "phone"'}


def test_the_roles_need_no_asking(tickets):
    X, y = tickets
    data = prepare(read_table(X.assign(churn=y).to_parquet()))
    assert [column.role for column in data.columns] == ["text", "list"]
    assert "“comment” (free text" in find_note(data.notes, "roles")
    assert PatternClassifier().fit(data.X, data.y).score(X, y) == 1
    assert PatternClassifier().fit(X, y).score(X, y) == 1


def test_whole_weights_give_the_items_of_repeated_rows(tickets):
    rng, (X, y) = np.random.default_rng(0), tickets
    X = X.assign(size=rng.normal(size=len(X)), shop=rng.integers(0, 90, len(X)).astype(str) + "x")
    X, weights = with_roles(X, {"shop": "category"}), rng.choice([0, 1, 1, 7], len(X))
    rows, labels = np.repeat(np.arange(len(X)), weights), pd.factorize(np.asarray(y))[0]
    recipe = Recipe(binning="mdl+frequency")
    weighted = learn_vocabulary(X, labels, recipe, weights.astype(float))
    assert weighted == learn_vocabulary(X.take(rows), labels[rows], recipe)
    assert weighted != learn_vocabulary(X, labels, recipe)


def test_matched_words_are_marked(tickets):
    comment = ItemEncoder(binning="width", roles=ROLES).fit(tickets[0]).vocabulary_.features[0]
    asked = [comment.item("has", term) for term in ("refund", "my refund", "refund please")]
    marked = comment.word_values(pd.Series(["<b>My REFUND, please</b> or refunds", None]), asked)
    assert marked.tolist() == ["comment: <b>«My REFUND, please»</b> or refunds", "comment is missing"]


def test_random_words_score_at_chance_and_give_no_finding(monkeypatch):
    monkeypatch.setattr(strong_terms, "STRONGEST_TERMS", 50)
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {"comment": [" ".join(f"w{at}" for at in rng.integers(400, size=20)) for _ in range(400)]}
    )
    y = rng.choice(["a", "b"], len(X))
    study = Study(X, y, roles={"comment": "text"}, folds=5)
    verdict = study.evaluate().verdict
    assert 0.42 < verdict.patterns < 0.58 and 0.42 < verdict.items < 0.58
    assert not study.findings().to_frame()["confirmed"].any()
    # The strongest words are chosen without the inner folds' labels too, or noise would look certain.
    model = PatternClassifier(roles={"comment": "text"}).fit(X[:300], y[:300])
    assert np.abs(model.predict_proba(X[300:]) - 0.5).mean() < 0.1


def held(cells, role):
    """For each cell, the terms that it has."""
    X = pd.DataFrame({"c": cells * 2})
    items = ItemEncoder(binning="width", roles={"c": role}).fit_transform(X)
    return [{name[7:-1] for name in items.columns[row]} for row in items.to_numpy()[: len(cells)]]


@pytest.mark.parametrize(
    "pair",
    ["👍 👎", "HER2+ HER2-", ":) :(", "C++ C#", "🇫🇷 🇩🇪", "↑ ↓", "+1 -1", "(+) (-)", "✓ ✗", "$ €", ":-D ;)"],
)
def test_symbols_that_carry_the_meaning_are_items(pair):
    good, bad = pair.split()
    first, second = held([f"it is {good}, I say", f"it is {bad}, I say"], "text")
    assert good.lower() in first - second and bad.lower() in second - first


def test_punctuation_and_skin_tones_make_no_items():
    assert held(["e-mail: http://x.org/a (now)"], "text")[0] == held(["e mail http x org a now"], "text")[0]
    assert held(["👍🏽", "👍", "❤️", "❤"], "text") == [{"👍"}, {"👍"}, {"❤"}, {"❤"}]


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ("iptal", "İptal"),
        ("kırmızı", "KIRMIZI"),
        ("großartig", "GROSSARTIG"),
        ("جميل", "جمـــيل"),
        ("καλός", "ΚΑΛΟΣ"),
    ],
)
def test_letter_case_outside_english(usual, other):
    for role in ("text", "list"):
        assert held([usual, usual, other], role) == [{usual}] * 3
    assert all(f"ok {usual}" in terms for terms in held([f"ok {usual}"] * 2 + [f"OK {other}"], "text"))
    assert set(read_table(f"c,n\n{usual},1\n{usual},2\n{other},3\n".encode()).frame["c"]) == {usual}


@pytest.mark.parametrize("mark", ["\n", "\r\n", "，", "、", "؛ ", " • "])
def test_list_separators_are_known_unasked(mark):
    lists = [["mail", "live chat"], ["live chat"], ["post", "mail"], ["live chat", "post", "mail"]] * 3
    frame = pd.DataFrame({"c": [mark.join(values) for values in lists], "y": list("ab") * 6})
    for X in (frame[["c"]], prepare(read_table(frame.to_csv(index=False).encode())).X):
        items = ItemEncoder().fit_transform(X, frame["y"])
        assert [{name[7:-1] for name in items.columns[row]} for row in items.to_numpy()] == list(
            map(set, lists)
        )

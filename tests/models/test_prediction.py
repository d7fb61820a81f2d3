import pandas as pd
import pytest

from fpc_core import (
    FPCError,
    PatternClassifier,
    RuleClassifier,
    load_sample,
    predict_table,
    prepare,
    read_table,
)
from fpc_core.models.prediction import read_rows


@pytest.fixture(scope="module")
def labor():
    X, y = load_sample("labor")
    return X, PatternClassifier().fit(X, y)


def test_columns_match_by_name(labor):
    X, model = labor
    shuffled = X.iloc[::-1, ::-1].rename(columns=str.upper).assign(extra=1)
    scored = predict_table(model, shuffled)
    assert scored["prediction"].tolist() == model.predict(X)[::-1].tolist()
    assert scored.iloc[:, : shuffled.shape[1]].equals(shuffled)


def test_a_missing_column_is_refused_by_name(labor):
    X, model = labor
    with pytest.raises(FPCError, match=f"lacks: '{X.columns[2]}'"):
        predict_table(model, X.drop(columns=X.columns[2]))


def test_a_rule_is_its_own_reason():
    colours = pd.DataFrame({"colour": ["red"] * 10 + ["blue"] * 10})
    model = RuleClassifier().fit(colours, ["yes"] * 9 + ["no"] * 9 + ["yes"] * 2)
    assert predict_table(model, colours[:1]).loc[0, ["prediction", "reasons"]].tolist() == [
        "yes",
        "colour = red (9 of 10 rows)",
    ]


def test_an_earlier_prediction_column_is_kept(labor):
    X, model = labor
    scored = predict_table(model, X.assign(prediction="mine"))
    assert set(scored["prediction"]) == {"mine"}
    assert scored["new prediction"].tolist() == model.predict(X).tolist()


def fitted_on(text, target=None, **options):
    data = prepare(read_table(text.encode(), **options), target)
    return RuleClassifier().fit(data.X, data.y)


def test_a_file_keeps_its_cells_and_has_its_oddities_named():
    model = fitted_on(
        "size,pet,class\n" + "".join(f"{at}.5,{'cat' if at % 2 else 'dog'},{at > 9}\n" for at in range(20))
    )
    scored = predict_table(model, read_rows(model, b"Pet;SIZE\nCAT;15,5\nnewt;02,50\ndog;huge\ndog;\n"))
    assert scored["SIZE"].tolist()[:3] == ["15,5", "02,50", "huge"]
    assert scored["prediction"].tolist()[:2] == ["True", "False"]
    assert scored["unseen"].tolist() == ["", "", "size = huge", ""]  # The model does not use pet.


def test_the_training_file_settles_which_number_is_the_day():
    model = fitted_on(
        "when,class\n" + "".join(f"{d}/01/2024,winter\n{d}/07/2024,summer\n" for d in range(13, 27))
    )
    scored = predict_table(model, read_rows(model, b"when\n01/07/2024\n07/01/2024\n"))
    assert scored["prediction"].tolist() == ["summer", "winter"]


def test_baskets_need_not_hold_every_item():
    model = fitted_on("tea,milk\nbeer,crisps,nuts\nmilk,tea,cake\nbeer\n" * 3, "milk", format="baskets")
    assert predict_table(model, read_rows(model, b"tea,jam\nbeer\n"))["prediction"].tolist() == [
        "present",
        "absent",
    ]

"""A value means the same in the scored row as it did in the training file."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from fpc_core import (
    C45Classifier,
    FPCError,
    PatternClassifier,
    PatternEnsembleClassifier,
    RuleClassifier,
    ScorecardClassifier,
    load_model,
    predict_table,
    prepare,
    read_table,
)
from fpc_core.models.model_file import model_json
from fpc_core.models.prediction import read_rows

pytestmark = pytest.mark.filterwarnings("ignore:.*(trained on|drifted|training never saw)")
MODELS = [PatternClassifier, C45Classifier, RuleClassifier, ScorecardClassifier, PatternEnsembleClassifier]


def saved(model):
    return load_model(model_json(model).encode())


def trained(content, model=C45Classifier, roles=None, **options):
    data = prepare(read_table(content, **options), "class", roles=roles)
    return saved(model().fit(data.X, data.y))


def scored(model, content, **options):
    return predict_table(model, read_rows(model, content, **options))


def predictions(model, content, **options):
    return scored(model, content, **options)["prediction"].tolist()


def csv(cells, classes=None, name="x", encoding="utf-8", sep=","):
    frame = pd.DataFrame({"row": "r", name: cells} | ({} if classes is None else {"class": classes}))
    return frame.to_csv(index=False, sep=sep).encode(encoding)


def workbook(cells, classes, number_format="General", sheets=("Rows",)):
    book = openpyxl.Workbook()
    book.active.title = sheets[0]
    for name in sheets[1:]:
        book.active.append(["note", "by"])
        book.active.append(["nothing here", "nobody"])
        book.active = book.create_sheet(name)
    book.active.append(["row", "x", "class"])
    for row in zip(cells, classes, strict=True):
        book.active.append(["r", *row])
        book.active.cell(book.active.max_row, 2).number_format = number_format
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_percentages_mean_the_same_in_a_workbook_and_in_csv():
    rates = list(range(2, 22, 2)) * 4
    classes = ["high" if rate > 10 else "low" for rate in rates]
    files = workbook([rate / 100 for rate in rates], classes, "0%"), csv([f"{r}%" for r in rates], classes)
    for training in files:
        assert [predictions(trained(training), file) for file in files] == [classes] * 2
    fractions = csv([rate / 100 for rate in rates], classes)
    assert [predictions(trained(fractions), file) for file in files] == [classes] * 2
    model = trained(files[1])
    for found in (scored(model, fractions), predict_table(model, pd.read_excel(io.BytesIO(files[0])))):
        assert found["prediction"].tolist() == classes and (found["unseen"] != "").all()


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (["10%", "20%"], {"roles": {"x": "category"}}),
        (["1,5", "2,5"], {"roles": {"x": "category"}}),
        (["1.1", "1.10"], {"roles": {"x": "category"}}),
        (["AA", "Aa", "aa"], {"merge_spellings": False}),
        (["12345678901234567", "12345678901234568"], {}),
        (["NA", "EU"], {}),
    ],
)
def test_distinct_codes_stay_distinct(values, options):
    classes = ["p", "q", "r"][: len(values)] * 8
    file = csv(values * 8, classes)
    assert predictions(trained(file, **options), file) == classes


def test_classes_that_are_one_number_stay_distinct():
    file = csv(["a", "b"] * 8, ["1.1", "1.10"] * 8)
    found = scored(trained(file), file)
    assert found["prediction"].tolist() == ["1.1", "1.10"] * 8 and found.attrs["metrics"]["accuracy"] == 1


@pytest.mark.parametrize("training", [[True, False], [1, 0], ["True", "False"], ["yes", "no"], [1.0, 0.0]])
def test_on_and_off_in_any_spelling(training):
    model = saved(RuleClassifier().fit(pd.DataFrame({"x": training * 8}), ["on", "off"] * 8))
    for spelling in ([True, False], [1, 0], ["TRUE", "false"], ["1", "0"], ["Y", "N"], [1.0, 0.0]):
        found = predict_table(model, pd.DataFrame({"x": spelling}))
        assert (found["prediction"].tolist(), found["unseen"].tolist()) == (["on", "off"], ["", ""])
    assert predict_table(model, pd.DataFrame({"x": ["oui"]}))["unseen"].tolist() == ["x = oui"]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("seen", "new"), [([0, 1, 2, 3], 4), ([0, 2], 3)])
def test_a_count_never_seen(model, seen, new):
    late = pd.DataFrame({"late": seen * 10})
    fitted = saved(model().fit(late, np.where(late["late"] >= 2, "bad", "ok")))
    with pytest.warns(UserWarning, match="outside the training range.*late"):
        assert fitted.predict(pd.DataFrame({"late": [new]})).tolist() == ["bad"]


def test_a_number_far_outside_the_range_is_flagged():
    model = trained(csv(np.arange(20, 60) + 0.5, ["young"] * 20 + ["old"] * 20))
    assert scored(model, csv([18, 63, 400, -99, "old"]))["unseen"].tolist() == [
        *["", ""],
        *["x = 400", "x = -99", "x = old"],
    ]


@pytest.mark.parametrize("model", MODELS)
def test_infinity_is_above_every_number(model):
    ratio, classes = [np.inf] * 10 + list(np.linspace(0.1, 3, 30).round(2)), ["bad"] * 10 + ["ok"] * 30
    file = csv(ratio, classes)
    fitted = trained(file, model)
    assert predictions(fitted, file) == fitted.predict(pd.DataFrame({"x": ratio})).tolist() == classes


@pytest.mark.parametrize(("before", "now"), [("my col", "my_col"), ("MonthlyCharges", "monthly_charges")])
def test_names_spelled_two_ways(before, now):
    model = trained(csv(["a", "b"] * 8, ["p", "q"] * 8, name=before))
    assert predictions(model, csv(["b", "a"], name=now)) == ["q", "p"]


def test_rows_out_of_step_are_paired_by_position_with_a_warning():
    X, y = pd.DataFrame({"x": list("aaaabbbb")}), pd.Series(list("ppppqqqq"))
    with pytest.warns(UserWarning, match="same index in different orders"):
        assert C45Classifier().fit(X, y[::-1]).predict(X[:1]).tolist() == ["q"]


def test_a_file_in_another_encoding_is_read_in_its_own():
    model = trained(csv(["Sète", "Århus"] * 8, ["p", "q"] * 8, encoding="cp1252"))
    for town, encoding in (("Москва", "cp1251"), ("Αθήνα", "cp1253"), ("Sète", "cp1252"), ("Sète", "utf-8")):
        assert read_rows(model, csv([town], encoding=encoding)).original["x"].tolist() == [town]


def test_an_encoding_that_was_given_is_remembered():
    towns, classes = ["Łódź", "Šibenik", "Győr"], ["p", "q", "r"]
    model = trained(csv(towns * 8, classes * 8, encoding="iso8859-2"), encoding="iso8859-2")
    for encoding in ("iso8859-2", "utf-8", "utf-8-sig", "utf-16"):
        assert [predictions(model, csv([town], encoding=encoding))[0] for town in towns] == classes


@pytest.mark.parametrize(("layout", "expected"), [("{}/{}/2024", "winter"), ("{1}/{0}/2024", "summer")])
def test_a_date_is_read_in_the_models_order_whatever_stands_beside_it(layout, expected):
    dates = [layout.format(day, month) for day in range(13, 27) for month in (1, 8)]
    model = trained(csv(dates, ["winter", "summer"] * 14))
    assert model.predict(pd.DataFrame({"x": ["08/01/2024"]})).tolist() == [expected]
    for neighbour in ("25/01/2024", "01/25/2024"):
        assert predictions(model, csv(["08/01/2024", neighbour])) == [expected, "winter"]
    assert predictions(model, csv(["08/01/2024"]), day_first=expected == "summer") != [expected]


def test_a_date_that_could_be_two_is_flagged_if_training_showed_no_order():
    model = trained(csv([f"2024-0{m}-{d}" for d in range(13, 27) for m in (1, 8)], ["winter", "summer"] * 14))
    assert scored(model, csv(["08/01/2024", "2024-08-01"]))["unseen"].tolist() == ["x = 08/01/2024", ""]


def test_a_thousands_mark_is_not_taken_from_the_neighbours():
    model = trained(csv([f"{n:,}" for n in range(100, 4100, 100)], ["low"] * 10 + ["high"] * 30))
    assert predictions(model, csv(["3,200"])) == predictions(model, csv(["3,200", "0,5"]))[:1] == ["high"]


def test_what_a_format_declares_is_not_read_again():
    model = trained(csv([f"{n},{n}25" for n in range(1, 10)] * 4, (["low"] * 4 + ["high"] * 5) * 4, sep=";"))
    assert predictions(model, workbook([1.125, 8.875], ["", ""])) == ["low", "high"]
    arff = "@relation r\n@attribute x date yy-MM-dd\n@attribute class {p,q}\n@data\n"
    arff += "".join(f"2{year}-01-0{day},{'pq'[year]}\n" for day in range(1, 10) for year in (0, 1))
    assert predictions(trained(arff.encode()), arff.encode()) == ["p", "q"] * 9


def test_the_users_spellings_of_missing_are_the_models():
    cells, classes = ["-999", "5", "7", "9"] * 8, ["gap", "p", "p", "p"] * 8
    model = trained(csv(cells, classes), RuleClassifier, missing=["-999"])
    assert predictions(model, csv(["-999", "-999.0", "", "5"])) == ["gap", "gap", "gap", "p"]
    assert model.predict(pd.DataFrame({"x": [-999, 5]})).tolist() == ["gap", "p"]
    assert predictions(model, csv(["-999", "8", "5"]), missing=["8"]) == ["gap", "gap", "p"]
    words = trained(csv(["void", "N/A", "a"] * 8, ["gap", "p", "q"] * 8), RuleClassifier, missing=["void"])
    assert predictions(words, csv(["VOID", "", "N/A", "a"])) == ["gap", "gap", "p", "q"]


def test_only_the_columns_in_use_are_needed():
    X = pd.DataFrame({"x": list("ab") * 8, "noise": list("ccdd") * 4})
    model = C45Classifier().fit(X, list("pq") * 8)
    assert model.predict(X[["x"]][:2]).tolist() == predictions(model, b"x\na\nb\n") == ["p", "q"]
    with pytest.raises(FPCError, match="lacks: 'x'"):
        model.predict(X[["noise"]])


def test_the_sheet_is_the_one_asked_for_or_the_one_with_the_columns():
    model = trained(csv(["a", "b"] * 8, ["p", "q"] * 8))
    book = workbook(["b"], ["q"], sheets=("Notes", "Rows"))
    assert predictions(model, book) == predictions(model, book, sheet="Rows") == ["q"]
    with pytest.raises(FPCError, match="lacks: 'x'"):
        scored(model, book, sheet="Notes")


def test_every_line_is_scored_or_named():
    model = trained(csv(np.arange(40) + 0.5, ["p"] * 20 + ["q"] * 20))
    table = read_rows(model, b"Export of May\nname,x\nann,1\n\nbo,30\ncy,\ndi,4\nname,x\nTotal,35\n")
    assert predict_table(model, table)["name"].tolist() == ["ann", "bo", "cy", "di"]
    skipped = " ".join(note for note in table.notes if note.startswith("Skipped"))
    assert all(f"row {line}" in skipped for line in (1, 4, 8, 9))


def test_a_file_with_no_names_is_scored_as_it_was_learned():
    file = "".join(f"{word},{side}\n" for word, side in [("red", "p"), ("blue", "q")] * 8).encode()
    data = prepare(read_table(file, header=False))
    model = C45Classifier().fit(data.X, data.y)
    assert predictions(model, b"blue,q\nred,p\n") == ["q", "p"]
    assert predictions(model, b"column_1\nblue\n") == ["q"]


def test_an_item_that_was_set_aside_is_not_new():
    model = trained(b"bag,tea,class\nbag,beer\n" * 8, format="baskets")
    assert scored(model, b"bag,tea\nbag,jam\n")["unseen"].tolist() == ["", "jam = True"]


def test_lines_are_gathered_into_baskets_again():
    lines = "".join(f"{n},{'tea' if n % 2 else 'beer'},{n % 2}\n{n},cake,{n % 2}\n" for n in range(20))
    model = trained(f"order,product,class\n{lines}".encode(), basket="order", item="product")
    assert predictions(model, b"order,product\n7,tea\n7,jam\n9,beer\n") == ["1", "0"]
    assert predictions(model, b"order,product\n7,tea\n") == ["1"]
    assert scored(model, b"order,product\n7,tea\n7,jam\n9,beer\n")["unseen"].tolist() == ["jam = True", ""]


def test_text_in_a_workbook_has_the_models_marks_and_a_stored_number_has_none():
    amounts = [f"{n:,}".replace(",", ".") for n in range(100, 4100, 100)]
    classes = ["low"] * 20 + ["high"] * 20
    book = workbook(amounts, classes)
    model = trained(book, decimal=",")
    assert predictions(model, book) == classes
    for cells in (["2.566"], [2.566], ["2.566", 2.566], ["2.566", 2.566, "0,5"]):
        expected = ["high" if cell == "2.566" else "low" for cell in cells]
        assert predictions(model, workbook(cells, [""] * len(cells))) == expected


WEIGHTS, SIZES = [f"{n + 0.4} kg" for n in range(40)], ["light"] * 20 + ["heavy"] * 20


def test_numbers_that_share_a_unit_word_are_numbers_and_another_unit_is_named():
    frame = pd.DataFrame({"x": WEIGHTS})
    for model in (trained(csv(WEIGHTS, SIZES)), saved(C45Classifier().fit(frame, SIZES))):
        found = scored(model, csv(["3 kg", "35.25 kg", "35", "35 lb"]))
        assert found["prediction"].tolist()[:3] == ["light", "heavy", "heavy"]
        assert found["unseen"].tolist() == ["", "", "", "x = 35 lb"]
    bare = trained(csv([cell[:-3] for cell in WEIGHTS], SIZES))
    assert scored(bare, csv(WEIGHTS))["unseen"].ne("").all()


def test_a_few_numbers_with_a_unit_word_need_the_role_and_mixed_units_are_refused():
    file = csv(["1 month", "12 months"] * 4, ["p", "q"] * 4)
    assert read_table(file).frame["x"].dtype == "category"
    assert prepare(read_table(file), "class", roles={"x": "numeric"}).X["x"].tolist() == [1, 12] * 4
    assert read_table(file, types={"x": "number"}).frame["x"].tolist() == [1, 12] * 4
    with pytest.raises(FPCError, match="holds no numbers"):
        trained(csv([*WEIGHTS[1:], "3 lb"], SIZES), roles={"x": "numeric"})

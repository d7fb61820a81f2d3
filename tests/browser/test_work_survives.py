"""A wrong file, a wrong click, another page, a reload and a lost connection each leave the work as it was."""

import io
import json

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from fpc_core import load_model
from fpc_core.cli import main as fpc
from tests.browser.driver import act, choose, download, enter, go_to, open_tab, settle, unfold, upload

PNG = b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(256))


def shop(seed=0, rows=60):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "fee": rng.uniform(10, 90, rows).round(1),
            "town": rng.choice(["Köln", "Nîmes"], rows),
            "branch": np.arange(rows) % 12,
            "mark": rng.uniform(0, 20, rows).round(1),
        }
    )
    return frame.assign(churn=np.where(frame["fee"] > 50, "yes", "no"))


def csv(frame):
    return frame.to_csv(index=False).encode()


def box(page, label):
    return page.get_by_role("combobox", name=label, exact=True)


def with_choices(visit):
    """A table with a role, cuts, a split target and groups of the visitor's own."""
    page = visit("/data?data=iris")
    upload(page.get_by_test_id("stSidebar"), "shop.csv", csv(shop()))
    choose(page, "Target", "mark")
    enter(page, "Split at", "7")
    enter(page, "Cuts", "30, 60")
    choose(page, "Column", "town")
    choose(page, "Role", "ignored")
    choose(unfold(page, "Test by group"), "Groups", "branch")
    return choose(page, "Column", "fee")


def has_the_choices(page):
    expect(box(page, "Data")).to_have_value("shop.csv")
    expect(box(page, "Target")).to_have_value("mark")
    expect(page.get_by_role("textbox", name="Split at")).to_have_value("7")
    expect(page.get_by_role("textbox", name="Cuts (yours)")).to_have_value("30, 60")
    expect(page.get_by_role("row", name="town")).to_contain_text("ignored")
    expect(box(unfold(page, "Test by group"), "Groups")).to_have_value("branch")


def test_a_table_keeps_its_choices(visit, tmp_path, capsys):
    page = with_choices(visit)
    sidebar = page.get_by_test_id("stSidebar")
    one_class = csv(shop().assign(churn="no"))
    for name, content in {
        "cat.png": PNG,
        "empty.csv": b"",
        "shop.csv": one_class[:29],
        "one.csv": one_class,
    }.items():
        upload(sidebar, name, content)
        expect(sidebar.get_by_role("alert")).to_contain_text(f"{name} was not opened.")
        has_the_choices(page)

    has_the_choices(choose(choose(page, "Data", "iris"), "Data", "shop.csv"))
    has_the_choices(choose(choose(page, "Target", "churn"), "Target", "mark"))
    has_the_choices(choose(unfold(page, "Change how the file is read"), "Encoding", "cp1252"))
    enter(page, "Cuts", "thirty")
    expect(page.get_by_role("alert").filter(has_text="not a list of numbers")).to_be_in_viewport()

    # As after a closed laptop: nothing is left of the tab's session but the address and the cookie.
    context, address = page.context, page.url
    page.close()
    page = open_tab(context, address)
    has_the_choices(page)
    expect(visit("/" + address.split("/", 3)[3]).get_by_text("needs a file (shop.csv)")).to_be_visible()

    saved = download(unfold(page, "Save or apply"), "Workspace")
    assert json.loads(saved)["version"] == 1 and "Nîmes" not in saved.decode() and len(saved) < 1500
    upload(page.get_by_test_id("stSidebar"), "next.csv", csv(shop(1)))
    expect(box(page, "Target")).to_have_value("churn")
    upload(unfold(page, "Save or apply").get_by_test_id("stMain"), "w.json", saved, "Apply a workspace")
    expect(page.get_by_role("textbox", name="Split at")).to_have_value("7")
    from_page = download(go_to(page, "Predict"), "Model file")

    (tmp_path / "w.json").write_bytes(saved)
    (tmp_path / "next.csv").write_bytes(csv(shop(1)))
    paths = [str(tmp_path / name) for name in ("next.csv", "w.json", "m.json")]
    assert fpc(["fit", paths[0], "--workspace", paths[1], "-o", paths[2], "--no-score"]) == 0
    assert load_model(paths[2]).to_frame().equals(load_model(from_page).to_frame())
    assert load_model(from_page).classes_.tolist() == ["mark < 7", "mark ≥ 7"]


def test_a_reload_brings_back_the_sheet_and_a_split_never_blocks_the_next_file(visit):
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        shop().drop(columns="mark").to_excel(writer, sheet_name="May", index=False)
        shop(rows=40).to_excel(writer, sheet_name="June", index=False)
    page = visit("/data?data=iris")
    upload(page.get_by_test_id("stSidebar"), "months.xlsx", book.getvalue())
    choose(choose(page, "Sheet", "June"), "Target", "mark")
    page.reload()
    expect(settle(page).get_by_role("heading", name="40 rows and 5 columns")).to_be_visible()
    expect(page.get_by_role("textbox", name="Split at")).not_to_have_value("")

    elsewhere = visit("/" + page.url.split("/", 3)[3])
    upload(elsewhere.get_by_test_id("stSidebar"), "other.csv", csv(shop().drop(columns="mark")))
    expect(box(elsewhere, "Target")).to_have_value("churn")
    assert "target_cuts" not in elsewhere.url


def test_predict_keeps_the_model_the_scored_file_and_the_typed_row(visit):
    page = visit("/predict?data=titanic&model=tree")
    model, area = download(page, "Model file"), page.get_by_test_id("stMain")
    upload(
        choose(page, "Model", "A saved model file").get_by_test_id("stMain"), "m.json", model, "Model file"
    )
    upload(area, "new.csv", b"status,age,sex\nfirst,adult,female\ncrew,adult,male\n", "Rows to score")
    scored = download(page, "Predictions for 2 rows")
    assert pd.read_csv(io.BytesIO(scored))["prediction"].tolist() == ["survived", "died"]

    upload(area, "torn.json", model[:200], "Model file")
    expect(area.get_by_role("alert")).to_contain_text("torn.json was not opened.")
    upload(area, "other.csv", b"a,b\n1,2\n", "Rows to score")
    expect(area.get_by_role("alert").filter(has_text="other.csv was not scored.")).to_contain_text("sex")
    assert download(page, "Predictions for 2 rows") == scored

    settle(act(page, page.get_by_role("tab", name="Type a row").click))
    choose(choose(page, "status", "second"), "sex", "female")
    go_to(go_to(page, "Data"), "Predict").reload()
    expect(box(settle(page), "status")).to_have_value("second")
    expect(page.get_by_text("Prediction: survived")).to_be_visible()
    settle(act(page, page.get_by_role("tab", name="Score a file").click))
    assert download(page, "Predictions for 2 rows") == scored

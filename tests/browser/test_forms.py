"""What is on screen is what is used, by a hand that presses no Enter and waits for nothing."""

import io
import json
import re

import pandas as pd
from playwright.sync_api import expect

from fpc_core import load_model
from fpc_core.evaluation.comparing.methods import METHODS
from tests.browser.driver import act, download, go_to, pixel, settle, unfold, upload


def type_in(page, label, typed):
    page.get_by_role("textbox", name=label).fill(typed)
    return page


def test_cuts_that_are_typed_reach_the_button_and_the_workspace_file(visit):
    page = unfold(visit("/data?data=tenure"), "Save or apply")
    type_in(page, "Cuts", "12, 24").get_by_role("button", name="Use these").dblclick()
    expect(settle(page).get_by_role("textbox", name="Cuts (yours)")).to_have_value("12, 24")
    saved = json.loads(download(type_in(page, "Cuts", "6, 30"), "Workspace"))
    assert list(saved["settings"]["cuts"].values()) == [[6, 30]]

    downloads = []
    page.on("download", lambda file: downloads.append(file))
    type_in(page, "Cuts", "thirty").get_by_role("button", name="Workspace").click()
    expect(settle(page).get_by_role("alert").filter(has_text="thirty")).to_be_visible()
    download(page, "Workspace")
    assert len(downloads) == 1


def test_a_download_is_made_with_what_was_just_typed(visit):
    page = unfold(visit("/predict?data=titanic&model=tree&folds=2"), "Predict the likeliest class")
    upload(page.get_by_test_id("stMain"), "new.csv", b"status,age,sex\nfirst,adult,male\n", "Rows to score")
    assert load_model(download(type_in(page, "Threshold", "0.9"), "Model file")).threshold == 0.9
    scored = pd.read_csv(io.BytesIO(download(type_in(page, "Threshold", "0.1"), "Predictions")))
    assert scored["prediction"].tolist() == ["survived"]
    page.get_by_role("button", name="Export").click()
    assert b"passengers" in download(type_in(page, "Table to score", "passengers"), "SQL")


def test_two_costs_and_a_tap_on_another_page(visit):
    page = visit(f"/compare?data=table-30-10-20-40&folds=2&without={','.join(METHODS)}", phone=True)
    page.get_by_role("tab", name="Threshold").tap()
    page.get_by_label("Cost of a miss").fill("9")
    page.get_by_label("Cost of a false alarm").fill("1")
    page.locator(".st-key-pages").get_by_role("link", name="Predict").tap()
    expect(page).to_have_url(re.compile("/predict.*miss_cost=9.*alarm_cost=1"))
    expect(page.get_by_text("from 0.1").first).to_be_visible()


def test_a_double_click_applies_a_cell(visit):
    page = visit("/tune?data=table-3-1-2-4")
    page.mouse.dblclick(*pixel(page, "accuracy-map", 4, 1))
    expect(page).to_have_url(re.compile("min_support=0.2&delta=2"))


def test_back_returns_to_the_lesson_before(visit):
    page = visit("/learn?data=table-3-1-2-4")
    lessons = page.locator(".st-key-page_body").get_by_test_id("stButtonGroup").first.get_by_role("radio")
    for at in (1, 2):
        settle(act(page, lessons.nth(at).click))
    go_to(go_to(page, "Data"), "Learn")
    expect(lessons.nth(2)).to_be_checked()
    for _ in range(3):
        settle(act(page, page.go_back))
    expect(lessons.nth(1)).to_be_checked()
    page.go_back()
    expect(lessons.first).to_be_checked()
    page.go_forward()
    expect(lessons.nth(1)).to_be_checked()


def test_a_button_to_another_page_is_one_step_and_back_leaves_the_address_alone(visit):
    others = ",".join(name for name in METHODS if name != "tree")
    page = visit(f"/compare?data=table-30-10-20-40&folds=2&method=tree&without={others}")
    settle(act(page, page.get_by_role("tab", name="Errors").click))
    before, n_steps = page.url, page.evaluate("history.length")
    settle(act(page, page.get_by_role("button", name="Where does it go wrong?").click))
    expect(page).to_have_url(re.compile("/findings.*about=method"))
    after = page.url
    assert page.evaluate("history.length") == n_steps + 1
    # A wrong address can be put right by the next run, so every write counts.
    page.evaluate("""() => {
        window.written = [];
        history.pushState = history.replaceState = (state, title, address) => written.push(address);
    }""")
    for step, address in [(page.go_back, before), (page.go_forward, after)] * 2:
        assert settle(act(page, step)).url == address and page.evaluate("written") == []
        shown = page.locator(".st-key-pages").get_by_role("link", name="Data").get_attribute("href")
        assert ("about=" in shown) == (address == after)

"""The view itself, in the offline file and with no network."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from fpc_core import Study, load_sample
from tests.browser import driver
from tests.browser.live import drag, enter, expected, frame, lasso, part, pixel, press, shown


@pytest.fixture(scope="module")
def study():
    return Study(*load_sample("austral"), folds=3)


@pytest.fixture(scope="module")
def austral(study):
    return study.live(supports=[0.1, 0.3], deltas=[1])


@pytest.fixture
def open_file(browser, tmp_path):
    errors, pages = [], []

    def open_page(html, **context):
        (path := tmp_path / "explore.html").write_text(html, encoding="utf-8")
        page = browser.new_context(**{"viewport": driver.LAPTOP, "offline": True} | context).new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: request.url.startswith("http") and errors.append(request.url))
        page.goto(path.as_uri())
        expect(page.locator(".live.is-loading")).to_have_count(0)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert errors == []


def test_all_follows_a_drag_before_its_release_and_zoom_and_pattern_stay(open_file, austral, study):
    page, first = open_file(austral.to_html()), study.explore().selected.to_frame().iloc[0]
    assert frame(page)["y1"] > 0.9912  # The top of the bound.
    drag(page, (0.1, 0.6), (0.7, 0.1))
    zoomed = frame(page)
    assert zoomed["x1"] == pytest.approx(0.7, abs=0.01)
    page.mouse.click(*pixel(page, first["support"], first["information_gain"]))
    expect(page.get_by_role("tooltip")).to_contain_text(first["pattern"])

    box, picture = page.get_by_role("slider", name="Min support").bounding_box(), part(page, "front")
    page.mouse.move(box["x"] + 10, box["y"] + box["height"] - 10)
    page.mouse.down()
    for share, support in [(0.5, 0.1), (0.98, 0.3)]:
        before = picture.evaluate("canvas => canvas.toDataURL()")
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] - 10)
        assert shown(page) == expected(study, min_support=support)
        listed = study.explore(min_support=support).selected.to_frame()["pattern"][:10]
        expect(page.locator("td.pattern")).to_have_text(listed.tolist())
        assert picture.evaluate("canvas => canvas.toDataURL()") != before
    page.mouse.up()
    assert frame(page) == zoomed
    expect(part(page, "figures")).to_contain_text(f"{first['count']}/690")

    expect(press(page, "δ", -1)).to_have_url(re.compile("delta=1"))
    page.reload()
    assert shown(page) == expected(study, min_support=0.3, delta=1)
    expect(part(page, "name")).to_have_text(first["pattern"])


def test_a_lasso_counts_every_pattern_and_keeps_its_tool(open_file, austral, study):
    page, every = open_file(austral.to_html()), study.explore().patterns.to_frame()
    page.get_by_role("button", name="Lasso").click()
    for left, right, low, high in [(0.2005, 0.4005, 0.2, 0.3), (0.4005, 0.6005, 0.35, 0.5)]:
        lasso(page, left, right, low, high)
        inside = every[every["support"].between(left, right) & every["information_gain"].between(low, high)]
        expect(part(page, "total")).to_have_text(f"{len(inside)} patterns lie there.")
        listed = part(page, "list").get_by_role("button")
        assert sorted(listed.all_inner_texts()) == sorted(inside["pattern"])
        expect(part(page, "list").get_by_role("button", pressed=True)).to_have_text(
            part(page, "name").inner_text()
        )
        listed.nth(3).click()
        expect(part(page, "name")).to_have_text(listed.nth(3).inner_text())


def test_a_lasso_leaves_hidden_layers_out(open_file, austral, study):
    page, found = open_file(austral.to_html()), study.explore()
    every, picks = found.patterns.to_frame(), found.selected.to_frame()["pattern"]
    page.get_by_role("button", name="Longer pattern").click()
    page.get_by_role("button", name="Lasso").click()
    lasso(page, 0.2005, 0.6005, 0.1, 0.5)
    inside = every[every["support"].between(0.2005, 0.6005) & every["information_gain"].between(0.1, 0.5)]
    drawn = inside[(inside["length"] == 1) | inside["pattern"].isin(picks)]
    expect(part(page, "total")).to_have_text(f"{len(drawn)} patterns lie there.")
    assert len(inside) > 5 * len(drawn)


def test_a_pattern_is_found_as_a_keyboard_types_it(open_file, austral, study):
    page, every = open_file(austral.to_html()), study.explore().patterns.to_frame()["pattern"]
    for form in (r"A\d+ ≤ \d+\.\d+", r"A8 = 1 and A\d+ ≤ \d+\.\d+", r"[\d.]+ < A\d+ ≤ \d+\.\d+"):
        name = every[every.str.fullmatch(form)].iloc[0]
        enter(page, "Inspect a pattern", name.lower().replace(" ≤ ", "<=") + "0")
        expect(part(page, "name")).to_have_text(name)
        page.get_by_label("Clear the inspected pattern").click()


def test_in_a_large_tables_file_one_slider_moves_at_a_time_over_estimates(open_file, monkeypatch):
    monkeypatch.setattr("fpc_core.live.grid._QUICK_WORK", 0)
    monkeypatch.setattr("fpc_core.live.page._CELL_WORK", 300)
    study = Study(*load_sample("iris"), folds=3)
    page = open_file(study.live(max_length=2).to_html())
    assert shown(page) == expected(study, max_length=2)
    expect(page.locator(".scores.estimated")).to_have_count(2)
    assert shown(press(page, "Min support", 1))[2].startswith("An estimate from 1 of 3 folds")
    assert shown(press(page, "δ", 1))[0] == expected(study, max_length=2, delta=6)[0]
    expect(page.get_by_label("Exact support")).to_have_value("5%")


def test_the_curve_marks_the_best_stop(open_file, austral, study):
    page = open_file(austral.to_html())
    best = max(study.evaluate(min_support=support).verdict.patterns for support in (0.05, 0.1, 0.3))
    expect(part(page, "support").locator("[data-part=curve] text")).to_have_text(f"best {best:.1%}")
    expect(page.get_by_text("The best point is optimistic")).to_be_visible()


def test_search_keys_and_the_picture(open_file, austral, study):
    page, picks = open_file(austral.to_html()), study.explore().selected.to_frame()
    for typed, meant in [("A8=1", "A8 = 1"), ("a14 <=", "A14 ≤")]:
        page.get_by_label("Search the patterns").fill(typed)
        n_hits = picks["pattern"].str.contains(meant).sum()
        assert n_hits
        expect(part(page, "matching")).to_have_text(f"{n_hits} of {len(picks)} match.")
    for key in ("ArrowRight", "ArrowRight", "+"):
        part(page, "plot").press(key)
    expect(part(page, "name")).to_have_text(picks["pattern"][1])
    assert frame(page)["x1"] < 1
    expect(enter(page, "Exact support", "7%").get_by_role("alert")).to_contain_text("7% is not in this file")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save as image").click()
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")


def test_touch_on_a_dark_phone(open_file, austral, study):
    page = open_file(
        austral.to_html(), viewport=driver.PHONE, has_touch=True, is_mobile=True, color_scheme="dark"
    )
    first = study.explore().selected.to_frame().iloc[0]
    page.touchscreen.tap(*pixel(page, first["support"], first["information_gain"]))
    expect(part(page, "name")).to_have_text(first["pattern"])
    box = page.get_by_role("slider", name="Min support").bounding_box()
    down = box["y"] + box["height"] - 10
    driver.swipe(page, (box["x"] + 10, down), (box["x"] + box["width"] - 5, down))
    assert shown(page) == expected(study, min_support=0.3)
    assert page.evaluate("document.documentElement.scrollWidth") == driver.PHONE["width"]


def test_users_text_stays_text_in_a_notebooks_frame(open_file):
    name, values = "</script><b>$x", ['"&amp;', "<!--"]
    X, y = pd.DataFrame({name: values * 6}), ["<i>", "<=50K"] * 6
    live = Study(X, y, folds=2).live(supports=[], deltas=[], title="<h2>$title")
    view = open_file(f'<meta charset="utf-8">{live._repr_html_()}').frame_locator("iframe")
    expect(view.locator("h1")).to_have_text("<h2>$title")
    expect(view.locator("td.pattern")).to_have_count(2)
    assert set(view.locator("td.pattern").all_inner_texts()) == {f"{name} = {value}" for value in values}
    assert set(view.locator("td.class").all_inner_texts()) == set(y)

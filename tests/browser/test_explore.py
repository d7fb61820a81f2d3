import io
import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from fpc_core import Study, load_sample
from tests.browser.driver import act, choose, click_point, download, go_to, pixel, settle, slide, upload


def accuracies(page):
    return page.locator(".st-key-accuracy [data-testid=stMetricValue]").all_inner_texts()


def expected(study, **settings):
    return [f"{accuracy:.1%}" for accuracy in study.evaluate(**settings).to_frame()["accuracy"]]


def test_sliders_and_a_click_give_the_librarys_numbers(visit):
    page, study = visit(), Study(*load_sample("austral"))
    assert accuracies(page) == expected(study)
    for part in (".st-key-scatter", ".st-key-accuracy"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)

    slide(page, "Min support", 4)
    slide(page, "δ", -2)
    found = study.explore(min_support=0.09, delta=3)
    expect(
        page.get_by_text(f"{len(found.selected)} patterns selected from {len(found.patterns):,}")
    ).to_be_visible()
    assert accuracies(page) == expected(study, min_support=0.09, delta=3)

    first = found.selected.to_frame().iloc[0]
    click_point(page, "scatter", first["support"], first["information_gain"])
    for text in (first["pattern"], f"{first['count']}/690", f"{first['information_gain']:.4f}"):
        expect(page.locator(".st-key-inspector")).to_contain_text(text)
    saved = pd.read_csv(io.BytesIO(download(page, "Selected patterns")))
    assert saved["pattern"].tolist() == found.selected.to_frame()["pattern"].tolist()


def test_a_lasso_lists_every_pattern_on_a_point(visit):
    page = visit("/?data=monks-1&min_support=0.1&max_length=2")
    frame = Study(*load_sample("monks-1")).explore(min_support=0.1, max_length=2).patterns.to_frame()
    pure = frame[(frame["count"] == 48) & (frame["confidence"] == 1)]
    page.get_by_role("button", name="Lasso Select").click()
    x, y = pixel(settle(page), "scatter", 48 / 432, pure["information_gain"].iloc[0])
    page.mouse.move(x + 12, y)
    page.mouse.down()
    for angle in np.linspace(0, 2 * np.pi, 12):
        page.mouse.move(x + 12 * np.cos(angle), y + 12 * np.sin(angle))
    page.mouse.up()
    expect(settle(page).get_by_text(f"{len(pure)} patterns lie there")).to_be_visible()


def test_the_view_survives_another_page_a_reload_and_another_browser(visit):
    page = visit("/?data=wine")
    before = accuracies(slide(slide(page, "Min support", 3), "δ", -4))
    go_to(go_to(page, "Data"), "Explore").reload()
    assert "data=wine&min_support=0.08&delta=1" in page.url
    assert (
        accuracies(settle(page)) == before == expected(Study(*load_sample("wine")), min_support=0.08, delta=1)
    )
    assert accuracies(visit(at=page.url)) == before


def test_uploads_are_neither_stale_nor_shared(visit):
    def table(rows):
        return ("colour,class\n" + rows * 20).encode()

    page = visit("/?data=iris")
    sidebar = page.get_by_test_id("stSidebar")
    assert accuracies(upload(sidebar, "t.csv", table("red,a\nblue,b\n")))[0] == "100.0%"
    assert (
        accuracies(upload(sidebar, "t.csv", table("red,a\nblue,a\n" * 3 + "red,b\nblue,b\n")))[0] == "75.0%"
    )
    assert accuracies(upload(sidebar, "other.csv", table("red,a\nblue,b\n")))[0] == "100.0%"
    stranger = visit(at=page.url)
    expect(stranger.get_by_text("This view needs a file")).to_be_visible()
    assert accuracies(stranger) == []


def test_cancel_keeps_the_last_result_and_others_are_served(visit):
    twins = (
        "".join(f"c{at}," for at in range(30)) + "class\n" + ("on," * 30 + "a\n" + "off," * 30 + "b\n") * 20
    )
    page = visit("/?data=iris&min_support=0.4&max_length=2&kind=all&max_patterns=1000000")
    upload(page.get_by_test_id("stSidebar"), "twins.csv", twins.encode())
    last = page.get_by_role("heading", name="patterns selected from").inner_text()
    act(page, page.get_by_text("Advanced settings").click)
    choose(settle(page), "Most items in a pattern", "No limit", wait=False)
    expect(page.get_by_role("button", name="Cancel").first).to_be_visible(timeout=60_000)

    assert accuracies(visit("/?data=monks-1"))[0] == "100.0%"
    page.get_by_role("button", name="Cancel").first.click()
    expect(settle(page).get_by_text("cancelled").first).to_be_visible()
    heading = page.get_by_role("heading", name="patterns selected from").inner_text()
    assert (heading == last) == page.get_by_text(re.compile("earlier settings")).is_visible()
    assert accuracies(page) == []

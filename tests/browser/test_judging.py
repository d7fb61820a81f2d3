"""Tune and Compare, by mouse and by finger."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from fpc_core import Study, load_sample
from fpc_core.evaluation.comparing.methods import METHODS
from tests.browser.driver import act, click_point, download, settle, swipe, tap_point

COMPARE = f"/compare?data=austral&without={','.join(name for name in METHODS if name != 'majority')}"


@pytest.fixture(scope="module")
def result():
    return Study(*load_sample("austral")).compare(methods=["Pat_FS/svm"])


def open_tab(page, name):
    return settle(act(page, page.get_by_role("tab", name=name).click))


def expect_counts(page, line):
    wanted = {"hits": line.hits, "alarms": line.false_alarms, "misses": line.misses, "passes": line.passes}
    for name, rows in wanted.items():
        expect(page.locator(f".threshold #{name}")).to_have_text(str(rows))


def along_the_axis(page, score):
    page.locator(".threshold svg").scroll_into_view_if_needed()
    box = page.locator(".threshold svg").bounding_box()
    return box["x"] + 16 + score * (box["width"] - 32), box["y"] + 100


def threshold(page):
    return float(page.get_by_role("spinbutton", name="Threshold").input_value())


def plot_width(page, key):
    return page.locator(f".st-key-{key} .js-plotly-plot").evaluate("plot => plot._fullLayout._size.w")


def test_a_click_or_a_tap_applies_that_very_cell(visit):
    assert (
        "min_support=0.2&delta=2" in click_point(visit("/tune?data=table-3-1-2-4"), "accuracy-map", 4, 1).url
    )
    page = visit("/tune?data=table-3-1-2-4", phone=True)
    assert "min_support=0.5&delta=1" in tap_point(page, "accuracy-map", 7, 0).url
    assert "min_support=0.1&delta=7" in tap_point(page, "accuracy-map", 2, 4).url
    assert "min_support=0.3&delta=3" in tap_point(page, "accuracy-map", 5, 2).url


def test_the_threshold_follows_the_mouse_costs_and_capacity_as_the_library_does(visit, result):
    page = open_tab(visit(COMPARE), "Threshold")
    expect_counts(page, result.line())
    page.mouse.move(*along_the_axis(page, 0.5))
    page.mouse.down()
    page.mouse.move(*along_the_axis(page, 0.2), steps=5)
    assert threshold(page) == pytest.approx(0.2, abs=0.01) and "threshold" not in page.url
    expect_counts(page, result.line(threshold=threshold(page)))
    page.mouse.up()
    page.wait_for_url(f"**threshold={threshold(page)}*")

    page.get_by_label("Cost of a miss").fill("9")
    page.get_by_label("Cost of a false alarm").fill("1")
    by_cost = result.line(miss_cost=9, alarm_cost=1)
    expect_counts(page, by_cost)
    expect(page.locator(".threshold #cost")).to_have_text(f"{by_cost.cost:g}")
    page.get_by_label("Rows to act on").fill("100")
    expect_counts(page, result.line(capacity=100))
    page.wait_for_url("**capacity=100*")
    assert "threshold" not in page.url
    expect_counts(open_tab(visit(page.url, at=""), "Threshold"), result.line(capacity=100))

    scores = pd.read_csv(io.BytesIO(download(page, "Each row's out-of-fold score")))
    assert scores.iloc[:, -1].tolist() == pytest.approx(result.out_of_fold().iloc[:, -1].tolist())
    assert "A1" in scores


def test_compare_fits_a_phone(visit, result):
    page = visit(COMPARE, phone=True)
    assert plot_width(page, "accuracy") > 180
    interval = page.locator(".fpc-table tbody td").nth(2).bounding_box()
    assert interval["x"] + interval["width"] <= 390
    open_tab(page, "Curves")
    assert all(plot_width(page, key) > 260 for key in ("roc", "precision_recall", "calibration", "gains"))
    open_tab(page, "Threshold")
    swipe(page, along_the_axis(page, 0.5), along_the_axis(page, 0.8))
    assert threshold(page) == pytest.approx(0.8, abs=0.02)
    expect_counts(page, result.line(threshold=threshold(page)))

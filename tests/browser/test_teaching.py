import sys

from playwright.sync_api import expect

from fpc_core import Study, load_sample
from fpc_core.teaching.contingency import Contingency
from fpc_core.teaching.lessons import LESSONS
from tests.browser.driver import act, server, settle


def test_mmrfs_plays_without_the_server_on_a_phone(visit):
    page = visit("/selection?data=wine", phone=True)
    steps = Study(*load_sample("wine")).trace().to_frame()
    page.context.set_offline(True)
    scrub = page.get_by_role("slider", name="Pick")
    assert scrub.bounding_box()["width"] > 200
    page.get_by_role("button", name="Step").tap()
    expect(page.locator("#pick")).to_contain_text(steps["pattern"][2])
    pick = int(steps["n_passed_over"].idxmax())
    scrub.fill(str(pick))
    loser = steps["passed_over"][pick]
    expect(page.locator("#loser")).to_contain_text(f"{loser['pattern']}, with gain {loser['relevance']:.3f}")
    expect(page.locator("#loser")).to_contain_text(f"which leaves {loser['marginal_gain']:.3f}")
    scrub.fill(str(len(steps) - 2))
    page.get_by_role("button", name="Play").tap()
    expect(page.locator("#sum")).to_contain_text(f"marginal gain {steps['marginal_gain'].iloc[-1]:.3f}")


def test_a_lesson_follows_a_drag_and_explore_follows_the_release(visit):
    page = visit("/learn?lesson=gain")
    finding, slider = (
        page.get_by_role("status", name="Finding"),
        page.get_by_role("slider", name="Matched, no", exact=True),
    )
    box = slider.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 5, box["y"])
    expect(finding).to_contain_text(f"Gain = {Contingency(30, 100, 20, 40).gain:.3f} bits")
    settle(act(page, page.mouse.up))
    act(page, lambda: page.get_by_role("slider", name="Unmatched, yes").press("Home"))
    expect(finding).to_contain_text(f"Gain = {Contingency(30, 100, 0, 40).gain:.3f} bits")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save image").first.click()
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")
    act(settle(page), page.get_by_role("button", name="Open in Explore").click)
    expect(page.get_by_role("combobox", name="Data")).to_have_value("table-30-100-0-40")


def test_each_lesson_opens_by_its_link_on_a_cold_server_and_fits_a_phone(visit):
    with server((sys.executable, "-m", "streamlit", "run", "app.py")) as (address, _):
        page = visit("/learn?lesson=2", at=address, phone=True)
        expect(page.get_by_role("heading", name=LESSONS["xor"].claim)).to_be_visible()
        assert page.locator(".js-plotly-plot").bounding_box()["width"] > 300
        for name in [name for name in LESSONS if name != "xor"]:
            page.goto(f"{address}/learn?lesson={name}")
            expect(page.get_by_role("heading", name=LESSONS[name].claim)).to_be_visible()
            finding = page.get_by_role("status", name="Finding")
            expect(finding).to_have_attribute("aria-busy", "false", timeout=90_000)
            assert (
                finding.bounding_box()["x"] + finding.bounding_box()["width"] <= page.viewport_size["width"]
            )
            assert float(page.locator(".plotting-area").first.get_attribute("width")) > 220

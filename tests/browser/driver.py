"""Starting the dashboard and working it in Chromium, for the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import TimeoutError as PageTimeout
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
FPC = (sys.executable, "-c", "import sys, fpc_core.cli; sys.exit(fpc_core.cli.main())")
TEST_SERVER = (sys.executable, str(Path(__file__).with_name("server.py")))
LAPTOP = {"width": 1366, "height": 768}
TABLET = {"width": 820, "height": 1180}
PHONE = {"width": 390, "height": 844}
TOUCH = {"has_touch": True, "is_mobile": True}
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]
IS_IDLE = """() => document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'
    && !!document.querySelector(
        '.st-key-page_body [data-testid=stElementContainer], [data-testid=stException]')
    && !document.querySelector(
        '[data-testid=stProgress], [data-testid=stSkeleton], [data-stale=true], .is-holding')"""

_RUNS = Path(__file__).with_name("runs.js")
# A frame passes between a message and its drawing, and between a drawing and a message that it causes.
_SETTLED = f"""async () => {{
    const isIdle = {IS_IDLE}, deadline = Date.now() + 120000;
    for (let calm = 0; calm < 3; ) {{
        await new Promise(wake => requestAnimationFrame(() => setTimeout(wake, calm ? 0 : 40)));
        calm = window.runs?.asked === window.runs?.finished && isIdle() ? calm + 1 : 0;
        if (Date.now() > deadline) throw Error(`The page did not settle: ${{JSON.stringify(window.runs)}}`);
    }}
}}"""


@contextmanager
def server(command=FPC, cwd=ROOT, **environment):
    """Yields the address and the process."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    flag = "--server.port" if "streamlit" in command else "--port"
    environment = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"} | environment
    process = subprocess.Popen(
        [*command, flag, str(port)], cwd=cwd, env=environment, stdout=subprocess.DEVNULL
    )
    try:
        _wait_for(port, process)
        yield f"http://127.0.0.1:{port}", process
    finally:
        process.kill()
        process.wait()


def _wait_for(port, process):
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    raise RuntimeError("The dashboard did not start.")


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)


def visit(browser, address, viewport=LAPTOP, **context):
    return open_tab(browser.new_context(viewport=viewport, **context), address)


def open_tab(context, address):
    page = context.new_page()
    page.set_default_timeout(120_000)
    page.add_init_script(path=_RUNS)
    page.goto(address)
    return settle(page)


def settle(page):
    """Wait until every run that the page asked for has ended and is drawn."""
    page.evaluate(_SETTLED)
    return page


def act(page, action):
    """Do something that asks for a run. Some controls do so only after a pause."""
    before = page.evaluate("window.runs?.asked")
    action()
    if before is not None:
        with suppress(PageTimeout):
            page.wait_for_function(f"window.runs.asked !== {before}", timeout=5000, polling=20)
    return page


def choose(page, label, option, wait=True):
    box = page.get_by_role("combobox", name=label)
    entry = page.get_by_role("option", name=option, exact=True)
    box.scroll_into_view_if_needed()
    for _ in range(5):  # A list that opens while the page scrolls closes again.
        if not entry.is_visible():
            box.click()
        with suppress(PageTimeout):
            act(page, lambda: entry.click(timeout=3000))
            return settle(page) if wait else page
    raise AssertionError(f"{label} does not offer {option}.")


def enter(page, label, typed):
    field = page.get_by_role("textbox", name=label)
    field.fill(typed)
    return settle(act(page, lambda: field.press("Enter")))


def unfold(page, label):
    """Open an expander, if it is closed."""
    folded = page.locator("details").filter(has=page.locator("summary", has_text=label)).last
    if folded.get_attribute("open") is None:
        folded.locator("summary").first.click()
        folded.evaluate("own => Promise.allSettled(own.getAnimations().map(move => move.finished))")
        settle(page)
    return page


def go_to(page, title):
    link = page.get_by_test_id("stPageLink-NavLink").filter(has_text=title).locator("visible=true").first
    if not page.locator(".st-key-pages").get_by_role("link", name=title).count():
        page.locator(".st-key-pages").get_by_role("button").click()
        link = page.get_by_test_id("stPopoverBody").get_by_role("link", name=title)
    return settle(act(page, link.click))


def upload(area, name, content, label=None):
    """Drop a file in the area's only box, or in the one with this label."""
    box = area.get_by_test_id("stFileUploader").filter(has_text=label).locator("input[type=file]")
    act(area.page, lambda: box.set_input_files({"name": name, "mimeType": "text/csv", "buffer": content}))
    area.get_by_test_id("stFileChipIconSpinner").wait_for(state="hidden")
    return settle(area.page)


def download(page, label):
    with page.expect_download() as started:
        page.get_by_test_id("stDownloadButton").get_by_role("button", name=label).click()
    return Path(started.value.path()).read_bytes()


def pixel(page, key, x, y):
    """Where a point of a chart is on the screen."""
    return page.locator(f".st-key-{key} .js-plotly-plot:has(.nsewdrag)").evaluate(
        """(plot, [x, y]) => {
            const box = plot.getBoundingClientRect(), { xaxis, yaxis } = plot._fullLayout;
            return [box.left + xaxis._offset + xaxis.l2p(x), box.top + yaxis._offset + yaxis.l2p(y)];
        }""",
        [float(x), float(y)],
    )


def click_point(page, key, x, y):
    """As a hand does it: the press comes straight after the move, and lasts a moment."""
    left, top = pixel(page, key, x, y)
    page.mouse.move(left - 30, top - 20)
    page.mouse.move(left, top, steps=3)
    return settle(act(page, lambda: page.mouse.click(left, top, delay=100)))


def tap_point(page, key, x, y):
    """Needs a page with touch."""
    page.locator(f".st-key-{key} .js-plotly-plot").scroll_into_view_if_needed()
    return settle(act(page, lambda: page.touchscreen.tap(*pixel(page, key, x, y))))


def swipe(page, start, end, steps=8):
    """Drag a finger between two pixels."""
    session = page.context.new_cdp_session(page)
    for step in range(steps + 1):
        x, y = (a + (b - a) * step / steps for a, b in zip(start, end, strict=True))
        event = {"type": "touchMove" if step else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        session.send("Input.dispatchTouchEvent", event)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    session.detach()

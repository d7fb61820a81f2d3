"""Start-up, and the time from a slider move to a painted chart, in Chromium."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.report import fastest, print_machine, print_table
from tests.browser import driver

# Resolves with the seconds from a key press until the scatter, and then the accuracy, show the new value.
_MOVE = """(key) => new Promise((resolve) => {
    const thumb = document.querySelector('[aria-label="Min support"][type=range]');
    const start = performance.now(), times = [], before = thumb.getAttribute("aria-valuetext");
    const shows = (part, words) => document.querySelector(part)?.textContent.includes(words);
    thumb.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    thumb.dispatchEvent(new KeyboardEvent("keyup", { key, bubbles: true }));
    (function look() {
        const value = thumb.getAttribute("aria-valuetext"), seconds = (performance.now() - start) / 1000;
        if (value !== before && shows(".st-key-scatter", `min support: ${value}`)) times[0] ??= seconds;
        if (value !== before && shows(".st-key-accuracy", `Min support ${value},`)) times[1] ??= seconds;
        times[0] && times[1] ? resolve(times) : requestAnimationFrame(look);
    })();
})"""


_BARE_APP = "import streamlit as st\nst.plotly_chart({'data': [{'y': [1, 2]}]}, key='scatter')"


def first_chart(browser: Any, command: tuple[str, ...], **environment: str) -> float:
    start = time.perf_counter()
    with (
        driver.server(command, **environment) as (address, _),
        browser.new_context(viewport=driver.LAPTOP) as context,
    ):
        page = context.new_page()
        page.goto(address)
        page.locator(".st-key-scatter .main-svg").first.wait_for(timeout=300_000)
        seconds = time.perf_counter() - start
        page.wait_for_function(driver.IS_IDLE, timeout=300_000)  # Let any compiling finish.
        return seconds


def moves(page: Any) -> dict[str, float]:
    times = [driver.settle(page).evaluate(_MOVE, "ArrowRight") for _ in range(9)]
    page.context.close()
    return dict(zip(("scatter, s", "accuracy, s"), np.median(times, axis=0), strict=True))


def main() -> None:
    print_machine()
    with driver.chromium() as browser, tempfile.TemporaryDirectory() as empty:
        (script := Path(empty, "bare.py")).write_text(_BARE_APP)
        commands = driver.FPC, (sys.executable, "-m", "streamlit", "run", str(script))
        compiling = first_chart(browser, driver.FPC, NUMBA_CACHE_DIR=empty)
        ours, bare = np.median(
            [[first_chart(browser, c, NUMBA_CACHE_DIR=empty) for c in commands] for _ in range(3)], axis=0
        )
        starts = {
            "fpc --help": fastest(lambda: subprocess.check_output([*driver.FPC, "--help"]))[0],
            "fpc to the first chart, compiling": compiling,
            "fpc to the first chart": ours,
            "a two-line Streamlit app to its chart": bare,
        }
        print_table("Start", pd.DataFrame({"seconds": starts}), ".2f")
        with driver.server() as (address, _):
            waits = {
                name: moves(driver.visit(browser, f"{address}/?data={name}")) for name in ("austral", "sonar")
            }
        print_table("From a slider move to the paint, median", pd.DataFrame(waits).T, ".2f")


if __name__ == "__main__":
    main()

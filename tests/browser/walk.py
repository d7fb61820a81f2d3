"""A seeded random walk by a hasty hand: it types without Enter, and clicks on while the page is running.

For a longer one than the test's: python -m tests.browser.walk --seeds 6 --steps 150
"""

import json
import random
from argparse import ArgumentParser
from contextlib import suppress

from playwright.sync_api import Error as PageError

from fpc_core import load_model
from tests.browser import driver

START = "/data?data=tenure&max_length=2&model=tree&without=forest,boosting"
_BODY = ".st-key-page_body"
_TYPED = ["0.3", "0,7", "12, 24", "3", "25%", "", "-1", "many", "<b>*x*"]
_TABLES = {
    "colours.csv": "colour,size,class\n" + "".join(f"c{n % 3},{n},{'ab'[n % 3 > 0]}\n" for n in range(40)),
    "towns.csv": "gone,town,fee\n" + "".join(f"{n % 2},t{n % 4},{n * 7 % 31}\n" for n in range(40)),
    "empty.csv": "",
}
# An error page may be gone by the next step.
_WATCH = """new MutationObserver(() => {
    if (document.querySelector('[data-testid=stException]')) sessionStorage.crashed = location.href;
}).observe(document, { childList: true, subtree: true })"""


class Walk:
    def __init__(self, page, seed, has_touch):
        self.page, self.random, self.has_touch, self.log = page, random.Random(seed), has_touch, []
        self.n_downloads = 0
        page.add_init_script(_WATCH)
        page.evaluate(_WATCH + " ?? null")

    def take(self, steps):
        moves = {self.type: 4, self.press: 6, self.pick: 2, self.leave: 3, self.back: 1, self.drop: 1}
        for step in range(1, steps + 1):
            (move,) = self.random.choices(list(moves), list(moves.values()))
            with suppress(PageError):  # The hand misses what a run has just taken away.
                move()
            if step % 10 == 0:
                self.check_a_download()
            assert not self.page.evaluate("sessionStorage.crashed"), self.log
        assert not driver.settle(self.page).evaluate("sessionStorage.crashed"), self.log

    def _any(self, selector):
        found = self.page.locator(selector).locator("visible=true")
        target = found.nth(int(self.random.random() * found.count()))
        self.log.append(target.evaluate("own => own.ariaLabel || own.textContent", timeout=1500))
        return target

    def _click(self, target):
        ways = [target.click, target.dblclick, *[target.tap] * self.has_touch]
        self.random.choice(ways)(timeout=1500)

    def type(self):
        field = self._any(f"{_BODY} input:is([type=text], [type=number]):not([role=combobox])")
        self.log.append(self.random.choice(_TYPED))
        field.fill(self.log[-1], timeout=1500)

    def press(self):
        kinds = ".stButton button, .stPopover button, summary, [role=tab], [role=radio], .nsewdrag"
        self._click(self._any(f":is({_BODY}, [data-testid=stPopoverBody]) :is({kinds})"))

    def pick(self):
        self._any(f"{_BODY} [role=combobox], [role=combobox][aria-label*=Target]").click(timeout=1500)
        if self.random.random() < 0.3:
            self.drop()
        self._any("[role=option]").click(timeout=1500)

    def leave(self):
        if self.random.random() < 0.4:
            self.page.locator(".st-key-pages button").click(timeout=1500)
            self._click(self._any("[data-testid=stPopoverBody] a"))
        else:
            self._click(self._any(".st-key-pages a"))

    def back(self):
        self.log.append("Back")
        if self.page.evaluate("navigation.canGoBack"):
            self.page.evaluate("history.back()")

    def drop(self):
        name = self.random.choice(list(_TABLES))
        self.log.append(name)
        file = {"name": name, "mimeType": "text/csv", "buffer": _TABLES[name].encode()}
        self.page.locator(".stSidebar input[type=file]").set_input_files(file, timeout=1500)

    def check_a_download(self):
        """Wherever the walk has got to, a value is typed and its file is asked for at once."""
        self.page.keyboard.press("Escape")
        title, panel, label, button, typed, read = self.random.choice(_DOWNLOADS)
        page, typed = driver.go_to(driver.settle(self.page), title), typed(self.random)
        self.log.append(f"{label}: {typed}, {button}")
        if page.locator("summary", has_text=panel).count():
            field = driver.unfold(page, panel).get_by_role("textbox", name=label)
            if field.count() and page.get_by_role("button", name=button).count():
                field.fill(str(typed))
                assert read(driver.download(page, button), typed), self.log
                assert float(field.input_value()) == typed, self.log
                self.n_downloads += 1


_DOWNLOADS = [
    (
        *("Predict", "Predict", "Threshold", "Model file"),
        lambda own: own.randrange(1, 100) / 100,
        lambda file, typed: load_model(file).threshold == typed,
    ),
    (
        *("Data", "Save or apply", "Cuts", "Workspace"),
        lambda own: own.randrange(2, 30) + 0.25,
        lambda file, typed: [typed] in json.loads(file)["settings"]["cuts"].values(),
    ),
]

if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--seeds", type=int, default=6)
    parser.add_argument("--steps", type=int, default=150)
    options = parser.parse_args()
    with driver.server(driver.TEST_SERVER) as (address, _), driver.chromium() as browser:
        for seed in range(options.first, options.first + options.seeds):
            page = driver.visit(browser, address + START, has_touch=True)
            walk = Walk(page, seed, has_touch=True)
            walk.take(options.steps)
            print(f"Seed {seed}: {options.steps} steps, {walk.n_downloads} downloads checked, no error.")
            page.context.close()

import os
from collections import defaultdict

import pytest
from playwright.sync_api import expect

from tests.browser import driver

expect.set_options(timeout=30_000)

# This only saves processor time.
STILL = """const sheet = new CSSStyleSheet();
sheet.replaceSync("* { transition-duration: 0s !important; animation-duration: 0s !important }");
document.adoptedStyleSheets.push(sheet);"""


@pytest.fixture(scope="session")
def browser():
    if driver.CHROMIUM is None and not os.environ.get("CI"):
        pytest.skip("The browser tests need Chromium or Chrome on the PATH.")
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def address(browser):
    with driver.server(driver.TEST_SERVER, STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="1") as (address, _):
        yield address


@pytest.fixture(scope="session")
def profiles():
    """By device. A profile is used again, since loading Streamlit's scripts afresh takes seconds."""
    return defaultdict(list)


@pytest.fixture
def visit(browser, address, profiles):
    """Open a page of the one server that all browser tests share. Each call is another visitor."""

    def open_page(path="", at=address, phone=False):
        if all(context.pages for context in profiles[phone]):
            device = {"viewport": driver.PHONE, **driver.TOUCH} if phone else {"viewport": driver.LAPTOP}
            profiles[phone].append(browser.new_context(**device))
            profiles[phone][-1].add_init_script(STILL)
        context = next(context for context in profiles[phone] if not context.pages)
        context.clear_cookies()
        context.set_offline(False)
        return driver.open_tab(context, at + path)

    yield open_page
    pages = [page for contexts in profiles.values() for context in contexts for page in context.pages]
    crashes = [page.get_by_test_id("stException").count() for page in pages]
    for page in pages:
        page.close()
    assert not any(crashes)

import os

import pytest
from playwright.sync_api import expect

from tests.browser import driver

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    if driver.CHROMIUM is None and not os.environ.get("CI"):
        pytest.skip("The browser tests need Chromium or Chrome on the PATH.")
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def address(browser):
    with driver.server() as (address, _):
        yield address


@pytest.fixture
def visit(browser, address):
    yield lambda path="", at=address: driver.visit(browser, at + path)
    crashes = [page.get_by_test_id("stException").count() for c in browser.contexts for page in c.pages]
    for context in browser.contexts:
        context.close()
    assert not any(crashes)

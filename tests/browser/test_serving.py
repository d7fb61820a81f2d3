import time
from contextlib import closing
from http.client import HTTPConnection

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.driver import download, go_to, unfold, upload

RUNAWAY = "data=sonar&min_support=2&kind=closed&max_length=none&max_items=none&max_patterns=1000000"


def is_working(server):
    before = sum(server.cpu_times()[:2])
    time.sleep(1)
    return sum(server.cpu_times()[:2]) > before + 0.03


def test_closing_a_tab_ends_its_search(browser, address):
    port = address.rpartition(":")[2]
    (server,) = (child for child in psutil.Process().children() if child.cmdline()[-1:] == [port])
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{address}/?{RUNAWAY}")
        page.get_by_text("left in this step").wait_for(timeout=120_000)
        assert is_working(server)
    # The search has a minute or more to go.
    assert any(not is_working(server) for _ in range(10))


@pytest.mark.parametrize("how", ["forgotten", "expired"])
def test_no_rows_stay_in_the_server(visit, address, how):
    page, marker = visit("/?data=table-3-1-2-4"), f"secret_{how}"
    requests, table = page.context.request, f"{marker},class\n" + "red,a\nblue,b\n" * 20

    def holders(hours=0):
        return requests.get(f"{address}/probe", params={"marker": marker, "hours": hours}).json()

    upload(page.get_by_test_id("stSidebar"), "t.csv", table.encode())
    upload(go_to(page, "Predict").get_by_test_id("stMain"), "new.csv", table.encode(), "Rows to score")
    download(page, "Predictions")
    assert {"table", "UploadedFileRec", "MemoryFile"} <= set(holders())
    if how == "forgotten":
        other_tab = page.context.new_page()
        other_tab.goto(page.url)
        expect(other_tab.get_by_text("Predictions for 40 rows").first).to_be_attached()
        unfold(go_to(page, "Data"), "Save or apply").get_by_role("button", name="Forget").click()
        page.get_by_role("button", name="Remove it").click()
        expect(other_tab.get_by_text("This view needs a file")).to_be_visible()
    else:
        page.close()
        assert holders(hours=11.9)
        holders(hours=0.2)
    deadline = time.monotonic() + 40
    while (left := holders()) and time.monotonic() < deadline:
        time.sleep(1)
    assert not left


def test_the_cookie_is_out_of_a_scripts_reach_and_ends(visit):
    page = visit("/data?data=table-3-1-2-4")
    (cookie,) = (own for own in page.context.cookies() if own["name"] == "fpc_visitor")
    assert cookie["path"] == "/" and 12 < (cookie["expires"] - time.time()) / 3600 < 14
    assert cookie["httpOnly"] and cookie["value"] not in page.evaluate("document.cookie") + page.content()


def test_a_strangers_name_for_this_machine_is_refused(address):
    for name, status in {"localhost": 200, "rebound.example": 403}.items():
        with closing(HTTPConnection(address.removeprefix("http://"))) as connection:
            connection.request("GET", "/", headers={"Host": name})
            assert connection.getresponse().status == status

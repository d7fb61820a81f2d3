import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
import streamlit as st

from fpc_core.data.source import Source
from fpc_core.runtime.server import CACHE, UPLOAD_BYTES
from fpc_core.ui.access import own_names_only
from fpc_core.ui.launch import server_options
from fpc_core.ui.state.visitor import VisitorStore


@pytest.mark.parametrize(
    ("listed", "allowed", "refused"),
    [
        ([], ["LOCALHOST:8501", "10.1.2.3", "[::1]:80", socket.gethostname()], ["localhost.example", ""]),
        (["*.school.example"], ["fpc.school.example:443"], ["school.example.test", "localhost"]),
    ],
)
def test_the_names_that_the_server_answers_to(monkeypatch, listed, allowed, refused):
    monkeypatch.setattr(st, "get_option", {"server.allowedHosts": listed}.get)
    reached = []

    async def app(scope, receive, send):
        reached.append(scope["headers"][0][1].decode())

    for host in allowed + refused:
        scope = {"type": "websocket", "headers": [(b"host", host.encode())]}
        with ThreadPoolExecutor(1) as thread:  # Playwright may have a loop running in this one.
            thread.submit(asyncio.run, own_names_only(app)(scope, None, asyncio.Queue().put)).result()
    assert reached == allowed


def test_an_operators_settings_stand_and_flags_overrule_them(monkeypatch, tmp_path):
    for folder, text in {"home": "[server]\nmaxUploadSize = 5", "here": "theme.primaryColor = 'red'"}.items():
        (tmp_path / folder / ".streamlit").mkdir(parents=True)
        (tmp_path / folder / ".streamlit/config.toml").write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    ours = server_options(None, None)
    assert ours["server.address"] == "127.0.0.1" and ours["server.maxUploadSize"] * 2**20 < UPLOAD_BYTES

    monkeypatch.chdir(tmp_path / "here")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("STREAMLIT_CLIENT_SHOW_ERROR_DETAILS", "full")
    monkeypatch.setenv("STREAMLIT_SERVER_ADDRESS", "localhost")
    assert ours.keys() - server_options(None, None).keys() == {
        *("server.maxUploadSize", "server.address", "client.showErrorDetails"),
        *("theme.light.primaryColor", "theme.dark.primaryColor"),
    }
    assert server_options("::1", 80).items() >= {"server.address": "::1", "server.port": 80}.items()


def test_visitors_who_are_away_are_kept_within_the_time_and_the_budget():
    now = [0]
    store = VisitorStore(max_bytes=10, seconds=100, clock=lambda: now[0])

    def drop_a_file(token, size):
        visitor = store.find(token)
        visitor.uploads["a"] = Source("a", b"x" * size)
        store.keep(visitor)

    for token in "abac":
        drop_a_file(token, 4)
    assert [store.find(token).bytes for token in "abc"] == [4, 0, 4]
    drop_a_file("d", 11)
    assert [store.find(token).bytes for token in "acd"] == [0, 0, 11]
    store.sweep()

    in_an_open_tab, now[0] = store.find("d"), 101
    CACHE.put("result", 1)
    assert store.sweep() and not in_an_open_tab.uploads and CACHE.peek("result") is None

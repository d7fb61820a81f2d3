"""Starting the server."""

import gc
import importlib
import sys
import tomllib
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any

import streamlit as st

from fpc_core.messages.errors import FPCError
from fpc_core.runtime.paths import APP_ROOT
from fpc_core.ui.components.feeds import ROUTES

if TYPE_CHECKING:
    from fpc_core.data.source import Source
    from fpc_core.study.workspace import Workspace

ENTRY = Path(__file__).with_name("entry.py")
# A thread that wants the GIL waits this long for it, and answering a request wants it many times.
_SWITCH_SECONDS = 0.001

# What `fpc serve` was given, which every visitor then sees first.
opening: "tuple[Source, Workspace] | None" = None


def serve(host: str, port: int | None, first: "tuple[Source, Workspace] | None") -> None:
    global opening
    if port is not None and not 0 < port < 65536:
        raise FPCError(f"--port must be from 1 to 65535; got {port}.")
    opening = first
    config = dict(
        _flattened(tomllib.loads((APP_ROOT / ".streamlit/config.toml").read_text(encoding="utf-8")))
    )
    # With an address to show, Streamlit does not ask the internet for this machine's.
    config |= {
        "server.address": host,
        "browser.serverAddress": "localhost" if host in ("0.0.0.0", "::") else host,
    }
    st.App(ENTRY, lifespan=warming_up, routes=ROUTES).run(
        config=config | ({} if port is None else {"server.port": port})
    )


@asynccontextmanager
async def warming_up(app: st.App) -> AsyncIterator[None]:
    """Load the library and the first view while the browser is still opening."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    Thread(target=_warm_up, daemon=True).start()
    yield


def _warm_up() -> None:
    # Modules are never garbage. Searching them for it would slow the start, and later stall every visitor.
    gc.disable()
    try:
        shell = importlib.import_module("fpc_core.ui.shell")
        importlib.import_module("fpc_core.runtime.server").limit_memory()
    finally:
        gc.freeze()
        gc.enable()
    shell.warm_up()


@contextmanager
def greeting() -> Iterator[None]:
    """Says that the library is loading. As a component, it makes the browser fetch what the chart needs."""
    place = st.empty()
    if "page" not in st.session_state:
        with place:
            st.components.v2.component("fpc_greeting", html="<p>Starting…</p>")()
    yield
    place.empty()


def _flattened(section: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in section.items():
        yield from (
            _flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]
        )

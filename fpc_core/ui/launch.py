"""Starting the server, and its housekeeping."""

import asyncio
import gc
import importlib
import os
import re
import sys
import tomllib
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any

import streamlit as st
from starlette.middleware import Middleware

from fpc_core.messages.errors import FPCError
from fpc_core.runtime.paths import APP_ROOT
from fpc_core.ui.access import own_names_only, with_cookie
from fpc_core.ui.components.feeds import ROUTES

if TYPE_CHECKING:
    from fpc_core.data.source import Source
    from fpc_core.study.workspace import Workspace

ENTRY = Path(__file__).with_name("entry.py")
# A thread that wants the GIL waits this long for it, and answering a request wants it many times.
_SWITCH_SECONDS = 0.001
_SWEEP_SECONDS = 5

# What `fpc serve` was given, which every visitor then sees first.
opening: "tuple[Source, Workspace] | None" = None


def serve(host: str | None, port: int | None, first: "tuple[Source, Workspace] | None") -> None:
    global opening
    if port is not None and not 0 < port < 65536:
        raise FPCError(f"--port must be from 1 to 65535; got {port}.")
    opening = first
    st.App(ENTRY, **PARTS).run(config=server_options(host, port))


def server_options(host: str | None, port: int | None) -> dict[str, Any]:
    """The flags, and those of our Streamlit settings that the operator has not set."""
    theirs, ours = _options_in(Path.home()) | _options_in(Path.cwd()), _options_in(APP_ROOT)
    address = host or os.environ.get(_variable("server.address")) or (ours | theirs)["server.address"]
    # With an address to show, Streamlit does not ask the internet for this machine's.
    ours["browser.serverAddress"] = "localhost" if address in ("0.0.0.0", "::") else address

    def is_theirs(name: str) -> bool:
        names = name, re.sub(r"^theme\.(light|dark)", "theme", name)
        return any(own in theirs or _variable(own) in os.environ for own in names)

    flags = {"server.address": host, "server.port": port}
    unset = {name: value for name, value in ours.items() if not is_theirs(name)}
    return unset | {name: value for name, value in flags.items() if value}


def _variable(option: str) -> str:
    return "STREAMLIT_" + re.sub(r"\.|(?<=[a-z])(?=[A-Z])", "_", option).upper()


def _options_in(folder: Path) -> dict[str, Any]:
    file = folder / ".streamlit/config.toml"
    try:
        return dict(_flattened(tomllib.loads(file.read_text(encoding="utf-8")))) if file.is_file() else {}
    except ValueError as error:
        raise FPCError(f"{file} cannot be read: {error}") from None


def _flattened(section: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in section.items():
        yield from (
            _flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]
        )


@asynccontextmanager
async def _lifespan(app: st.App) -> AsyncIterator[None]:
    """Load the library and the first view while the browser is still opening."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    Thread(target=_warm_up, daemon=True).start()
    sweeping = asyncio.create_task(_sweep(app))
    yield
    sweeping.cancel()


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


async def _sweep(app: st.App) -> None:
    """Files go on time, though nobody visits."""
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        visitors = await asyncio.to_thread(importlib.import_module, "fpc_core.ui.state.visitor")
        if visitors.STORE.sweep():
            await _open_and_close_a_session(app)
            gc.collect()


async def _open_and_close_a_session(app: st.App) -> None:
    """Streamlit drops an expired session, with its uploads and downloads, only when another one closes."""
    host = next(iter(st.get_option("server.allowedHosts")), "localhost").replace("*", "own")
    path = "/".join(["", *filter(None, st.get_option("server.baseUrlPath").split("/")), "_stcore/stream"])
    messages: asyncio.Queue = asyncio.Queue()
    messages.put_nowait({"type": "websocket.connect"})
    # Its send loop holds the last session that it answered, so this one sends a heartbeat.
    messages.put_nowait({"type": "websocket.receive", "bytes": b"\x88\x01\x01"})
    asyncio.get_running_loop().call_later(
        0.5, messages.put_nowait, {"type": "websocket.disconnect", "code": 1000}
    )
    scope = {"type": "websocket", "path": path, "query_string": b"", "headers": [(b"host", host.encode())]}
    await app(scope, messages.get, asyncio.Queue[Any]().put)


@contextmanager
def greeting() -> Iterator[None]:
    """Says that the library is loading. As a component, it makes the browser fetch what the chart needs."""
    place = st.empty()
    if "page" not in st.session_state:
        with place:
            st.components.v2.component("fpc_greeting", html="<p>Starting…</p>")()
    yield
    place.empty()


# `streamlit run` looks for the call of `st.App` in app.py itself.
PARTS: dict[str, Any] = {
    "lifespan": _lifespan,
    "routes": ROUTES,
    "middleware": [Middleware(own_names_only), Middleware(with_cookie)],
}

"""Who reaches the server, and the cookie by which it knows a browser again."""

import secrets
import socket
from contextlib import suppress
from fnmatch import fnmatchcase
from ipaddress import ip_address

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

COOKIE = "fpc_visitor"
KEPT_HOURS = 12

_REFUSAL = (
    "FPC Explorer is not served under this name. "
    "Its operator can list the name in Streamlit's server.allowedHosts, or in STREAMLIT_SERVER_ALLOWED_HOSTS."
)


def own_names_only(app: ASGIApp) -> ASGIApp:
    """Any web page can point a name of its own at this machine. Streamlit checks only WebSockets for that."""

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _is_served_as(HTTPConnection(scope).headers.get("host", "")):
            await app(scope, receive, send)
        elif scope["type"] == "http":
            await PlainTextResponse(_REFUSAL, 403)(scope, receive, send)
        else:
            await WebSocketClose()(scope, receive, send)

    return checked


def _is_served_as(host: str) -> bool:
    name = (host[1:].partition("]") if host.startswith("[") else host.partition(":"))[0].rstrip(".")
    if not (names := st.get_option("server.allowedHosts")):
        with suppress(ValueError):  # An address is nobody's name.
            return bool(ip_address(name))
        machine, given = socket.gethostname(), map(st.get_option, ("server.address", "browser.serverAddress"))
        names = ["localhost", machine, f"{machine}.local", *filter(None, given)]
    return any(fnmatchcase(name.lower(), own.strip().rstrip(".").lower()) for own in names)


def with_cookie(app: ASGIApp) -> ASGIApp:
    """A page gets the cookie before it connects, and later answers renew it."""

    async def renewing(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            # No proxy may keep an answer with the cookie in it, and hand it to others.
            if (
                message["type"] == "http.response.start"
                and (b"cache-control", b"no-cache") in message["headers"]
            ):
                message["headers"] = [*message["headers"], _cookie(HTTPConnection(scope))]
            await send(message)

        await app(scope, receive, send_with_cookie if scope.get("method") == "GET" else send)

    return renewing


def _cookie(request: HTTPConnection) -> tuple[bytes, bytes]:
    carrier = Response()
    carrier.set_cookie(
        COOKIE,
        request.cookies.get(COOKIE) or secrets.token_urlsafe(),
        max_age=(KEPT_HOURS + 1) * 3600,  # A tab renews it only now and then.
        path="/" + st.get_option("server.baseUrlPath").strip("/"),
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="lax",  # With "strict", a link from another site would bring none and so replace it.
    )
    return carrier.raw_headers[-1]

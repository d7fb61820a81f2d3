"""The address from which the live view fetches its cells, so that no script runs while they stream in."""

import secrets
from collections.abc import Mapping
from typing import Protocol
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from fpc_core.messages.errors import FPCError


class Feed(Protocol):
    def answer(self, query: Mapping[str, str]) -> str: ...


# A feed lasts as long as its visitor's session holds it, and only that visitor knows its token.
_feeds: WeakValueDictionary[str, Feed] = WeakValueDictionary()


def publish(feed: Feed) -> str:
    """The feed's address, relative to the dashboard's own."""
    token = secrets.token_urlsafe(24)
    _feeds[token] = feed
    return f"live-cells/{token}"


def _respond(request: Request) -> Response:
    feed = _feeds.get(request.path_params["token"])
    if feed is None:
        return PlainTextResponse("This view has ended. Reload the page.", 404)
    try:
        answer = feed.answer(request.query_params)
    except FPCError as error:
        return PlainTextResponse(str(error), 400)
    return Response(answer, media_type="application/json", headers={"Cache-Control": "no-store"})


# The dashboard may be served under a base path.
ROUTES = [Route("/{base:path}live-cells/{token}", _respond)]

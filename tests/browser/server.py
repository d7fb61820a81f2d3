"""The dashboard for the browser tests: with a clock that they can move, and a look into its memory."""

import gc
import sys
import time

import pandas as pd
from starlette.responses import JSONResponse
from starlette.routing import Route

from fpc_core.cli import main
from fpc_core.live.board import Board
from fpc_core.ui import launch
from fpc_core.ui.state import visitor

hours_ahead = 0


def probe(request):
    """The kinds of object that hold the text `marker`."""
    global hours_ahead
    hours_ahead += float(request.query_params.get("hours", 0))
    marker, kinds = request.query_params["marker"], set()
    for holder in gc.get_objects():
        if type(holder) is pd.DataFrame and marker in holder.columns:
            kinds.add("table")
        for held in gc.get_referents(holder):
            if type(held) is bytes and f"{marker},".encode() in held[:99]:
                kinds.add(type(holder).__name__)
    return JSONResponse(sorted(kinds))


if __name__ == "__main__":
    # Explore would fill its whole grid while idle, which test_board.py covers.
    Board.everything = Board.cross
    visitor.STORE.__init__(
        visitor.UPLOAD_BYTES, visitor.KEPT_HOURS * 3600, lambda: time.time() + 3600 * hours_ahead
    )
    launch._SWEEP_SECONDS, visitor._SPARE_SECONDS = 1, 10
    launch.ROUTES.append(Route("/probe", probe))
    sys.exit(main())

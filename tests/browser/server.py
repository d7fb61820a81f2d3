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
    # No other thread may run while this holds the tuples that it is building.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    kinds = holders(request.query_params["marker"])
    sys.setswitchinterval(interval)
    return JSONResponse(sorted(kinds))


def holders(marker):
    kinds = set()
    for holder in gc.get_objects():
        if type(holder) is pd.DataFrame and marker in list(getattr(holder, "columns", ())):
            kinds.add("table")
        elif any(
            type(held) is bytes and f"{marker},".encode() in held[:99] for held in gc.get_referents(holder)
        ):
            kinds.add(type(holder).__name__)
    return kinds


if __name__ == "__main__":
    # Explore would fill its whole grid while idle, which test_board.py covers.
    Board.everything = Board.cross
    visitor.STORE.__init__(
        visitor.UPLOAD_BYTES, visitor.KEPT_HOURS * 3600, lambda: time.time() + 3600 * hours_ahead
    )
    launch._SWEEP_SECONDS, visitor._SPARE_SECONDS = 1, 10
    launch.ROUTES.append(Route("/probe", probe))
    sys.exit(main())

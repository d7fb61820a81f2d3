"""The live view on a page: which board it shows, and what it tells the page on a release."""

import re
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from fpc_core.evaluation.exploring.exploration import pattern_of
from fpc_core.live.board import open_board
from fpc_core.live.grid import Task
from fpc_core.live.page import view_part
from fpc_core.live.scene import points_of
from fpc_core.live.stops import delta_stop, support_stop
from fpc_core.patterns.bitsets import NO_ITEM
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.runtime.request import Request
from fpc_core.settings.judging import Judging
from fpc_core.settings.learning import Settings
from fpc_core.study.opening import OpenWorkspace
from fpc_core.study.study import Study
from fpc_core.ui import navigation, text
from fpc_core.ui.background import background, drop, earlier_label
from fpc_core.ui.components.live_feed import LiveFeed
from fpc_core.ui.state.groups import change_settings, value_within_limits
from fpc_core.ui.state.inputs import listen
from fpc_core.ui.state.view import complaints, inspect
from fpc_core.web import WEB
from fpc_core.web.bundler import bundle

_KEY, _MINING = "live", "Mining"
_PAGES = ("tune", "findings")


@dataclass(frozen=True)
class Shown:
    """A board, and the last settings for which it was right."""

    feed: LiveFeed
    study: Study
    settings: Settings
    judging: Judging

    def is_of(self, work: OpenWorkspace) -> bool:
        """Whether only the sliders differ."""
        moved = self.settings.replace(min_support=work.settings.min_support, delta=work.settings.delta)
        return (self.study.key, moved, self.judging) == (work.study.key, work.settings, work.judging)

    def holds(self, work: OpenWorkspace) -> bool:
        cloud, settings = self.feed.board.grid.cloud, work.settings
        return self.is_of(work) and cloud.holds(settings.min_support, settings.delta)


def warm_up(study: Study, settings: Settings, judging: Judging) -> None:
    """What the first picture needs."""
    open_board(study, settings, judging).grid.piece(Task("selection", settings.min_support, settings.delta))


def find(work: OpenWorkspace) -> Shown | None:
    """Mine if need be, with progress drawn here. Meanwhile the last board of the same data stands in."""
    last: Shown | None = st.session_state.get("shown")
    if last and last.holds(work):
        drop(_MINING)
        shown = replace(last, settings=work.settings)
    else:
        if last:
            last.feed.close()
        request = Request(open_board, work.study, work.settings, work.judging)
        if (board := background(_MINING, request, wait=1.5).final) is None:
            if not last or last.study.key != work.study.key:
                return None
            if not last.is_of(work):
                text.warning(
                    earlier_label(Request(open_board, last.study, last.settings, last.judging), request)
                )
            return last
        shown = Shown(LiveFeed(board), work.study, work.settings, work.judging)
    st.session_state["shown"] = shown
    return shown


def draw(
    shown: Shown, work: OpenWorkspace, pattern: Patterns | None, min_gain: dict[str, Any] | None
) -> None:
    """`pattern` is the one to inspect."""
    is_earlier = not shown.is_of(work)
    settings, cloud = shown.settings if is_earlier else work.settings, shown.feed.board.grid.cloud
    data = {
        "feed": shown.feed.address,
        "table": str(hash(shown.study.whole.key)),
        "isEarlier": is_earlier,
        "heard": st.session_state.get("heard"),
        "complaint": complaints().get(_KEY, ""),
        "why": work.metric_reason,
        "links": {page: navigation.address(page) for page in _PAGES},
        "shown": {
            "support": support_stop(cloud, settings.min_support),
            "delta": delta_stop(settings.delta),
            "pattern": () if pattern is None else _names(pattern),
            "described": None if pattern is None else _described(pattern, settings.measure),
            "minGain": min_gain,
        },
    }
    script = bundle(WEB / "components/live.js")
    view = st.components.v2.component(
        "fpc_live", html=view_part("view.html"), css=view_part("view.css"), js=script
    )
    told = view(key=_KEY, data=data, on_setting_change=lambda: None, on_page_change=lambda: None)
    listen(_KEY, _KEY, _move)
    if told.get("page") in _PAGES:
        navigation.go_to(told["page"])


def _described(pattern: Patterns, measure: str) -> dict[str, Any]:
    return {"name": pattern.words(0), "items": _names(pattern), "points": points_of(pattern, measure)}


def _names(pattern: Patterns) -> tuple[str, ...]:
    return tuple(pattern.items[item].name for item in pattern.itemsets[0] if item != NO_ITEM)


def _move(state: dict[str, Any]) -> None:
    if not (told := state.get("setting")):
        return
    st.session_state["heard"] = told["id"]
    typed = {
        "min_support": re.sub(r"(?i)\s*rows?$|,(?=\d{3}\s*rows?$)", "", told["support"]),
        "delta": told["delta"],
    }
    declared = Settings.declared()
    moved = {
        name: value_within_limits(declared[name], declared[name].title, own) for name, own in typed.items()
    }
    items, shown = tuple(map(str, told["pattern"])), st.session_state["shown"]
    if items:  # One that cannot be read is refused, and the old one stays.
        items = _names(pattern_of(shown.study.whole, shown.settings, items))
    change_settings(**moved)
    inspect(items)

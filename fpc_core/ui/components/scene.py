"""A lesson's experiment, which follows its sliders in the browser."""

import streamlit as st

from fpc_core.runtime.request import Request
from fpc_core.settings.learning import Settings
from fpc_core.teaching.lesson import Scene
from fpc_core.ui.background import background
from fpc_core.ui.components.mounting import mount


def play(scene: Scene) -> tuple[str, Settings] | None:
    """Returns the example at which the controls were last let go."""
    key = f"scene {scene.key}"
    at = tuple(st.session_state.get(key, {}).get("at") or scene.start)
    place = st.container()
    # A single control reaches the same frames from anywhere.
    request = Request(scene.work_out, at if len(at) > 1 else scene.start)
    found = background(scene.doing, request, show_partial=True).value
    if len(at) > 1:  # The controls stay in hand while the frames around their new position are made.
        found = st.session_state[f"{key} frames"] = found or st.session_state.get(f"{key} frames")
    if found:
        with place:
            data = found | {"name": key, "at": at}
            mount("scene", '<div class="scene"></div>', data=data, key=key, on_at_change=lambda: None)
    return scene.example(*scene.values(at))

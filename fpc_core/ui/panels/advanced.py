"""The settings that are folded away."""

import streamlit as st

from fpc_core.data.class_order import class_order
from fpc_core.data.dataset import Dataset
from fpc_core.settings.judging import Judging
from fpc_core.settings.learning import Settings
from fpc_core.ui.state.controls import folded, settings_controls
from fpc_core.ui.state.view import change, current
from fpc_core.ui.state.workspace import judging_of

# The sliders have a place of their own, and cuts are set on the Data page.
_NAMES = [
    name
    for name, own in Settings.declared().items()
    if own.values.offered and name not in ("min_support", "delta")
]


def judging(data: Dataset) -> None:
    classes = sorted(data.y.unique())
    focus = {None: Judging.declared()["focus"].words(None)} | {
        classes[at]: classes[at] for at in class_order(classes)
    }
    in_use, why = judging_of(data)
    with folded(f"Judged by: {in_use.declared()['metric'].words(in_use.metric)}", "judging") as panel:
        if panel.open:
            settings_controls(Judging(), offered={"focus": focus})
            if why:
                st.caption(why)


def draw() -> None:
    settings = current().settings
    changed = settings.changes().keys() & _NAMES
    label = "Advanced settings" + f" ({len(changed)} changed)" * bool(changed)
    with folded(label, "advanced") as panel:
        if not panel.open:
            return
        with st.container(horizontal=True):
            for name, title in (("default", "Defaults"), ("paper", "Paper's recipe")):
                preset = Settings.preset(name, cuts=settings.cuts)
                st.button(title, on_click=change, kwargs={"settings": preset}, disabled=preset == settings)
        settings_controls(Settings(), *_NAMES)

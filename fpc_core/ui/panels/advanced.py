"""The settings that are folded away."""

import streamlit as st

from fpc_core.data.class_order import class_order
from fpc_core.settings.judging import Judging
from fpc_core.settings.learning import Settings
from fpc_core.study.opening import OpenWorkspace
from fpc_core.ui.state.controls import folded, settings_controls
from fpc_core.ui.state.groups import change_settings, chosen, usual_settings

# The sliders have a place of their own, and cuts are set on the Data page.
_NAMES = [
    name
    for name, own in Settings.declared().items()
    if own.values.offered and name not in ("min_support", "delta")
]


def judging(work: OpenWorkspace) -> None:
    classes = sorted(work.data.y.unique())
    focus = {None: Judging.declared()["focus"].words(None)} | {
        classes[at]: classes[at] for at in class_order(classes)
    }
    in_use, why = work.judging, work.metric_reason
    with folded(f"Judged by: {in_use.declared()['metric'].words(in_use.metric)}", "judging") as panel:
        if panel.open:
            settings_controls(Judging(), offered={"focus": focus})
            if why:
                st.caption(why)


def draw() -> None:
    settings = chosen(usual := usual_settings())
    changed = settings.changes(usual).keys() & _NAMES
    label = "Advanced settings" + f" ({len(changed)} changed)" * bool(changed)
    with folded(label, "advanced") as panel:
        if not panel.open:
            return
        with st.container(horizontal=True):
            for title, recipe in (("Defaults", usual), ("Paper's recipe", Settings.preset("paper"))):
                preset = recipe.replace(cuts=settings.cuts)
                st.button(
                    title, on_click=change_settings, kwargs=preset.to_dict(), disabled=preset == settings
                )
        settings_controls(usual, *_NAMES)

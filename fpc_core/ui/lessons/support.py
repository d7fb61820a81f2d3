"""How support limits gain, and how that sets min support."""

import streamlit as st

from fpc_core.settings.learning import Settings
from fpc_core.teaching.scenes.basics import Bound
from fpc_core.teaching.scenes.mined import MinSupport, RealPatterns
from fpc_core.ui.components.scene import play
from fpc_core.ui.lessons.lesson import Lesson, on_sample
from fpc_core.ui.state.workspace import sample_study


def _bound() -> tuple[str, Settings]:
    example = play(Bound())
    with st.expander("Real patterns under the bound", key="real patterns", on_change="rerun") as panel:
        if panel.open:
            for column, name in zip(st.columns(2), ("austral", "sonar"), strict=True):
                with column:
                    play(RealPatterns(name, sample_study(name)))
    return example


BOUND = Lesson(
    "The bound",
    "Rare patterns cannot say much, nor can common ones",
    "Fix how many rows a pattern matches. Its gain is then highest when those rows are as pure as they can "
    "be: at an end of the first chart's curve. Do that for every support, "
    "and you have the bound.",
    "set confidence to 100% and slide support down to 1%. Then set the prior to 20%: why two peaks?",
    _bound,
)
MIN_SUPPORT = Lesson(
    "Min support",
    "The bound tells you where to set min support",
    "Choose the least gain worth keeping, go across to the bound, and read off the support below. No rarer "
    "pattern can reach that gain, so the miner may skip them all unseen. Here we mine both ways, and count.",
    "look for a point in the shaded part that is above the dashed line. Why will you never find one?",
    lambda: on_sample(MinSupport, ["austral", "sonar", "breast", "cleve", "vote"]),
)

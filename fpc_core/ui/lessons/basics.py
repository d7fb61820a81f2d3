"""Testing, combinations and information gain."""

import streamlit as st

from fpc_core.runtime.request import Request
from fpc_core.settings.learning import Settings
from fpc_core.teaching import lessons
from fpc_core.teaching.scenes.basics import Gain, Testing
from fpc_core.teaching.scenes.xor import xor_plane
from fpc_core.ui import show
from fpc_core.ui.background import background
from fpc_core.ui.components.scene import play
from fpc_core.ui.lessons.lesson import Lesson, finding
from fpc_core.ui.state.workspace import sample_study


def _xor() -> tuple[str, Settings]:
    plane, experiment = st.columns(2, gap="large")
    with plane:
        show.chart(xor_plane(), "plane")
        st.caption(
            "Drag to turn it. Lifted by *xy*, the classes lie on either side of the plane *x* + *y* − "
            "2*xy* = ½."
        )
    with experiment:
        noise = st.slider("Labels flipped at random", 0, 50, 0, 5, "%d%%")
        extra = st.slider("Irrelevant columns", 0, 30, 0)
        name = f"xor-{noise}-{extra}"
        if found := background("Testing", Request(lessons.xor, sample_study(name)), wait=2).final:
            gains, patterns, items = found
            finding(
                f"The best single item has **{gains[1]:.4f}** bits of gain; the best pair has "
                f"**{gains[2]:.4f}**.\n\n"
                f"On rows it has not seen, a linear SVM gets **{items:.0%}** right with single items, and "
                f"**{patterns:.0%}** with patterns."
            )
    return name, lessons.XOR_SETTINGS


TRAIN_TEST = Lesson(
    "Testing",
    "Build on some rows, test on others",
    "Who gets tenure? Fit a rule to the six training rows, then see how it does on six it never saw. "
    "Only the second score says what to expect of a newcomer.",
    "find the rule that does best on the test rows. Why can you no longer trust that score?",
    lambda: play(Testing()),
)
XOR = Lesson(
    "Combinations",
    "Combinations see what single values cannot",
    "The class is 1 when exactly one of *x* and *y* is 1. Knowing either alone tells you nothing, and no "
    "straight line separates the classes. Add the pattern “*x* = 1 and *y* = 1” as a third axis, and a "
    "flat plane does.",
    "flip 20% of the labels, then add irrelevant columns. Which hurts more? What happens at 50%?",
    _xor,
)
GAIN = Lesson(
    "Gain",
    "Information gain is the doubt that a pattern removes",
    "Entropy measures doubt about the class: 1 bit for an even split, 0 for certainty. A pattern divides "
    "the rows into matched and unmatched. Its gain is the entropy before, less that of the two parts "
    "weighted by their size.",
    "make the gain exactly 0, then put the point on the bound. What do such tables have in common?",
    lambda: play(Gain()),
)

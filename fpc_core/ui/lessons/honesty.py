"""Three ways to be misled: by copies, by sheer numbers, and by peeking."""

from fpc_core.teaching.scenes.mined import Leakage, Overfitting, Redundancy
from fpc_core.ui.lessons.lesson import Lesson, on_sample

REDUNDANCY = Lesson(
    "Redundancy",
    "The best ten patterns are often one pattern ten times",
    "Add a harmless item to a good pattern and you have another good pattern, on nearly the same rows. So "
    "the top of the list is full of copies. MMRFS marks each pattern down for its overlap with those "
    "already picked. Accuracy here is an SVM's on these few patterns alone.",
    "switch to tic-tac-toe, whose best patterns hardly overlap. What is left for MMRFS to do?",
    lambda: on_sample(Redundancy, ["wine", "zoo", "vehicle", "austral", "tic-tac-toe"]),
)
OVERFITTING = Lesson(
    "Overfitting",
    "More patterns can be worse",
    "As min support falls, thousands of rare patterns appear. Given them all, the classifier can memorise "
    "its training rows, accidents included, and does worse on new ones. Selection keeps a few, and often "
    "avoids that.",
    "slide on down to 2%, and watch the red lines part. Then take monks-1, which has no noise.",
    lambda: on_sample(Overfitting, ["austral", "cleve", "monks-1"]),
)
LEAKAGE = Lesson(
    "Leakage",
    "Selecting before cross-validation finds signal in noise",
    "These are Sonar's rows with the labels shuffled. Among thousands of patterns, some fit those labels "
    "by luck. Select them on all rows, and the test rows have helped to choose them: the luck is there in "
    "every fold.",
    "go through a few shuffles. Does the honest score ever beat the optimistic one?",
    lambda: on_sample(Leakage, [f"sonar-shuffled-{number}" for number in range(1, 21)]),
)

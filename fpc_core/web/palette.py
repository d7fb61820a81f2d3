"""Colours and axis titles that the figures and the live view share. Each colour reads on light and dark."""

# After Okabe and Ito's palette for colour-blind readers.
_CLASS_COLOURS = ("#2380CF", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#A89B00", "#9C6B3F")
PATTERNS = "#7C5CE0"
ITEMS = "#1B9AA6"
NEUTRAL = "#858C99"
ALERT = "#DE4B50"

SUPPORT_AXIS = "Support (share of all rows matched)"
SCORE_AXES = {"information_gain": "Information gain (bits)", "fisher_score": "Fisher score"}


def class_colour(position: int) -> str:
    """By the class's place in sorted order, so it is the same on every page."""
    return _CLASS_COLOURS[position % len(_CLASS_COLOURS)]

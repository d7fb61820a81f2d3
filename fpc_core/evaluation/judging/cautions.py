"""What flatters a score, and only the user can mend: cuts set by hand, and test rows that are not new."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from fpc_core.data.parsing.notation import TableNotation
from fpc_core.learners.split import Split
from fpc_core.learners.splitting.copies import LEAST_COPIED, equal_rows
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import count, listing


def own_cuts(cuts: Any) -> tuple[Note, ...]:
    if not cuts:
        return ()
    text = (
        f"This uses your own cuts in {listing(dict(cuts))}, the same in every fold. If they were chosen by "
        "looking at the classes, the scores are too high."
    )
    return (Note("own_cuts", text, is_warning=True),)


def copied_tests(frame: pd.DataFrame, test: pd.DataFrame) -> Iterator[Note]:
    """A warning if more test rows equal a training row than training rows equal each other."""
    rows = equal_rows(TableNotation.of(frame).attach(pd.concat([frame, test], ignore_index=True)))
    own, tested = pd.Series(rows[: len(frame)]), pd.Series(rows[len(frame) :])
    seen, usual = tested.isin(own), own.duplicated(keep=False).mean()
    if seen.mean() - usual >= max(LEAST_COPIED, 3 * np.sqrt(usual * (1 - usual) / len(test))):
        text = f"The training table also holds {seen.sum():,} of the {count(len(test), 'test row')}."
        yield Note("copies", f"{text} Leave them out of one.", is_warning=True)


def crossings(own: Split, theirs: Split) -> Iterator[Note]:
    """Warnings about the groups and times of a test table, which are numbered as the training rows' are."""
    if own.groups is not None and theirs.groups is not None:
        text = (
            "The training table holds the group of {}, so the scores do not tell how new groups would fare."
        )
        if shared := np.isin(theirs.groups, own.groups).sum():
            yield Note("shared_groups", text.format(count(shared, "test row")), is_warning=True)
    if own.order is not None and theirs.order is not None:
        text = "The training rows reach the time of {}, so the scores do not tell how later rows would fare."
        if early := (theirs.order <= own.order.max()).sum():
            yield Note("not_later", text.format(count(early, "test row")), is_warning=True)

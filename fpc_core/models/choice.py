"""Which model a user chose, and what it is to leave out."""

from dataclasses import dataclass

from fpc_core.models.registry import MODELS
from fpc_core.settings.declaration import Declared, Stage, one_of, setting, texts

SAVED = "saved"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ModelSettings(Declared):
    model: str = setting(
        "patterns",
        Stage.LEARNING,
        "Model",
        "The scorecard is the easiest to read, and the ensemble the most accurate on larger tables.",
        one_of({name: model.title for name, model in MODELS.items()} | {SAVED: "A saved model file"}),
    )
    without_lines: tuple[str, ...] = setting(
        (),
        Stage.LEARNING,
        "Drop lines",
        "The card is fitted again without them, or their like.",
        texts("a line, as the card prints it"),
    )
    without_columns: tuple[str, ...] = setting(
        (),
        Stage.LEARNING,
        "Forbid columns",
        "The model is fitted again, and uses none of them.",
        texts("a column's name", names_columns=True),
    )

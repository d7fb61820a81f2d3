"""All that a visitor chose about one table. It holds no rows, and the address holds all of it."""

from dataclasses import dataclass, field
from typing import Any

from fpc_core.settings.learning import Settings
from fpc_core.settings.text import setting_text

UPLOAD, SERVED = "upload", "served"


@dataclass(frozen=True)
class HeldOut:
    """`groups` and `order` name columns, and `test` a file. With nothing chosen, rows are shuffled."""

    groups: str | None = None
    order: str | None = None
    copies_together: bool = False
    test: str | None = None

    def __bool__(self) -> bool:
        return self != HeldOut()

    def texts(self) -> dict[str, str]:
        """What is chosen, as in a link."""
        return {name: setting_text(value) for name, value in vars(self).items() if value}


@dataclass(frozen=True)
class View:
    """`data` is a sample's name, SERVED, or an upload's key. It is never a path.

    A choice about a column stays while the table lacks that column, and applies again once it is back.
    `parameters` are the pages' own, as text.
    """

    data: str = "austral"
    settings: Settings = field(default_factory=Settings)
    target: str | None = None
    target_cuts: tuple[float, ...] = ()
    roles: dict[str, str] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    split: HeldOut = field(default_factory=HeldOut)
    pattern: tuple[str, ...] = ()  # The items of the one that is inspected.
    parameters: dict[str, str] = field(default_factory=dict)


def upload_key(file_name: str) -> str:
    return f"{UPLOAD}:{file_name}"


def is_upload(data: str) -> bool:
    return data.partition(":")[0] == UPLOAD


def is_file(data: str) -> bool:
    return data == SERVED or is_upload(data)

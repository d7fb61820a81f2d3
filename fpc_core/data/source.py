"""Where a table comes from: all that is needed to read it again."""

from dataclasses import dataclass, field
from typing import Any

from fpc_core.data.options import Options
from fpc_core.data.reading import read_table
from fpc_core.data.samples import sample_table
from fpc_core.data.table import Table
from fpc_core.messages.errors import FPCError


@dataclass(frozen=True, eq=False)
class Source:
    """A sample by its name, or a file with its `content` and the `options` of `read_table`."""

    name: str
    content: bytes | None = field(default=None, repr=False)
    options: dict[str, Any] = field(default_factory=dict)
    # False keeps a sample's classes as bare codes, for output that programs read.
    class_names: bool = True

    @property
    def is_sample(self) -> bool:
        return self.content is None

    def read(self) -> Table:
        if self.content is None:
            return sample_table(self.name, class_names=self.class_names)
        return read_table(self.content, name=self.name, **checked_reading(self.options))


def checked_reading(options: dict[str, Any]) -> dict[str, Any]:
    if unknown := options.keys() - Options().in_effect().keys():
        raise FPCError(f"A file has no reading option named {min(unknown)!r}.")
    checked = Options(**options).in_effect()
    return {name: checked[name] for name, value in options.items() if value is not None}

"""All that a user chose about a table. A page, a link, the flags and a workspace file each only make one."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

from fpc_core.data.table import match_names
from fpc_core.models.choice import ModelSettings
from fpc_core.settings.declaration import Declared, Setting
from fpc_core.settings.findings import FindingSettings
from fpc_core.settings.judging import Judging, ThresholdSettings
from fpc_core.settings.learning import Settings
from fpc_core.settings.rules import RuleSettings
from fpc_core.settings.table import OFF, SplitSettings, TableSettings
from fpc_core.settings.text import Group, read_settings, read_value, setting_text, typed_form

GROUPS: tuple[type[Declared], ...] = (
    TableSettings,
    SplitSettings,
    Settings,
    Judging,
    ThresholdSettings,
    ModelSettings,
    RuleSettings,
    FindingSettings,
)


def choice_name(kind: type[Declared], name: str) -> str:
    """Groups share a name, such as `focus`, but those of `Settings` and of the rules are their own."""
    owner = next((own for own in (Settings, RuleSettings) if name in own.declared()), kind)
    return name if owner is kind else f"{kind.__name__.removesuffix('Settings').lower()}_{name}"


CHOICES: dict[str, Setting] = {
    choice_name(kind, name): own for kind in GROUPS for name, own in kind.declared().items()
}


@dataclass(frozen=True)
class Workspace:
    """`data` names the table, and `choices` has the rest as typed in a link. It holds no rows.

    A choice that is not there is left open, and the table decides it. One that no group in `GROUPS`
    declares is a page's own. `pattern` has the items of the pattern that is being inspected.

    >>> Workspace("iris").choosing(Settings(), delta=2).choices
    {'delta': '2'}
    """

    data: str = "austral"
    choices: Mapping[str, str] = field(default_factory=dict)
    pattern: tuple[str, ...] = ()

    @property
    def table(self) -> TableSettings:
        return self.chosen(TableSettings())

    @property
    def split(self) -> SplitSettings:
        return self.chosen(SplitSettings())

    def texts(self, kind: type[Declared]) -> dict[str, str]:
        """What is chosen of this group."""
        names = {name: choice_name(kind, name) for name in kind.declared()}
        return {name: self.choices[own] for name, own in names.items() if own in self.choices}

    def chosen(self, usual: Group) -> Group:
        """`usual` has the values for what is left open."""
        return read_settings(usual, self.texts(type(usual)))

    def choosing(self, usual: Declared, **changes: Any) -> Self:
        """A value that is the usual one is left open again. Raises `FPCError` for one that is refused."""
        wanted = usual.replace(**changes)
        changed = wanted.changes(usual)
        return self.with_texts(
            {choice_name(type(usual), n): typed_form(wanted, n) if n in changed else None for n in changes}
        )

    def with_texts(self, texts: Mapping[str, str | None]) -> Self:
        """None leaves a choice open."""
        merged = {**self.choices, **texts}
        return replace(self, choices={name: text for name, text in merged.items() if text is not None})

    def for_columns(self, columns: Sequence[str], insisted: Collection[str] = ()) -> tuple[Self, list[str]]:
        """Every choice in this table's own spelling of its columns, and the columns that the table lacks.

        Those are left out, but for the choices that are `insisted` on.
        """
        absent: list[str] = []

        def respelled(choice: str, name: str) -> str | None:
            if found := {name: name} if name in columns else match_names([name], columns):
                return found[name]
            if name.lower() in OFF:
                return name
            absent.append(name)
            return name if choice in insisted else None

        texts = {
            name: _respelled(read_value(own, self.choices[name]), partial(respelled, name))
            for name, own in CHOICES.items()
            if own.values.names_columns and name in self.choices
        }
        if "target" in texts and texts["target"] is None:
            texts["target_cuts"] = None
        return self.with_texts(texts), list(dict.fromkeys(absent))


def _respelled(value: Any, respelled: Callable[[str], str | None]) -> str | None:
    if isinstance(value, dict):
        value = {own: entry for name, entry in value.items() if (own := respelled(name))}
    elif isinstance(value, list):
        value = [own for name in value if (own := respelled(str(name)))]
    elif value is not None:
        value = respelled(str(value))
    return setting_text(value) if value else None

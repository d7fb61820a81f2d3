"""Any declared group of settings, kept in the workspace and so in the address."""

from typing import Any

from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import worded
from fpc_core.settings.declaration import Declared, Setting
from fpc_core.settings.learning import Settings
from fpc_core.settings.text import Group, read_value
from fpc_core.study.workspace import choice_name
from fpc_core.ui import text
from fpc_core.ui.state.view import complain, complaints, current, look_at, set_parameters
from fpc_core.ui.state.workspace import in_force, loaded

LINK = "link "  # A complaint about the address is drawn above the page.


def chosen(usual: Group) -> Group:
    """The visitor's values for this group. `usual` holds those that apply until others are chosen."""
    group = usual
    for name, typed in in_force().texts(type(usual)).items():
        try:
            group = group.replace(**{name: value_within_limits(usual.declared()[name], name, typed)})
        except FPCError as error:
            text.warning(leave_out(choice_name(type(usual), name), error))
    return group


def choose(usual: Declared, **changes: Any) -> None:
    """Raises `FPCError` for a value that the declaration refuses."""
    look_at(current().choosing(usual, **changes))


def usual_settings() -> Settings:
    """Those that this table starts with."""
    study = loaded().study
    return study.starting_settings if study else Settings()


def change_settings(**changes: Any) -> None:
    choose(usual_settings(), **changes)


def value_within_limits(declared: Setting, called: str, typed: str) -> Any:
    value, most = declared.values.accept(called, read_value(declared, typed)), declared.values.most_on_server
    if most and (value or 0) > most:
        raise FPCError(f"The dashboard allows at most {most:,}.")
    return value


def left_out(name: str, error: FPCError) -> str:
    return f"The link's {name} was left out. {worded(error, 'page')}"


def leave_out(name: str, error: FPCError) -> str:
    """Drop a parameter that cannot be used, and return the reason."""
    earlier = complaints()
    set_parameters(**{name: None})
    for about, message in (earlier | {LINK + name: left_out(name, error)}).items():
        complain(about, message)
    return left_out(name, error)

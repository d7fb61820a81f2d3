"""Any declared group of settings, kept in the view and so in the address."""

from typing import Any

from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import worded
from fpc_core.settings.declaration import Declared, Setting
from fpc_core.settings.learning import RuleSettings, Settings
from fpc_core.settings.text import Group, read_value, setting_text
from fpc_core.ui import text
from fpc_core.ui.state.view import change_settings, complain, complaints, current, parameter, set_parameters

LINK = "link "  # A complaint about the address is drawn above the page.


def chosen(usual: Group) -> Group:
    """The visitor's values for this group. `usual` holds those that apply until others are chosen."""
    if isinstance(settings := current().settings, type(usual)):
        return settings
    group = usual
    for name in usual.declared():
        if (typed := parameter(name_in_address(usual, name))) is not None:
            try:
                group = read_within_limits(group, name, typed)
            except FPCError as error:
                text.warning(leave_out(name_in_address(usual, name), error))
    return group


def choose(usual: Declared, **changes: Any) -> None:
    """Raises `FPCError` for a value that the declaration refuses."""
    if isinstance(usual, Settings):
        change_settings(**changes)
        return
    wanted = usual.replace(**changes)
    texts = {name: typed_form(wanted, name) for name in changes}
    set_parameters(
        **{
            name_in_address(usual, name): None if typed == typed_form(usual, name) else typed
            for name, typed in texts.items()
        }
    )


def typed_form(group: Declared, name: str) -> str:
    """The text that `read_settings` reads as this group's value."""
    value = group.to_dict()[name]
    return "" if value is None and group.declared()[name].values.is_users_text else setting_text(value)


def name_in_address(group: Declared, name: str) -> str:
    """Groups share a name, such as `focus`, but those of `Settings` and of the rules are their own."""
    if any(name in kind.declared() and not isinstance(group, kind) for kind in (Settings, RuleSettings)):
        return f"{type(group).__name__.removesuffix('Settings').lower()}_{name}"
    return name


def read_within_limits(group: Group, name: str, typed: str) -> Group:
    return group.replace(**{name: value_within_limits(group.declared()[name], name, typed)})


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

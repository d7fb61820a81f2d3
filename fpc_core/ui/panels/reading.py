"""Each guess about how a file is read, with a way to overrule it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from fpc_core.data.options import FORMATS, SEPARATOR_NAMES
from fpc_core.data.overrides import CONTROLS
from fpc_core.data.table import Table
from fpc_core.messages.wording import quote
from fpc_core.ui.state.controls import button, complaint, control

_GUESS = ("guess",)  # No sheet can have this name.
_ENCODINGS = "utf-8 utf-16 cp1252 cp1250 cp1251 iso-8859-15 mac-roman shift_jis gb18030 big5 euc-kr"
_YES_NO = {True: "Yes", False: "No"}
_CHOICES: dict[str, tuple[dict[Any, str], str]] = {
    "format": ({name: name for name in FORMATS}, "The kind of file."),
    "encoding": ({name: name for name in _ENCODINGS.split()}, "Change it if accents or € look wrong."),
    "separator": ({**SEPARATOR_NAMES, "none": "none"}, "What stands between the cells of a row."),
    "decimal": ({".": "point", ",": "comma"}, "Whether 1,234 is a thousand and more, or one and a bit."),
    "header": (_YES_NO, "Whether the first row holds the columns' names."),
    "skip_rows": ({rows: str(rows) for rows in range(51)}, "Rows above the table, such as a title."),
    "day_first": (_YES_NO, "Whether 08/01/2024 is in January."),
    "merge_spellings": (_YES_NO, "Whether Basic and basic are one value."),
    "keep_totals": (_YES_NO, "Whether a row of totals stays in the table."),
}
_BASKETS = {
    "basket": "For a file with a line for each order and product: the column that names the order.",
    "item": "The column that names the product.",
}
_CASES = {
    "case": "For an event log, with a line for each step: the column that names the visit, patient or case.",
    "step": "The column that names what happened.",
    "time": "The column that orders the steps. Without it they keep the order of the lines.",
}
_GATHERINGS = {"basket": ("items", _BASKETS), "case": ("a sequence", _CASES)}
_WIDTHS = {width: str(width) for width in range(1, 52, 2)}


def reading_controls(
    place: str,
    table: Table | None,
    given: dict[str, Any],
    store: Callable[[dict[str, Any]], None],
    is_to_score: bool = False,
) -> None:
    """`store` gets all the options that the visitor has now given, and may refuse them."""
    guessed = table.options if table else {}

    def set_option(name: str, value: Any) -> None:
        others = {own: old for own, old in given.items() if own != name}
        store(others if value == _GUESS else others | {name: value})

    def choice(name: str, choices: dict[Any, str], hint: str) -> None:
        is_guessed = name not in given and guessed.get(name) is not None
        titles = {_GUESS: f"Guess: {choices.get(guessed[name], guessed[name])}" if is_guessed else "Guess"}
        titles |= choices
        if name in given and given[name] not in choices:
            titles[given[name]] = str(given[name])
        value, on_change = given.get(name, _GUESS), partial(set_option, name)
        control(
            st.selectbox, CONTROLS[name], f"{place} {name}", value, on_change, titles, help=hint, width=170
        )

    with st.container(horizontal=True):
        if sheets := table.sheets if table else ():
            choice("sheet", {name: name for name in sheets}, "The workbook's sheet that holds the table.")
        elif "sheet" in given:
            choice("sheet", {}, "This file has no such sheet.")
        for name, (choices, hint) in _CHOICES.items():
            choice(name, choices, hint)
        if "window" in given or guessed.get("window"):
            choice("window", _WIDTHS, "How many letters around a position predict its label.")
    _missing(place, given, set_option, is_to_score)
    if table:
        for unit in _GATHERINGS:
            _gathering(place, unit, table, given, store)


def _missing(
    place: str, given: dict[str, Any], set_option: Callable[[str, Any], None], is_to_score: bool
) -> None:
    control(
        st.text_input,
        CONTROLS["missing"],
        f"{place} missing",
        ", ".join(given.get("missing", ())),
        lambda typed: set_option("missing", [w.strip() for w in typed.split(",")] if typed else _GUESS),
        placeholder="Those that the model knows" if is_to_score else "The usual ones, such as ? and N/A",
        help="Separate them with commas.",
    )
    effect = "add to those that the model knows" if is_to_score else "take the place of the usual ones"
    st.caption(f"The spellings that you type {effect}. A blank cell is always missing.")


def _gathering(
    place: str, unit: str, table: Table, given: dict[str, Any], store: Callable[[dict[str, Any]], None]
) -> None:
    """The columns only count together, so a button hands them over."""
    about, (result, hints) = f"{place} {unit}s", _GATHERINGS[unit]
    part = list(hints)[1]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if table.options.get(unit):
            whole, own = quote(table.options[unit]), quote(table.options[part])
            st.text(f"One row for each {whole}, with its {own} as {result}.")
            others = {name: value for name, value in given.items() if name not in hints}
            if unit == "case":  # Or the log would be recognised again.
                others["format"] = table.options["format"]
            button("Back to one row a line", about, store, others, key=f"{about} off")
        elif not any(map(table.options.get, _GATHERINGS)):
            names = {
                name: st.selectbox(
                    CONTROLS[name], list(table.frame), None, key=f"{place} {name}", help=hint, width=170
                )
                for name, hint in hints.items()
            }
            wanted = given | {name: own for name, own in names.items() if own is not None}
            is_open = None in (names[unit], names[part])
            button(f"Gather lines into {unit}s", about, store, wanted, key=f"{about} on", disabled=is_open)
    complaint(about)

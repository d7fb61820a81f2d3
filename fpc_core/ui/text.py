"""Messages that may quote users' text, which Markdown must not touch."""

import re
from collections.abc import Iterable

import streamlit as st

from fpc_core.messages.notes import is_warning, worded

# Between two letters an underscore marks nothing.
_MARKUP = re.compile(
    r"(?<![a-zA-Z0-9])_|_(?![a-zA-Z0-9])|[*`\[\]<>$~\\|#@&^{}]|:.|--|www\.|(?i:\((?:[cpr]|tm)\))|=>|\+-"
)


def literal(message: object) -> str:
    """Put each word that Markdown would change in a code span."""
    words = worded(message, "page") if isinstance(message, str | Exception) else str(message)
    return " ".join(_code(word) if _MARKUP.search(word) else word for word in words.split())


def _code(word: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", word)), default=0) + 1)
    return f"{fence} {word} {fence}"


def error(message: str | Exception) -> None:
    st.error(literal(message), icon=":material/error:")


def warning(message: str | Exception) -> None:
    st.warning(literal(message), icon=":material/warning:")


def info(message: str) -> None:
    st.info(literal(message), icon=":material/info:")


def caption(message: str | Exception) -> None:
    st.caption(literal(message))


def notes(messages: Iterable[str]) -> None:
    """Warnings stand out; the rest is small print."""
    messages = list(messages)
    for message in messages:
        if is_warning(message):
            warning(message)
    if small_print := [worded(message, "page") for message in messages if not is_warning(message)]:
        caption(" ".join(small_print))

"""What a result says about itself. Code looks at a note's `code`, never at its words."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, Self

Surface = Literal["library", "command", "page"]


@dataclass(frozen=True)
class Remedy:
    """What the reader can do about a note, as a sentence for each place where it is read."""

    library: str
    command: str
    page: str


class Note(str):
    """A sentence with a `code`. As text it names its remedy in the library's words.

    It can also be the message of an `FPCError`.

    >>> note = Note("decimal", "1,234 could be either.", Remedy("Pass decimal.", "Pass --decimal.", ""))
    >>> note.code, str(note), worded(note, "command")
    ('decimal', '1,234 could be either. Pass decimal.', '1,234 could be either. Pass --decimal.')
    """

    code: str
    text: str
    remedy: Remedy | None
    is_warning: bool

    def __new__(cls, code: str, text: str, remedy: Remedy | None = None, is_warning: bool = False) -> Self:
        note = super().__new__(cls, f"{text} {remedy.library}".rstrip() if remedy else text)
        note.code, note.text, note.remedy, note.is_warning = code, text, remedy, is_warning
        return note

    def __reduce__(self) -> tuple[Any, ...]:
        return Note, (self.code, self.text, self.remedy, self.is_warning)

    def after(self, lead: str) -> "Note":
        """The same note, with these words in front."""
        return Note(self.code, f"{lead} {self.text}", self.remedy, self.is_warning)


def worded(message: str | Exception, surface: Surface) -> str:
    """A note, or an error that was raised with one, in the words of this surface."""
    note = message.args[0] if isinstance(message, Exception) and message.args else message
    if isinstance(note, Note) and note.remedy:
        return f"{note.text} {getattr(note.remedy, surface)}".rstrip()
    return str(message)


def find_note(notes: Iterable[str], code: str) -> Note | None:
    return next((note for note in notes if isinstance(note, Note) and note.code == code), None)


def is_warning(note: str) -> bool:
    """A note from a model file is plain text."""
    return isinstance(note, Note) and note.is_warning

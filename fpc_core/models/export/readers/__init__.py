"""Cells read in another language as a feature reads them: one reader for each kind of column.

A reader takes the spellings that it can read exactly, by the feature's own description. It doubts any other.
"""

from fpc_core.items.kinds.feature import Feature
from fpc_core.models.export.language import Language
from fpc_core.models.export.readers.categories import CategoryReader, PresenceReader
from fpc_core.models.export.readers.dates import DateReader
from fpc_core.models.export.readers.numbers import NumberReader
from fpc_core.models.export.readers.reader import Reader, refusal
from fpc_core.models.export.readers.terms import ListReader, TextReader

READERS: dict[str, type[Reader]] = {
    "number": NumberReader,
    "category": CategoryReader,
    "presence": PresenceReader,
    "date": DateReader,
    "list": ListReader,
    "text": TextReader,
}


def reader_for(feature: Feature, language: Language, cell: str = "") -> Reader:
    """`cell` stands for the cell, if it is not to be taken straight from the table."""
    if feature.kind not in READERS:
        raise refusal(feature, language)
    return READERS[feature.kind](feature, language, cell or language.cell(feature.column))

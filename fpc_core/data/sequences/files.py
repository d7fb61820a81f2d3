"""The text formats that sequences are published in: FASTA, SPMF's, and a labelled residue a line."""

import re
from collections import Counter

import pandas as pd

from fpc_core.data.cells import Cells, unique_names
from fpc_core.data.limits import MAX_CLASSES
from fpc_core.data.options import Options
from fpc_core.data.overrides import guessed
from fpc_core.data.sequences.steps import write_steps
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note
from fpc_core.messages.wording import count, listing, quote

SEQUENCE, CLASS = "sequence", "class"
_STARTS = {
    "fasta": r"(?:\s|;.*\n)*+>.*\n\s*(?:;.*\n)*[A-Za-z*.-][A-Za-z*. -]*\s*?(?:\n|\Z)",
    "spmf": r"(?:\s|[#%@].*\n)*+(?:\S+[ \t]+)?(?:(?:<?\d+>? +)+-1 +)+(?:\d+ +)*-2[ \t]*(?:\n|\Z)",
    "residues": r"(?:\s|#.*\n)*+<>\s*\n[A-Z] \S\s",
}
_CLASS_KEYS = re.compile(r"class|label|target|y", re.IGNORECASE)
_KEYED = re.compile(r"\[?\b([A-Za-z_]\w*)=([^\s|;,\]]+)\]?")


def read_sequence_file(text: str, options: Options) -> Cells | None:
    """None if the text is in some other format."""
    if is_guessed := options.format is None:
        start = _plain_lines(text[: 2**20])
        options.format = next((name for name, pattern in _STARTS.items() if re.match(pattern, start)), None)
    match options.format:
        case "fasta":
            frame = _fasta(_plain_lines(text), options)
        case "spmf" | "spmf-labelled":
            frame = _spmf(_plain_lines(text), options, is_guessed)
        case "residues":
            frame = _residues(_plain_lines(text))
        case _:
            return None
    if not len(frame):
        raise FPCError(guessed("format", f"The file has no sequence in the format {options.format}."))
    return Cells(
        frame.astype("str"),
        types=dict.fromkeys(frame, "category"),
        target=CLASS if CLASS in frame else None,
        ignored=tuple(frame.columns.drop([SEQUENCE, CLASS], errors="ignore")),
        missing_mark="",
        roles={SEQUENCE: "sequence"},
    )


def _plain_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _fasta(text: str, options: Options) -> pd.DataFrame:
    """A header's other fields become columns too, which are set aside: any may be chosen as the target."""
    records = [record.partition("\n") for record in re.split(r"(?m)^>", re.sub(r"(?m)^;.*\n", "", text))[1:]]
    frame = _header_fields([header.strip() for header, _, _ in records])
    frame[SEQUENCE] = ["".join(letters.split()).removesuffix("*") for _, _, letters in records]
    if CLASS in frame:
        classes = listing(frame[CLASS].dropna().unique())
        text = f"Read {count(len(frame), 'FASTA record')}, with the class from each header: {classes}."
        options.notes.append(guessed("target", text, "fasta"))
    else:
        text = "The FASTA headers name no class. To learn from them, write each as in “>name class”."
        options.notes.append(Note("fasta", text))
    return frame


def _header_fields(headers: list[str]) -> pd.DataFrame:
    """The class is the field called so; or the first with a few values that recur; or the name's stem."""
    mark = next((mark for mark in "|\t;," if all(mark in header for header in headers)), None)
    rows = []
    for header in headers:
        plain = (_KEYED.sub("", header).strip() or header).split(mark)
        rows.append(
            {f"header_{at + 1}": part.strip() or None for at, part in enumerate(plain[:10])}
            | dict(_KEYED.findall(header))
        )
    names = [
        name for name, uses in Counter(name for row in rows for name in row).items() if 2 * uses > len(rows)
    ]
    fields = pd.DataFrame(rows, columns=names, dtype="str").rename(columns={"header_1": "name"})
    fields.columns = unique_names([SEQUENCE, *fields.columns], [])[1:]
    if not names:
        return fields
    first = fields.iloc[:, 0].str
    stems = [
        first.replace(r"[\W_]*\d+$|^\d+[\W_]*", "", regex=True),
        first.extract(r"[_:-]([^_:-]+)$")[0],
        first.extract(r"^([^_:-]+)[_:-]")[0],
    ]
    most = min(MAX_CLASSES, max(2, len(rows) // 3))
    named = [name for name in fields if _CLASS_KEYS.fullmatch(name)]
    options = [fields[name] for name in named] or [
        values
        for values in (*(fields[name] for name in fields), *stems)
        if 1 < values.nunique() <= most and values.nunique() < len(rows) and values.notna().all()
    ]
    if not options:
        return fields
    is_field = any(options[0].equals(fields[name]) for name in fields if name == options[0].name)
    return fields.drop(columns=[options[0].name] if is_field else []).assign(**{CLASS: options[0]})


def _spmf(text: str, options: Options, is_guessed: bool) -> pd.DataFrame:
    """Events are numbers, -1 ends a step and -2 a sequence. `@ITEM=7=tea` names an event; `<3>` is a time."""
    names, rows = dict(re.findall(r"(?m)^@ITEM=(\d+)=(.+)", text)), []
    for number, line in enumerate(text.split("\n"), 1):
        if (words := line.split()) and words[0][0] not in "#%@":
            if not re.fullmatch(r"(?:(?:\d+|-1|<\d+>) )*-2", " ".join(words[len(words) > 1 :])):
                raise FPCError(
                    f"Line {number:,} is no SPMF sequence, which is numbers with -1 after each step and "
                    f"-2 at the end: {quote(line)}."
                )
            rows.append([word for word in words[:-1] if word[0] != "<"])
    if is_guessed and _starts_with_class(rows):
        options.format = "spmf-labelled"
    classes = (
        {CLASS: [row.pop(0) if row else None for row in rows]} if options.format == "spmf-labelled" else {}
    )
    steps = ([step.split() for step in " ".join(row).split("-1")] for row in rows)
    cells = [
        write_steps([[names.get(event, event) for event in step] for step in row if step]) for row in steps
    ]
    lead = "The first word of each line is its class" if classes else "The lines name no class"
    options.notes.append(guessed("format", f"Read {count(len(rows), 'SPMF sequence')}. {lead}."))
    return pd.DataFrame({SEQUENCE: cells} | classes)


def _starts_with_class(rows: list[list[str]]) -> bool:
    """SPMF itself has no classes. One put first is no number, or makes the first step unlike the others."""
    if not rows or not all(rows) or len({row[0] for row in rows}) > MAX_CLASSES:
        return False
    if not all(row[0].isdecimal() for row in rows):
        return True
    if any(len(row) < 2 or row[1] == "-1" for row in rows):
        return False
    is_unsorted = any(int(row[0]) >= int(row[1]) for row in rows)  # The events of a step rise.
    later = [len(step.split()) for row in rows for step in " ".join(row).split("-1")[1:] if step.strip()]
    return is_unsorted or (len(rows) >= 10 and 2 * later.count(1) > len(later))


def _residues(text: str) -> pd.DataFrame:
    """`<>` starts a chain, and each line has a residue and its label."""
    chains = [
        found for chain in text.split("<>")[1:] if (found := re.findall(r"(?m)^(\S) +(\S)[ \t]*$", chain))
    ]
    return pd.DataFrame(
        [map("".join, zip(*chain, strict=True)) for chain in chains], columns=[SEQUENCE, CLASS]
    )

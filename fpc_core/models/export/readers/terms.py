"""Lists and free text, in the dialects that can split them."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby

from fpc_core.data.parsing.values import category_key
from fpc_core.data.terms.words import UNSPACED, as_term
from fpc_core.items.condition import Condition
from fpc_core.items.item import Item
from fpc_core.models.export.dialects import Sql
from fpc_core.models.export.readers.categories import lowered, variants
from fpc_core.models.export.readers.reader import Reader, refusal

_GAP = "  "  # Between a list's values. Tidy text has no such run.
_REPLACEMENTS_A_STEP = 15
_BLOCK = 128
# Latin, punctuation, currencies and the full-width forms, beside the blocks that the terms are written in.
_USUAL = (*range(0x20, 0x180), *range(0x2010, 0x2030), *range(0x20A0, 0x20C0), *range(0x3000, 0x3003))
_PICTURES = "\u200d\u2190-\u21ff\u25a0-\u2775\ufe0f\U0001f300-\U0001faff"
_APOSTROPHE = "Q"  # Inside a word. Folded text has no capitals.


class TermsReader(Reader):
    say: Sql

    def passes(self, test: Item | Condition) -> str:
        assert isinstance(test, Item)
        if test.test == "missing":
            return self.is_empty()
        found = self.has(self.feature.indexed_as(str(test.value)))
        return found if test.test == "has" else self.say.negated(found)

    def is_empty(self) -> str:
        raise NotImplementedError

    def has(self, key: str) -> str:
        raise NotImplementedError

    def listed(self, texts: Iterable[str]) -> str:
        return ", ".join(map(self.say.text, dict.fromkeys(texts)))


class ListReader(TermsReader):
    """The value is the cell's values, each between gaps."""

    def read(self) -> None:
        say, feature = self.say, self.feature
        if not isinstance(say, Sql):
            raise refusal(feature, say)
        self.spellings = {
            own: feature.indexed_as(own) for term in feature.terms for own in self._spellings(term)
        }
        self.absent = [own for text in ("", *feature.notation.missing) for own in self._spellings(text)]
        text = self.tidied(say.translated(self.written, "\r\n", "|"))
        text = self.let("text", say.lower(text) if feature.notation.merge_spellings else text)

        def inside(ends: int, gaps: Iterable[str]) -> str:
            length = say.greatest([f"{say.length(text)} - {2 * ends}", "0"])
            return say.replaced(say.piece(text, 1 + ends, length), dict.fromkeys(gaps, _GAP))

        cases = [
            (f"{text} LIKE {say.text(f'[{q}%{q}]')}", inside(2, [f"{q}, {q}", f"{q},{q}"])) for q in "'\""
        ]
        cases += [(f"{text} LIKE {say.text(ends)}", inside(1, [", ", ","])) for ends in ("[%]", "{%}")]
        values = say.first_of(cases, self._split(text))
        self.value = say.let(feature.column, say.joined([say.text(_GAP), values, say.text(_GAP)]))
        self.doubts = [self._has_other([*self.absent, *self.spellings])]
        self.unread = say.all_of(
            [*self.doubts, say.negated(say.is_simple(say.translated(text, ".()[]{}'\"", "0")))]
        )

    def _spellings(self, label: str) -> list[str]:
        texts = [label]
        if self.feature.notation.merge_spellings:
            texts = [own for text in variants(label, is_plain=True) for own in lowered(text)]
        # A lone bracket or a backslash changes how the rest of a cell is split.
        is_safe = label.count("(") == label.count(")") and "\\" not in label
        return [own for own in texts if is_safe and category_key(own) == category_key(label)]

    def _split(self, text: str) -> str:
        """At semicolons and bars, and then at each comma that is not part of a known value."""
        say, unsplit = self.say, set(map(category_key, self.feature.unsplit))
        padded = say.joined([say.text(";"), text, say.text(";")])
        text = self.let("parts", say.replaced(padded, {"|": ";", " ;": ";", "; ": ";"}))
        text = say.replaced(text, {";": ";;"})
        whole = [own for own in self.spellings if "," in own]
        kept = [f";{own};" for own in whole if category_key(own) in unsplit]
        kept += [own for own in whole if "," not in re.sub(r"\([^()]*\)", "", own)]
        for first in range(0, len(kept), _REPLACEMENTS_A_STEP):
            changes = {own: own.replace(",", "\t") for own in kept[first : first + _REPLACEMENTS_A_STEP]}
            text = self.let("whole values", say.replaced(text, changes))
        return say.replaced(text, {" ,": ",", ", ": ",", ",": _GAP, ";": _GAP, "\t": ","})

    def _has_other(self, texts: Iterable[str]) -> str:
        return self.say.has_other(self.value, self.say.text(_GAP), self.listed(texts))

    def is_empty(self) -> str:
        return self.say.negated(self._has_other(self.absent))

    def has(self, key: str) -> str:
        spellings = [own for own, found in self.spellings.items() if found == key]
        return self.say.any_of([self.say.has(self.value, _GAP + own + _GAP) for own in spellings])


class TextReader(TermsReader):
    """The value is the text's words, each between spaces. The feature says what each character is to it."""

    def read(self) -> None:
        say, feature = self.say, self.feature
        if not isinstance(say, Sql) or say.matches is None:
            raise refusal(feature, say)
        self.matches = say.matches
        folds, self.letters, others = _characters("".join(feature.terms))
        letter = _ranges(self.letters)
        folded = f"TRANSLATE({self.written}, {say.text(''.join(folds))}, {say.text(''.join(folds.values()))})"
        self.text = self.let("text", self.tidied(say.replaced(folded, {"ß": "ss"})))
        words = self.text
        for pattern, result in {
            f"([{letter}])'(t|s|m|d|re|ve|ll)([^{letter}{UNSPACED}_]|$)": rf"\1{_APOSTROPHE}\2\3",
            f"([{UNSPACED}])": r" \1 ",
            f"[^{letter}{UNSPACED}{_APOSTROPHE}]+": " ",
        }.items():
            words = say.substitute(words, say.text(pattern), say.text(result.replace("\\", say.group_sign)))
        words = say.replaced(say.trim(words), {_APOSTROPHE: "'"})
        self.value = say.let(feature.column, say.joined([say.text(" "), words, say.text(" ")]))
        self.unread = self.matches(self.text, say.text(f"[^{letter}{_ranges(others)}{UNSPACED}{_PICTURES}]"))
        singles = [key for key in feature.keys if " " not in key]
        known = (
            [say.has_any(say.joined([self.value, self.text]), say.text(" "), self.listed(singles))]
            if singles
            else []
        )
        signs = _ranges(key for key in singles if len(key) == 1 and not key.isalnum())
        known += [self.matches(self.text, say.text(f"[{signs}]"))] * bool(signs)
        self.doubts = [self.unread, say.negated(say.any_of([self.is_empty(), *known]))]

    def is_empty(self) -> str:
        return self.say.is_in(
            self.text, ("", *(own.strip().lower() for own in self.feature.notation.missing))
        )

    def has(self, key: str) -> str:
        say, words = self.say, re.findall(f"[{UNSPACED}]|[^ {UNSPACED}]+", key)
        if any(unicodedata.category(sign)[0] == "M" for sign in key):
            raise refusal(self.feature, say)
        if re.fullmatch(f"[{_ranges(self.letters)}{UNSPACED} ']+", key):
            found = say.has(self.value, f" {' '.join(words)} ")
        else:
            found = say.has(self.text, key)
            if len(key) > 1:  # Whether :) or c# is a symbol depends on what it touches.
                apart = f"(^| ){''.join(f'[{_ranges(sign)}]' for sign in key)}[.,!?]*( |$)"
                touching = say.all_of([found, say.negated(self.matches(self.text, say.text(apart)))])
                self.unread = say.any_of([self.unread, touching])
                self.doubts.append(touching)
        return (
            f"({say.all_of([found, say.negated(self.is_empty())])})" if self._may_be_missing(key) else found
        )

    def _may_be_missing(self, key: str) -> bool:
        return any(key.split()[0] in own.lower() for own in self.feature.notation.missing)


def _characters(written: str) -> tuple[dict[str, str], set[str], set[str]]:
    """What each character that changes becomes; then the letters, and what stands between words."""
    blocks = {
        ord(sign) // _BLOCK for sign in set(written) if sign.isalpha() and not re.match(f"[{UNSPACED}]", sign)
    }
    blocks |= {0xFF00 // _BLOCK} if re.search(f"[{UNSPACED}]", written) else set()
    codes = {*_USUAL, *(code for block in blocks for code in range(block * _BLOCK, (block + 1) * _BLOCK))}
    folds, letters, others = {"’": "'"}, set(), set()
    for sign in map(chr, sorted(codes - {ord("’")})):
        plain, term = unicodedata.normalize("NFKC", sign), as_term(f"q{sign}q") or ""
        if unicodedata.category(sign)[0] in "MC" or (len(plain) > 1 and sign != "…"):
            continue
        if term == "q q":
            plain = plain if len(plain) == 1 else sign
            others.add(plain)
        elif len(term) == 3 and plain.isalnum():
            letters.add(plain := term[1])
        else:
            continue
        folds |= {sign: plain} if plain != sign else {}
    return folds, letters, others


def _ranges(signs: Iterable[str]) -> str:
    """The inside of a regular expression's character class."""
    runs = [[*run] for _, run in groupby(enumerate(sorted(set(signs))), lambda pair: ord(pair[1]) - pair[0])]
    ends = [dict.fromkeys((run[0][1], run[-1][1])) for run in runs]
    return "".join("-".join(re.sub(r"([][\\^&-])", r"\\\1", sign) for sign in own) for own in ends)

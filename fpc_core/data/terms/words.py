"""Text as words, two-word phrases and symbols."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fpc_core.data.parsing.values import fold_case
from fpc_core.data.terms.index import TermIndex
from fpc_core.runtime.cancel import checkpoint

# Thai, Lao, Burmese, Khmer, kana and Chinese put no spaces between words, so each letter counts as one.
UNSPACED = "\u0e01-\u0e30\u0e32-\u0e33\u0e40-\u0e46\u0e81-\u0eb0\u0eb2-\u0eb3\u0ebd-\u0ec6\u1000-\u102a"
UNSPACED += "\u1780-\u17b3\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff"
# Emoji without their skin tones, a flag's two letters, and the signs for money, sums and directions.
_SIGNS = "$%£¥±€-₿←-⇿≤≥⌚-⏿■-➿⬀-⯿\U0001f000-\U0001f3fa\U0001f400-\U0001faff"
# A word with a sign, as in HER2+, RH- or C#, is a symbol as well as that word.
_SYMBOL = re.compile(
    rf"[\U0001f1e6-\U0001f1ff]{{2}}|[{_SIGNS}]|(?<![^\W_])[^\W_]+(?:\++|[-#])(?![\w+#-])"
    r"|[:;=]['-]?(?:[()]|[dpoDPO/|](?![\w/]))|<3\b|\([+-]\)|(?<!\S)[+-]1(?![\w.,]\d|\w)"
)
_MAY_HAVE_SYMBOL = rf"[{_SIGNS}+#]|-(?:$|[^a-z0-9]|1)|[:;=]\S|<3"
_TEXTS_AT_ONCE = 5_000
_MOST_MARKED = 3  # With more, a short text is marked from end to end.


@cache
def _word_pattern() -> re.Pattern[str]:
    """Unlike scikit-learn's own, it keeps "don't" whole, and the vowel signs of Hindi in their words."""
    marks = "".join(filter(lambda sign: unicodedata.category(sign)[0] == "M", map(chr, range(0x300, 0xFE00))))
    letter = rf"[^\W_{UNSPACED}]"
    ending = r"(?:['’](?i:t|s|m|d|re|ve|ll)\b)?"
    return re.compile(rf"{letter}+(?:[{marks}]+{letter}*)*{ending}|[{UNSPACED}][{marks}]*")


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    return (
        unicodedata.normalize("NFKC", text.replace("\u00ad", "").replace("İ", "i"))
        .lower()
        .replace("’", "'")
        .replace("−", "-")
    )


def _phrase(first: str, second: str) -> str:
    return first + second if re.match(f"[{UNSPACED}]{{2}}", first[0] + second[0]) else f"{first} {second}"


def as_term(text: str) -> str | None:
    """Return the key of a typed word, symbol or phrase; None unless it has one word or two.

    >>> as_term("Don’t  PAY!"), as_term("退款"), as_term("HER2+"), as_term("far too slow")
    ("don't pay", '退款', 'her2+', None)
    """
    plain = fold_case(_plain(text)).strip()
    if _SYMBOL.fullmatch(plain):
        return plain
    words = _word_pattern().findall(plain)
    return words[0] if len(words) == 1 else _phrase(*words) if len(words) == 2 else None


def index_words(texts: pd.Series) -> TermIndex:
    """Index the words of these texts, each pair of neighbours, and their symbols. A missing text is blank."""
    cells = pa.array(map(_plain, texts.fillna("").tolist()), pa.large_string())
    words, ids, rows = _occurrences(_word_pattern(), cells)
    marked = np.flatnonzero(pc.match_substring_regex(cells, _MAY_HAVE_SYMBOL))
    symbols, symbol_ids, symbol_rows = _occurrences(_SYMBOL, cells.take(marked))

    # As pairs of numbers, the phrases cost a fraction of the time that they would as text.
    joined = np.flatnonzero(rows[1:] == rows[:-1])
    phrase_ids, pairs = pd.factorize(ids[joined] << 32 | ids[joined + 1])
    firsts, seconds = pairs >> 32, pairs & 0xFFFFFFFF
    is_unspaced = np.asarray(pc.match_substring_regex(words, f"^[{UNSPACED}]"))
    gaps = pc.if_else(pa.array(is_unspaced[firsts] & is_unspaced[seconds]), "", " ").cast(words.type)
    written = pa.concat_arrays([words, symbols])
    spelled, keys = (
        pa.concat_arrays([own, pc.binary_join_element_wise(own.take(firsts), own.take(seconds), gaps)])
        for own in (written, pa.array(map(fold_case, written.to_pylist()), written.type))
    )
    return TermIndex.of(
        keys,
        spelled,
        np.concatenate([ids, len(words) + symbol_ids, len(written) + phrase_ids]),
        np.concatenate([rows, marked[symbol_rows], rows[joined]]),
        texts.isna().to_numpy(),
        len(pairs),
    )


def _occurrences(pattern: re.Pattern[str], cells: pa.Array) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """The distinct matches; and for each match in turn, its position among them and its cell."""
    kind, chunks = pa.large_list(pa.large_string()), []
    for first in range(0, len(cells), _TEXTS_AT_ONCE):
        checkpoint()
        chunks.append(pa.array(map(pattern.findall, cells[first : first + _TEXTS_AT_ONCE].to_pylist()), kind))
    split = pa.chunked_array(chunks, kind).combine_chunks()
    coded = split.flatten().dictionary_encode()
    return coded.dictionary, np.asarray(coded.indices, np.int64), np.asarray(pc.list_parent_indices(split))


def mark_words(text: str, ranks: Mapping[str, int]) -> str:
    """Return the text with the few of its words and phrases that rank first in «». It stays plain text.

    >>> mark_words("Not happy. A refund now, please!", {"refund": 0, "not happy": 1, "please": 2, "a": 3})
    '«Not happy». A «refund» now, «please»!'
    """
    found = list(_word_pattern().finditer(text))
    words = [fold_case(_plain(word[0])) for word in found]
    places = [(term, word.span()) for word, term in zip(found, words, strict=True)]
    places += [
        (_phrase(*pair), (found[at].start(), found[at + 1].end())) for at, pair in enumerate(pairwise(words))
    ]
    places += [(fold_case(symbol[0]), symbol.span()) for symbol in _SYMBOL.finditer(text)]
    first = sorted({term for term, _ in places if term in ranks}, key=ranks.__getitem__)[:_MOST_MARKED]
    spans = [span for term, span in places if term in first]
    marked, done = "", 0
    for start, end in sorted(spans):
        if start >= done:
            marked, done = f"{marked}{text[done:start]}«{text[start:end]}»", end
        elif end > done:
            marked, done = f"{marked[:-1]}{text[done:end]}»", end
    return marked + text[done:]

"""The one tokeniser, for corpora and queries. It learns an edition's spelling habits from its text."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import regex

BREAK = "\n"

_APOSTROPHE = "['’‘]"
_LETTERS = r"[\p{L}\p{N}--\u0640](?:[\u00ad\u200c\u200d\u2060]*[\p{L}\p{N}\p{M}]+)*"
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
# Soft hyphens, word joiners, variation selectors, the optional vowel signs of Hebrew and Arabic, and the
# joiner that only picks a letter's shape in Devanagari. (In Sinhala and Malayalam it is spelling.)
_SILENT = regex.compile(
    r"[\u00ad\u2060\ufe00-\ufe0f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u0652\u0670]+"
    r"|\u200d(?<=\u094d.)"
)
_TURKIC = {"tur", "aze", "azj", "crh", "gag"}
_ELIDED = {
    "fra": "c d j jusqu l lorsqu m n puisqu qu quoiqu s t",
    "ita": "all anch c ch coll com cos d dagl dall degl dell dov gl l m n nell quand quell quest s sant senz "
    "sull t tutt un v",
    "cat": "d l m n s t",
    "oci": "d l m n qu s t",
}


@dataclass(frozen=True)
class Tokenizer:
    """Lower-case words without punctuation or, with `keep_tokens`, whatever stands between spaces."""

    keep_tokens: bool = False
    dotless_i: bool = False  # the capital of ı is I, as in Turkish
    bare_alef: bool = False  # hamza on alef goes unwritten, as in older Arabic print
    edge_apostrophes: bool = False  # an apostrophe at a word's edge is a letter, as in K'iche' ja'
    clitics: tuple[str, ...] = ()  # elided words that split off, as l' does in French

    @classmethod
    def from_saved(cls, fields: dict[str, Any]) -> "Tokenizer":
        """The inverse of `asdict`, after JSON has made the clitics a list."""
        return replace(cls(**fields), clitics=tuple(fields["clitics"]))

    def __call__(self, text: str) -> list[str]:
        return self.batch([text.replace(BREAK, " ")])[:-1]

    def batch(self, lines: Sequence[str]) -> list[str]:
        """The tokens of many one-line texts, with BREAK after those of each."""
        if not lines:
            return []
        pieces = self._split(unicodedata.normalize("NFC", BREAK.join(lines) + BREAK))
        return self._fold(" ".join(pieces)).split(" ")

    def spans(self, text: str) -> list[tuple[int, int, str]]:
        """Start, end and token for each word of `text`, which is composed (NFC) as a corpus's text is."""
        spans, end = [], 0
        for piece in self._split(text.replace(BREAK, " ")):
            start = text.index(piece, end)
            end = start + len(piece)
            spans.append((start, end, self._fold(piece)))
        return spans

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        if self.keep_tokens:
            return regex.compile(r"\n|\S+")
        edge = f"{_APOSTROPHE}?" if self.edge_apostrophes else ""
        clitic = f"(?i:{'|'.join(map(regex.escape, self.clitics))}){_APOSTROPHE}|" if self.clitics else ""
        return regex.compile(rf"(?V1)\n|{clitic}{edge}{_LETTERS}(?:{_APOSTROPHE}{_LETTERS})*{edge}")

    def _split(self, text: str) -> list[str]:
        pieces = self._pattern.findall(text)
        if self.keep_tokens or not _UNSPACED.search(text):
            return pieces
        from icu4py.breakers import WordBreaker

        words = WordBreaker("\t".join(pieces), "en")
        return [word for word in words if word == BREAK or any(map(str.isalnum, word))]

    def _fold(self, text: str) -> str:
        if self.keep_tokens:
            return text
        if self.dotless_i:
            text = text.replace("I", "ı")
        if self.bare_alef:
            text = regex.sub("[أإٱ]", "ا", text)
        text = text.replace("İ", "i").replace("’", "'").replace("‘", "'")
        return _SILENT.sub("", text.lower())


def learn_tokenizer(sample: Sequence[str], language: str) -> Tokenizer:
    """The tokeniser that suits a sample of one edition's sentences."""
    text = " ".join(sample)
    tokenizer = Tokenizer(
        dotless_i=language in _TURKIC or text.count("ı") > max(2, len(text) / 100),
        bare_alef=text.count(" ال") > 10 * (text.count(" أ") + text.count(" إ") + 10),
        clitics=tuple(_ELIDED.get(language, "").split()),
    )
    if tokenizer.clitics or not any(mark in text for mark in "'’‘"):
        return tokenizer
    counts = Counter(replace(tokenizer, edge_apostrophes=True)(text))
    return replace(tokenizer, edge_apostrophes=_edges_are_letters(counts, text), clitics=_clitics(counts))


def _edges_are_letters(counts: Counter[str], text: str) -> bool:
    """Quotation marks come in pairs, on words that mostly go without them. Letters stay with their words."""
    edged = {word: count for word, count in counts.items() if word != word.strip("'")}
    loyal = {word: count for word, count in edged.items() if count > counts[word.strip("'")]}
    opened = sum(count for word, count in edged.items() if word.startswith("'"))
    closed = sum(count for word, count in edged.items() if word.endswith("'"))
    closed += len(regex.findall(rf"[.,;:!?]{_APOSTROPHE}(?!\p{{L}})", text))
    recurring = sum(count for count in loyal.values() if count > 3)
    letters = max(recurring, min(sum(loyal.values()), abs(opened - closed)))
    return letters > max(sum(edged.values()) / 3, counts.total() / 300)


def _clitics(counts: Counter[str]) -> tuple[str, ...]:
    """Short beginnings that an apostrophe joins to many words which also stand alone."""
    free = defaultdict(list)
    for word in counts:
        head, _, rest = word.partition("'")
        # Elision takes a vowel away. After a vowel, the apostrophe is a glottal stop.
        if 0 < len(head) <= 6 and len(rest) > 2 and (head[-1] not in "aeiou" or head.endswith("qu")):
            free[head].append(rest in counts)
    joined = [alone for heads in free.values() for alone in heads]
    if len(joined) < 30 or sum(joined) < 0.4 * len(joined):
        return ()
    return tuple(sorted(head for head, alone in free.items() if sum(alone) >= max(3, len(alone) / 4)))

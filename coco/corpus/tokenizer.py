"""The one tokeniser, for corpora and queries. It learns an edition's spelling habits from its text."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import regex

BREAK = "\n"

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
# Soft hyphens, word joiners, variation selectors, the optional vowel signs of Hebrew and Arabic, and the
# joiner that only picks a letter's shape in Devanagari. (In Sinhala and Malayalam it is spelling.)
_SILENT = regex.compile(
    r"[\u00ad\u2060\ufe00-\ufe0f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u0652\u0670]+"
    r"|\u200d(?<=\u094d.)"
)

_APOSTROPHES = "'’‘\u1fbd\u1fbf\u05f3"  # the last three are Greek and Hebrew
_ACCENTS = "`´"  # which people type for an apostrophe
_GLOTTAL_STOPS = "ʼʻꞌꞋ"  # letters that look like an apostrophe, and are typed as one
_HYPHENS = "-‐‑"
_TONES = r"\u02b0-\u02d9\u02db-\u02ff\ua700-\ua721\ua789\ua78a¨¯"  # tone letters and signs, such as ˥ ꞊ ˗ ˜
_INVISIBLE = r"\u00ad\u200c-\u200f\u2060\u180e\u055b\u055c\u055e"  # and Armenian's ! and ?, set over a vowel
_LETTERS = rf"[{_TONES}]{{0,4}}[\p{{L}}\p{{N}}--\u0640](?:[{_INVISIBLE}]*[\p{{L}}\p{{N}}\p{{M}}{_TONES}]+)*"
_LETTERS += r"(?:\u200d(?<=[\u0d4d\u09cd].))?"  # which makes a final letter in Malayalam and Bengali
_COLON = r":(?=\p{Ll})|:(?<=\p{Lu}:)(?=\p{Lu})"
# Catalan col·legi, and Hebrew abbreviations.
_INSIDE = r'·(?<=\p{Latin}·)(?=\p{Latin})|["״](?<=[א-ת].)(?=[א-ת])'

# Ligatures, Arabic letters in one of their shapes, and full-width and half-width forms.
_COMPATIBLE = regex.compile(r"[ĳŀµ\ufb00-\ufbff\ufdf2\ufe80-\ufefc\uff10-\uffdc]+")
_UNWRITTEN = regex.compile(r"[\u200e\u200f\u055b\u055c\u055e]+|\u0301(?<=[аеёиіїоуыэєюя].)")
_SAME = (
    dict.fromkeys(_APOSTROPHES[1:] + _ACCENTS + _GLOTTAL_STOPS, "'")
    | dict.fromkeys(_HYPHENS[1:], "-")
    | {"״": '"', "\u0e4d\u0e32": "ำ", "\u0ecd\u0eb2": "ຳ", "เเ": "แ", "ত্\u200d": "ৎ"}
    | {f"{letter}്\u200d": chillu for letter, chillu in zip("ണനരലളക", "ൺൻർൽൾൿ", strict=True)}
)

_TURKIC = {"tur", "aze", "azj", "crh", "gag"}
_PERSIAN_SCRIPT = {"fas", "pes", "prs", "urd", "ckb", "azb", "pnb"}
_TWO_YEHS = {"pus", "pbu", "pbt", "pst", "snd", "uig"}
_HYPHEN_BETWEEN_WORDS = {"eng", "fra", "por", "cat", "oci", "ron"}  # fig-tree, dit-il, disse-lhe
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
    quotes: str = ""  # the apostrophes that are quotation marks in spite of `edge_apostrophes`
    hyphens: bool = True  # a hyphen stays inside its word, as in Tagalog pag-ibig
    colons: bool = False  # so does a colon, as in Finnish EU:n, or where it marks a long vowel
    variants: tuple[str, ...] = ()  # pairs of letters, of which the first is read as the second
    version: int = 2  # 1, in spaces of format 1, cuts words at every mark but the apostrophe

    @classmethod
    def from_saved(cls, fields: dict[str, Any]) -> "Tokenizer":
        """The inverse of `asdict`, after JSON has made lists of the tuples."""
        saved = {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
        return replace(cls(version=1), **saved)  # type: ignore[arg-type]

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
        pieces = self._split(text.replace(BREAK, " "))
        spans, end = [], 0
        for piece, token in zip(pieces, self._fold(" ".join(pieces)).split(" "), strict=False):
            start = text.index(piece, end)
            end = start + len(piece)
            spans.append((start, end, token))
        return spans

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        if self.keep_tokens:
            return regex.compile(r"\n|\S+")
        if self.version == 1:
            letters = r"[\p{L}\p{N}--\u0640](?:[\u00ad\u200c\u200d\u2060]*[\p{L}\p{N}\p{M}]+)*"
            apostrophe = inside = edge = "['’‘]"
        else:
            letters, apostrophe = _LETTERS, f"[{_APOSTROPHES}{_ACCENTS}ʼ]"
            edge = f"[{''.join(mark for mark in _APOSTROPHES if mark not in self.quotes)}ʼ]"
            hyphen = rf"|{apostrophe}?[{_HYPHENS}](?:(?<=\D.)|(?=\D)){apostrophe}?" if self.hyphens else ""
            inside = f"(?:[{_APOSTROPHES}{_ACCENTS}]|{_INSIDE}{hyphen}{f'|{_COLON}' * self.colons})"
        edge = f"{edge}?" if self.edge_apostrophes else ""
        clitic = f"(?i:{'|'.join(map(regex.escape, self.clitics))}){apostrophe}|" if self.clitics else ""
        return regex.compile(rf"(?V1)\n|{clitic}{edge}{letters}(?:{inside}{letters})*{edge}")

    def _split(self, text: str) -> list[str]:
        pieces = self._pattern.findall(text)
        if self.keep_tokens or not _UNSPACED.search(text):
            return pieces
        if self.version == 1:
            return _dictionary_words("\t".join(pieces))
        unspaced = [piece != BREAK and bool(_UNSPACED.search(piece)) for piece in pieces]
        chosen = BREAK.join(piece for piece, cut in zip(pieces, unspaced, strict=True) if cut)
        words = iter(" ".join(_dictionary_words(chosen)).split(BREAK))
        return [
            word
            for piece, cut in zip(pieces, unspaced, strict=True)
            for word in (next(words).split() if cut else [piece])
        ]

    def _fold(self, text: str) -> str:
        if self.keep_tokens:
            return text
        if self.dotless_i:
            text = text.replace("I", "ı")
        text = text.replace("İ", "i").replace("’", "'").replace("‘", "'").lower()
        if self.version > 1:
            text = _COMPATIBLE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
            for variant, usual in (*_SAME.items(), *map(tuple, self.variants)):
                text = text.replace(variant, usual)
            text = _UNWRITTEN.sub("", text)
        if self.bare_alef:
            text = regex.sub("[أإٱ]", "ا", text)
        return _SILENT.sub("", text)


def _dictionary_words(text: str) -> list[str]:
    """The words of text in a script without spaces, and each BREAK."""
    from icu4py.breakers import WordBreaker

    return [word for word in WordBreaker(text, "en") if word == BREAK or any(map(str.isalnum, word))]


def learn_tokenizer(sample: Sequence[str], language: str) -> Tokenizer:
    """The tokeniser that suits a sample of one edition's sentences."""
    text = " ".join(sample)
    runs = Counter(text.split())
    tokenizer = Tokenizer(
        dotless_i=language in _TURKIC or text.count("ı") > max(2, len(text) / 100),
        bare_alef=text.count(" ال") > 10 * (text.count(" أ") + text.count(" إ") + 10),
        clitics=tuple(_ELIDED.get(language, "").split()),
        hyphens=language not in _HYPHEN_BETWEEN_WORDS,
        colons=language in ("fin", "swe") or _colons_are_inside(text),
        variants=_variants(text, language),
    )
    if not tokenizer.clitics and any(mark in text for mark in _APOSTROPHES + _GLOTTAL_STOPS):
        tokenizer = _learn_apostrophes(tokenizer, runs, text)
    if tokenizer.hyphens and sum(map(text.count, _HYPHENS)) >= 20:
        tokenizer = replace(tokenizer, hyphens=not _hyphens_join_words(_count(tokenizer, runs)))
    return tokenizer


def _count(tokenizer: Tokenizer, runs: Counter[str]) -> Counter[str]:
    """How often each token occurs, given how often each run between spaces does."""
    counts: Counter[str] = Counter()
    for line, count in zip(" ".join(tokenizer.batch(list(runs))).split(BREAK), runs.values(), strict=False):
        for token in line.split():
            counts[token] += count
    return counts


def _variants(text: str, language: str) -> tuple[str, ...]:
    """Letters that keyboards and fonts confuse: Arabic and Persian yeh and kaf, and Romanian's commas."""
    if language == "ron":
        return ("şș", "ţț")
    persian, arabic = text.count("ی") + text.count("ک"), text.count("ي") + text.count("ك")
    if language in _PERSIAN_SCRIPT:
        return ("يی", "ىی", "كک")
    if language in _TWO_YEHS or any(letter in text for letter in "ېڪ"):
        return ("كک",) if text.count("ک") > text.count("ك") else ()
    if persian + arabic == 0:
        return ()
    return ("يی", "ىی", "كک") if persian > arabic else ("یي", "کك")


def _colons_are_inside(text: str) -> bool:
    """Whether most colons stand inside words, or they join endings to abbreviations."""
    inside = len(regex.findall(r":(?<=[\p{L}\p{M}]:)\p{Ll}", text))
    return inside > text.count(":") / 2 or len(regex.findall(r":(?<=\p{Lu}{2}:)\p{Ll}", text)) > inside / 2


def _learn_apostrophes(tokenizer: Tokenizer, runs: Counter[str], text: str) -> Tokenizer:
    counts = _count(replace(tokenizer, edge_apostrophes=True, hyphens=False), runs)
    tokenizer = replace(
        tokenizer, edge_apostrophes=_edges_are_letters(counts, text), clitics=_clitics(counts)
    )
    # An edition that has a letter for its glottal stop may still quote with apostrophes.
    edge = r"(?<![\p{{L}}\p{{M}}]){0}|{0}(?![\p{{L}}\p{{M}}])"
    stops = len(regex.findall(edge.format(f"[{_GLOTTAL_STOPS}]"), text))
    marks = regex.findall(edge.format(f"[{_APOSTROPHES}]"), text) if stops else []
    if stops > len(marks):
        return replace(tokenizer, edge_apostrophes=True, quotes="".join(sorted(set(marks))))
    return tokenizer


def _edges_are_letters(counts: Counter[str], text: str) -> bool:
    """Quotation marks come in pairs, on words that mostly go without them. Letters stay with their words."""
    edged = {word: count for word, count in counts.items() if word != word.strip("'")}
    loyal = {word: count for word, count in edged.items() if count > counts[word.strip("'")]}
    opened = sum(count for word, count in edged.items() if word.startswith("'"))
    closed = sum(count for word, count in edged.items() if word.endswith("'"))
    closed += len(regex.findall(rf"[.,;:!?][{_APOSTROPHES}](?!\p{{L}})", text))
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


def _hyphens_join_words(counts: Counter[str]) -> bool:
    """Whether hyphens mostly stand between words, as in dit-il, and not after a prefix or in a doubling."""
    hyphenated = {word: word.split("-") for word in counts if "-" in word}
    free = sum(
        counts[word]
        for word, parts in hyphenated.items()
        if parts[0] != parts[1] and all(counts[part] >= counts[word] / 2 for part in parts)
    )
    return free >= max(20, sum(counts[word] for word in hyphenated) / 2)

"""One edition of a corpus, as flat arrays."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from coco.corpus.formats.files import MAX_LINE
from coco.corpus.languages import language_of
from coco.corpus.packing import Packed, pack
from coco.corpus.tokenizer import BREAK, Tokenizer, learn_tokenizer
from coco.plumbing.errors import CocoError

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_HABIT_SAMPLE = 1500  # sentences from which the tokeniser learns
_BATCH = 100_000  # sentences
_COUNTED = 1 << 21  # tokens at a time, since numpy copies them to int64


@dataclass(frozen=True, eq=False)
class Edition:
    """Sentence `i` is `tokens[offsets[i]:offsets[i + 1]]`, and is empty where the edition lacks it."""

    vocabulary: pa.Array  # every word that occurs, most frequent first; a token is a position here
    tokens: np.ndarray  # int32
    offsets: np.ndarray  # int64, one more than the corpus has sentences
    tokenizer: Tokenizer
    read_text: Callable[[], pa.Array]  # a call, so that a saved space reads text only when it is shown

    def __reduce__(self) -> tuple[type[Edition], tuple[object, ...]]:
        """For a cluster's workers, which cannot read this machine's files."""
        read_text = self.read_text if self.is_packed else partial(pa.concat_arrays, [self.read_text()])
        return Edition, (self.vocabulary, self.tokens, self.offsets, self.tokenizer, read_text)

    @cached_property
    def text(self) -> pa.Array:
        """The sentences as written; "" where the edition lacks one."""
        return self.read_text()

    @property
    def is_packed(self) -> bool:
        return isinstance(self.read_text, Packed)

    def packed(self) -> Edition:
        """The edition with its text compressed. `text` unpacks it for good, and `texts` does not."""
        return replace(self, read_text=pack(self.read_text()))

    def texts(self, rows: np.ndarray) -> pa.Array:
        """The sentences at `rows`, as written. Row -1 is empty."""
        if not isinstance(self.read_text, Packed):
            return self.text.take(pa.array(rows, mask=rows < 0)).fill_null("")
        places = pa.array(np.cumsum(rows >= 0) - 1, mask=rows < 0)
        text = self.read_text.take(rows[rows >= 0])
        return text.take(places).fill_null("") if places.null_count else text

    @property
    def text_bytes(self) -> tuple[int, int]:
        """The size of the text as it is held, and unpacked."""
        if isinstance(self.read_text, Packed):
            return self.read_text.held, self.read_text.size
        return self.text.nbytes, self.text.nbytes

    @cached_property
    def words(self) -> list[str]:
        return self.vocabulary.to_pylist()

    @cached_property
    def counts(self) -> np.ndarray:
        return _count(self.tokens, len(self.vocabulary))

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    @cached_property
    def direction(self) -> str:
        """Which way the script runs: "ltr" or "rtl"."""
        kinds = [unicodedata.bidirectional(word[0]) for word in self.vocabulary[:200].to_pylist()]
        return "rtl" if kinds.count("R") + kinds.count("AL") > kinds.count("L") else "ltr"

    def sentence(self, row: int) -> list[str]:
        return self.vocabulary.take(self.tokens[self.offsets[row] : self.offsets[row + 1]]).to_pylist()

    def rows_with(self, word: str) -> np.ndarray:
        """The sentences, by position, that hold `word`. A phrase has spaces between its tokens."""
        first, *rest = (pc.index(self.vocabulary, part).as_py() for part in word.split(" "))
        places = np.flatnonzero(self.tokens == first)
        rows = np.searchsorted(self.offsets, places, side="right") - 1
        for step, token in enumerate(rest, 1):
            inside = places + step < self.offsets[rows + 1]
            inside[inside] = self.tokens[places[inside] + step] == token
            places, rows = places[inside], rows[inside]
        return rows[np.diff(rows, prepend=-1) > 0]

    def matrix(self, rows: np.ndarray | None = None) -> csr_array:
        """Sentences, or only those at `rows`, × words: how often each word occurs in each, in float32."""
        from scipy.sparse import csr_array

        tokens, offsets = (
            (self.tokens.copy(), self.offsets) if rows is None else gather(self.tokens, self.offsets, rows)
        )
        offsets = offsets.astype(np.int32 if len(tokens) < 2**31 else np.int64)
        shape = (len(offsets) - 1, len(self.vocabulary))
        matrix = csr_array((np.ones(len(tokens), np.float32), tokens, offsets), shape)
        matrix.sum_duplicates()
        return matrix

    def take(self, rows: np.ndarray) -> Edition:
        """The sentences at `rows`, where -1 gives an empty one. Words that no longer occur are forgotten."""
        rows = np.asarray(rows, np.int64)
        tokens, offsets = gather(self.tokens, self.offsets, rows)
        part = _ranked(self.vocabulary, tokens, offsets, self.tokenizer, self.texts(rows))
        return part.packed() if self.is_packed else part

    def join(self, targets: np.ndarray, size: int) -> Edition:
        """`size` sentences, where sentence `i` goes to row `targets[i]`, or nowhere for -1."""
        order = np.flatnonzero((targets >= 0) & (pc.binary_length(self.read_text()).to_numpy() > 0))
        order = order[np.argsort(targets[order], kind="stable")]
        part, starts = self.take(order), np.searchsorted(targets[order], np.arange(size + 1))
        text = pc.binary_join(
            pa.LargeListArray.from_arrays(starts, part.text), pa.scalar(" ", part.text.type)
        )
        part = Edition(part.vocabulary, part.tokens, part.offsets[starts], self.tokenizer, lambda: text)
        return part.packed() if self.is_packed else part


def gather(values: np.ndarray, offsets: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pick `rows` of a ragged array, as new values and offsets. Row -1 is empty."""
    starts = offsets[rows]
    lengths = offsets[np.where(rows < 0, rows, rows + 1)] - starts
    ends = np.concatenate([[0], np.cumsum(lengths)])
    shifts, picked = starts - ends[:-1], np.empty((ends[-1], *values.shape[1:]), values.dtype)
    for first in range(0, len(rows), _BATCH):
        some = slice(first, first + _BATCH)
        start, end = ends[first], ends[1:][some][-1]
        picked[start:end] = values[np.repeat(shifts[some], lengths[some]) + np.arange(start, end)]
    return picked, ends


def _count(tokens: np.ndarray, words: int) -> np.ndarray:
    starts = range(0, len(tokens), _COUNTED)
    parts = (np.bincount(tokens[start : start + _COUNTED], minlength=words) for start in starts)
    return sum(parts, np.zeros(words, np.int64))


def tokenize_edition(name: str, sentences: Iterable[str], keep_tokens: bool = False) -> Edition:
    """Tokenise an edition's sentences, a batch at a time so that the working memory stays small."""
    composed = (compose(name, sentence) for sentence in sentences)
    batches = iter(lambda: list(islice(composed, _BATCH)), [])
    text = pa.chunked_array((pa.array(batch, pa.large_string()) for batch in batches), pa.large_string())
    text = text.combine_chunks()
    present = np.flatnonzero(pc.binary_length(text).to_numpy())
    sample = text.take(present[:: max(1, len(present) // _HABIT_SAMPLE)]).to_pylist()
    tokenizer = Tokenizer(keep_tokens=True) if keep_tokens else learn_tokenizer(sample, language_of(name))

    done = [_tokenize(text[start : start + _BATCH], tokenizer) for start in range(0, len(text) or 1, _BATCH)]
    words = pa.chunked_array([batch.dictionary for batch, _ in done]).unique()
    offsets = np.cumsum(np.concatenate([[0], *(lengths for _, lengths in done)]))
    tokens, end = np.empty(offsets[-1], np.int32), offsets[-1]
    while done:
        batch = done.pop()[0]
        tokens[end - len(batch) : end] = pc.index_in(batch.dictionary, words).take(batch.indices).to_numpy()
        end -= len(batch)
    return _ranked(words, tokens, offsets, tokenizer, text)


def compose(name: str, sentence: str) -> str:
    """A sentence of `name` in Unicode's composed form (NFC), without spaces around it."""
    # Composing takes quadratic time in a run of accents.
    if len(sentence) > 2000 and (
        len(sentence) > MAX_LINE or regex.search(r"(?<!\p{M})\p{M}{1000}", sentence)
    ):
        raise CocoError(
            f"The sentence of {name} that starts {sentence[:20]!r} is past the limit of {MAX_LINE:,} "
            "characters, or of 1,000 accents on a letter."
        )
    return unicodedata.normalize("NFC", sentence.strip())


def _tokenize(text: pa.Array, tokenizer: Tokenizer) -> tuple[pa.DictionaryArray, np.ndarray]:
    """The tokens, and how many each sentence has. Each distinct run between spaces is looked at once."""
    runs = pc.ascii_split_whitespace(text)
    distinct = runs.flatten().dictionary_encode()
    pieces = pa.array([BREAK, *tokenizer.batch(distinct.dictionary.to_pylist())]).dictionary_encode()
    codes = pieces.indices.to_numpy()  # BREAK is 0, and stands before and after the tokens of each run
    breaks = np.flatnonzero(codes == 0)
    tokens, run_offsets = gather(
        codes[codes != 0], breaks - np.arange(len(breaks)), distinct.indices.to_numpy()
    )
    lengths = np.diff(run_offsets[runs.offsets.to_numpy()])
    return pa.DictionaryArray.from_arrays(tokens, pieces.dictionary), lengths


def _ranked(
    words: pa.Array, tokens: np.ndarray, offsets: np.ndarray, tokenizer: Tokenizer, text: pa.Array
) -> Edition:
    """Number the words that occur by falling frequency, then by spelling. Overwrites `tokens`."""
    counts = _count(tokens, len(words))
    ranking = pc.sort_indices(
        pa.table({"n": counts, "word": words}), [("n", "descending"), ("word", "ascending")]
    )
    order = ranking.to_numpy()[: np.count_nonzero(counts)]
    rank = np.zeros(len(words), np.int32)
    rank[order] = np.arange(len(order))
    for start in range(0, len(tokens), _COUNTED):
        tokens[start : start + _COUNTED] = rank[tokens[start : start + _COUNTED]]
    return Edition(words.take(order), tokens, offsets, tokenizer, lambda: text)

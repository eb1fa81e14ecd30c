"""Where each form of an edition stands, and which lexemes stand side by side."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array

from coco.alignment.links import Links
from coco.corpus.edition import Edition, gather
from coco.lexicon.lexemes import Lexemes, lexemes_of, prepare_lexemes
from coco.plumbing.derived import Arrays
from coco.plumbing.parallel import thread_map

LONG = 2_000_000  # tokens; reading more than these for a first answer would be a noticeable wait
_BIGRAM_TOKENS = 500_000  # of a larger edition, evenly spread sentences of about this many tokens are read
_FREQUENT = 0.005  # of the text
_OPEN = 0.03  # a word that stands beside this share of all lexemes goes with all kinds of words


@dataclass(frozen=True, eq=False)
class Index:
    """A form is a position in `part.vocabulary`, and a place is a position in `part.tokens`."""

    part: Edition
    lexemes: Lexemes
    stored: Arrays | None = None  # what `_inverted` gives for the tokens

    @cached_property
    def _places(self) -> tuple[np.ndarray, np.ndarray]:
        found = self.stored or _inverted(self.part.tokens, len(self.part.vocabulary))
        return found["bounds"], found["places"]

    @cached_property
    def _forms(self) -> Arrays:
        return _inverted(self.lexemes.of_form, len(self.lexemes.heads))

    @cached_property
    def form_counts(self) -> np.ndarray:
        return np.diff(self._places[0]).astype(np.int64)

    @cached_property
    def counts(self) -> np.ndarray:
        """The occurrences of each lexeme."""
        return np.bincount(self.lexemes.of_form, self.form_counts).astype(np.int64)

    @cached_property
    def present(self) -> np.ndarray:
        """Whether the edition has each sentence."""
        return self.part.lengths > 0

    @cached_property
    def complete(self) -> bool:
        """Whether it has every sentence."""
        return bool(self.present.all())

    @cached_property
    def frequent(self) -> np.ndarray:
        """Whether each lexeme is as common as only grammar words and a text's main subjects are."""
        return self.counts >= _FREQUENT * len(self.part.tokens)

    def forms(self, lexeme: int) -> np.ndarray:
        """A lexeme's forms, commonest first."""
        bounds = self._forms["bounds"]
        return self._forms["places"][bounds[lexeme] : bounds[lexeme + 1]]

    def headword(self, lexeme: int) -> int:
        """The form that names a lexeme."""
        forms = self.forms(lexeme)
        return int(forms[self.lexemes.citation[forms].argmax()])

    @cached_property
    def is_headword(self) -> np.ndarray:
        """For each form."""
        best = np.full(len(self.counts), -np.inf, self.lexemes.citation.dtype)
        np.maximum.at(best, self.lexemes.of_form, self.lexemes.citation)
        return self.lexemes.citation == best[self.lexemes.of_form]

    def spelling(self, form: int) -> str:
        return self.part.vocabulary[form].as_py()

    def places(self, forms: np.ndarray | list[int]) -> np.ndarray:
        """Where any of `forms` stands, in order."""
        bounds, places = self._places
        if len(forms) == 1:
            return places[bounds[forms[0]] : bounds[forms[0] + 1]]
        runs = [places[bounds[form] : bounds[form + 1]] for form in forms]
        return np.sort(np.concatenate([places[:0], *runs]))

    def lexemes_at(self, places: np.ndarray) -> np.ndarray:
        return self.lexemes.of_form.take(self.part.tokens.take(places))

    def rows(self, places: np.ndarray) -> np.ndarray:
        """The sentence of each place."""
        return self.part.offsets.searchsorted(places, side="right") - 1

    def matches(self, slots: list[np.ndarray]) -> np.ndarray:
        """The places at which a sentence has one of the forms of each slot, one after the other."""
        rarest = int(np.argmin([self.form_counts[forms].sum() for forms in slots]))
        starts = self.places(slots[rarest])
        if len(slots) == 1:
            return starts
        rows, starts = self.rows(starts), starts - rarest
        starts = starts[
            (starts >= self.part.offsets[rows]) & (starts + len(slots) <= self.part.offsets[rows + 1])
        ]
        for step, forms in enumerate(slots):
            allowed = np.zeros(len(self.form_counts), bool)
            allowed[forms] = True
            starts = starts[allowed[self.part.tokens[starts + step]]]
        return starts

    @cached_property
    def bigrams(self) -> tuple[np.ndarray, np.ndarray]:
        """The pairs of lexemes that stand side by side, as first × lexemes + second, and their counts."""
        part = self.part
        rows = np.arange(0, len(part.offsets) - 1, len(part.tokens) // _BIGRAM_TOKENS + 1)
        tokens, offsets = gather(part.tokens, part.offsets, rows)
        lexemes, opens = self.lexemes.of_form[tokens].astype(np.int64), np.zeros(len(tokens) + 1, bool)
        opens[offsets] = True
        return np.unique((lexemes[:-1] * len(self.counts) + lexemes[1:])[~opens[1:-1]], return_counts=True)

    def bigram_counts(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """How often each `second` lexeme follows each `first`."""
        (pairs, counts), wanted = self.bigrams, first.astype(np.int64) * len(self.counts) + second
        at = np.searchsorted(pairs, wanted).clip(max=len(pairs) - 1)
        return counts[at] * (pairs[at] == wanted)

    @cached_property
    def bigram_totals(self) -> np.ndarray:
        """2 × lexemes: how often each is the first of a pair, and how often the second."""
        (pairs, counts), size = self.bigrams, len(self.counts)
        return np.array([np.bincount(side, counts, size) for side in np.divmod(pairs, size)])

    @cached_property
    def varied(self) -> np.ndarray:
        """2 × lexemes: whether all kinds of words follow each, as they do an article, and precede it."""
        size = len(self.counts)
        neighbours = np.array(
            [np.bincount(side, minlength=size) for side in np.divmod(self.bigrams[0], size)]
        )
        return neighbours >= max(_OPEN * np.count_nonzero(neighbours[0]), 10)


def _inverted(values: np.ndarray, size: int) -> Arrays:
    """`places[bounds[v] : bounds[v + 1]]` is where `values` is `v`. SciPy's conversion is a counting sort."""
    steps = np.arange(len(values) + 1, dtype=np.int32 if len(values) < 2**31 - 1 else np.int64)
    columns = csr_array((np.ones(len(values), bool), values, steps), (len(values), size)).tocsc()
    return {"bounds": columns.indptr, "places": columns.indices}


def store_index(links: Links, edition: str) -> Arrays | None:
    """The places of a long edition's forms, which are saved with the space. A short one's are found anew."""
    part = links.corpus[edition]
    if len(part.tokens) <= LONG:
        return None
    kind = f"index:{len(links.corpus)}"  # joining verses into ranges moves tokens
    return links.derived.get(kind, edition, lambda: _inverted(part.tokens, len(part.vocabulary)))


_INDEXES: WeakKeyDictionary[Links, dict[str, Index]] = WeakKeyDictionary()


def index_of(links: Links, edition: str) -> Index:
    """The edition's index, which lasts as long as `links`."""
    edition, built = links.corpus.edition(edition), _INDEXES.setdefault(links, {})
    if edition not in built:
        built[edition] = Index(links.corpus[edition], lexemes_of(links, edition), store_index(links, edition))
    return built[edition]


def prepare(links: Links, editions: Iterable[str]) -> None:
    """Align, group and index these editions now, on all cores, unless that has been done."""
    new = [name for name in map(links.corpus.edition, editions) if name not in _INDEXES.get(links, ())]

    def read(edition: str) -> None:
        index = index_of(links, edition)
        _ = index.counts, index.part.text

    if len(new) > 1:
        prepare_lexemes(links, new)
        list(thread_map(read, new, "Reading the editions"))

"""The word links between any two editions of a corpus.

Each edition is aligned with a few pivot editions, once. Two tokens are linked if they have the same partners
there. That is more exact than aligning the two editions alone, and it needs no work for each pair.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coco.alignment.anchors import FULL, diagonal
from coco.alignment.pivots import link_pivots
from coco.alignment.stems import Stemmed, stemmed
from coco.corpus.corpus import Corpus
from coco.plumbing.derived import Arrays, Derived
from coco.plumbing.parallel import thread_map

_DOUBT = 0.1  # added to a token's best support, so that the best of a poor lot is no sure link
_SURE = 0.55  # the least probability of a link that we stand by
_CHUNK = 50_000  # sentences


class TokenLinks(NamedTuple):
    """One entry a link, in the order of the sentences asked for, and then of the tokens."""

    row: np.ndarray  # the sentence
    source: np.ndarray  # a place in the source's `Edition.tokens`
    target: np.ndarray  # the same in the target's
    probability: np.ndarray


@dataclass(frozen=True, eq=False)
class Links:
    """An edition is aligned when it is first asked about, unless `derived` has its links already."""

    corpus: Corpus
    derived: Derived = field(default_factory=Derived)
    _among_pivots: dict[str, Arrays] = field(default_factory=dict, init=False, repr=False)
    _lock: Lock = field(default_factory=Lock, init=False, repr=False)

    def __reduce__(self) -> tuple[type["Links"], tuple[Corpus, Derived]]:
        return Links, (self.corpus, self.derived)

    @classmethod
    def through(cls, corpus: Corpus, pivots: Iterable[str]) -> "Links":
        """The links of `corpus` with pivots of the caller's choice."""
        links, numbers = cls(corpus), np.array([corpus.editions.index(name) for name in pivots])
        links.derived.get("pivots", "", lambda: {"pivots": numbers})
        return links

    @cached_property
    def pivots(self) -> list[str]:
        """The editions that all are aligned with. Editions that join later do not change them."""
        editions = self.corpus.editions

        def choose() -> Arrays:
            return {"pivots": np.array([editions.index(name) for name in link_pivots(self.corpus)])}

        return [editions[number] for number in self.derived.get("pivots", "", choose)["pivots"]]

    def prepare(self, editions: Iterable[str]) -> None:
        """Align these editions now, on all cores."""
        names = [name for name in map(self.corpus.edition, editions) if not self.derived.has("links", name)]
        if names:
            list(thread_map(self._stored, names, "Linking words"))

    def _stored(self, edition: str) -> Arrays:
        return self.derived.get("links", edition, lambda: self._align(edition))

    def _align(self, edition: str) -> Arrays:
        from coco.alignment.anchoring import anchor, anchor_pivots  # numba is slow to import

        if edition not in self.pivots:
            return anchor(edition, self.corpus[edition], self._stemmed_pivots)
        with self._lock:
            if not self._among_pivots:
                self._among_pivots.update(anchor_pivots({name: self.corpus[name] for name in self.pivots}))
        return self._among_pivots[edition]

    @cached_property
    def _stemmed_pivots(self) -> list[Stemmed]:
        return [stemmed(self.corpus[name], self._stored(name)["stems"]) for name in self.pivots]

    def anchors(self, edition: str) -> tuple[np.ndarray, np.ndarray]:
        """Pivots × tokens: each token's partner (a place in the pivot's tokens, or -1), and probability."""
        return self._anchors(edition, np.arange(len(self.corpus)))[2:]

    def _anchors(
        self, edition: str, rows: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """For the tokens of `rows`: their places, their sentences as positions in `rows`, and `anchors`."""
        stored, offsets = self._stored(self.corpus.edition(edition)), self.corpus[edition].offsets
        lengths = offsets[rows + 1] - offsets[rows]
        sentence = np.repeat(np.arange(len(rows)), lengths)
        places = np.arange(len(sentence)) + (offsets[rows] - np.cumsum(lengths) + lengths)[sentence]
        strengths = stored["strengths"][places].T
        partners = np.array(
            [diagonal(places, rows[sentence], offsets, self.corpus[p].offsets) for p in self.pivots]
        )
        partners = np.where(strengths > 0, partners + stored["shifts"][places].T, -1)
        return places, sentence, partners, strengths / np.float32(FULL)

    def profiles(self, edition: str) -> csr_array:
        """The edition's words × the words of all pivots, side by side: the expected number of links."""
        part, pivots = self.corpus[edition], [self.corpus[name] for name in self.pivots]
        firsts = np.cumsum([0, *(len(pivot.vocabulary) for pivot in pivots)])
        counts = csr_array((len(part.vocabulary), firsts[-1]), dtype=np.float32)
        for rows in _chunks(np.arange(len(self.corpus)), 4 * _CHUNK):
            places, _, partners, strengths = self._anchors(edition, rows)
            column, token = np.nonzero(partners >= 0)
            words = [
                first + pivot.tokens[at[at >= 0]]
                for first, pivot, at in zip(firsts, pivots, partners, strict=False)
            ]
            counts += csr_array(
                (strengths[column, token], (part.tokens[places[token]], np.concatenate(words))), counts.shape
            )
        return counts

    def between(self, source: str, target: str, rows: np.ndarray | None = None) -> TokenLinks:
        """The links that we stand by, in the sentences at `rows` or in all. A token may have several."""
        rows = np.arange(len(self.corpus)) if rows is None else np.asarray(rows, np.int64)
        found = [self._meet(source, target, chunk) for chunk in _chunks(rows, _CHUNK)]
        return TokenLinks(*map(np.concatenate, zip(*found, strict=True)))

    def _meet(self, source: str, target: str, rows: np.ndarray) -> TokenLinks:
        """A link's support is the mean over pivots of the probability that both tokens have one partner.

        Its probability is that support, as a share of the best that either token has.
        """
        starts = np.array([self.corpus[name].offsets[rows] for name in self.pivots])
        lengths = np.array([self.corpus[name].offsets[rows + 1] for name in self.pivots]) - starts
        slots = np.cumsum(lengths).reshape(lengths.shape) - lengths - starts  # numbers the pivots' tokens
        sides = []
        for edition in (source, target):
            places, sentence, partners, strengths = self._anchors(edition, rows)
            columns = np.where(partners >= 0, partners + slots[:, sentence], 0).T.ravel()
            ends = np.arange(len(places) + 1) * len(self.pivots)
            matrix = csr_array((strengths.T.ravel(), columns, ends), (len(places), lengths.sum() + 1))
            matrix.eliminate_zeros()
            sides.append((places, sentence, matrix))
        (here, sentence, left), (there, _, right) = sides
        met = (left @ right.T).sorted_indices().tocoo()
        support = met.data / np.count_nonzero(lengths, axis=0)[sentence[met.row]].astype(np.float32)
        best = np.zeros(len(here), np.float32), np.zeros(len(there), np.float32)
        np.maximum.at(best[0], met.row, support)
        np.maximum.at(best[1], met.col, support)
        probability = (
            (1 + _DOUBT) * support / np.sqrt((best[0][met.row] + _DOUBT) * (best[1][met.col] + _DOUBT))
        )
        sure = probability > _SURE
        return TokenLinks(
            rows[sentence[met.row[sure]]],
            here[met.row[sure]],
            there[met.col[sure]],
            probability[sure].clip(max=1),
        )


def _chunks(rows: np.ndarray, size: int) -> list[np.ndarray]:
    return np.split(rows, range(size, len(rows), size))

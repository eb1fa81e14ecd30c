"""The word links between any two editions of a corpus.

Each edition is aligned with a few pivot editions, once. Two tokens are linked if they have the same partners
there. That is more exact than aligning the two editions alone, and it needs no work for each pair.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from threading import Lock
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coco.alignment.anchors import FULL, diagonal
from coco.alignment.meeting import Excerpt, Met, meet
from coco.alignment.pivots import link_pivots
from coco.alignment.stems import Stemmed, stemmed
from coco.corpus.corpus import Corpus
from coco.corpus.edition import Edition
from coco.plumbing.cluster import clustered, spread_map
from coco.plumbing.derived import Arrays, Derived
from coco.plumbing.parallel import thread_map
from coco.plumbing.records import let_go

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
    # The pivots' profiles, and the latest other edition's.
    _profiles: dict[str, csr_array] = field(default_factory=dict, init=False, repr=False)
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
        """Align these editions now, on all cores or on the cluster."""
        names = [name for name in map(self.corpus.edition, editions) if not self.derived.has("links", name)]
        if names:
            list(self.each(_link, names, "Linking words"))

    def each[R](
        self, work: Callable[["Links", str], R], editions: Sequence[str], label: str | None = None
    ) -> Iterator[R]:
        """`work(links, edition)` for each edition, on all cores or on the cluster.

        A cluster's workers get that edition and the pivots alone. What they derive for it is kept here.
        """
        if not clustered():
            yield from thread_map(partial(work, self), editions, label)
            return
        jobs = [(name, self.corpus[name], self.derived.of(name)) for name in editions]
        results = spread_map(partial(_apart, work, self.of_pivots()), jobs, label)
        for name, (result, sets) in zip(editions, results, strict=True):
            for kind, arrays in sets.items():
                self.derived.sets.setdefault((kind, name), arrays)
            yield result

    def of_pivots(self) -> "Links":
        """These links without the other editions, and with the pivots aligned."""
        for name in self.pivots:
            self._stored(name)
        parts = {name: self.corpus[name] for name in self.pivots}
        links = Links.through(Corpus(self.corpus.ids, parts), self.pivots)
        shared = self.derived.copy(without=set(self.corpus.editions) - set(self.pivots))
        links.derived.sets = shared.sets | links.derived.sets
        links._profiles.update(self._profiles)
        return links

    def beside(self, name: str, edition: Edition) -> "Links":
        """These links with one more edition. Whatever is derived for it stays there."""
        links = Links(Corpus(self.corpus.ids, {**self.corpus.parts, name: edition}), self.derived.copy())
        links._profiles.update(self._profiles)
        return links

    def _stored(self, edition: str) -> Arrays:
        return self.derived.get("links", edition, lambda: self._align(edition))

    def _align(self, edition: str) -> Arrays:
        from coco.alignment.anchoring import anchor, anchor_pivots  # numba is slow to import

        if edition not in self.pivots:
            return anchor(edition, self.corpus[edition], self._stemmed_pivots)
        with self._lock:
            if edition not in self._among_pivots:
                self._among_pivots.update(anchor_pivots({name: self.corpus[name] for name in self.pivots}))
            return self._among_pivots.pop(edition)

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
        counts = self._profiles.get(edition)
        if counts is None:
            counts = self._profiles[edition] = self._count(edition)
            for earlier in [name for name in self._profiles.copy() if name not in (*self.pivots, edition)]:
                self._profiles.pop(earlier, None)
        return counts.copy()

    def _count(self, edition: str) -> csr_array:
        part, pivots = self.corpus[edition], [self.corpus[name] for name in self.pivots]
        firsts = np.cumsum([0, *(len(pivot.vocabulary) for pivot in pivots)])
        counts = csr_array((len(part.vocabulary), firsts[-1]), dtype=np.float32)
        for rows in _chunks(np.arange(len(self.corpus)), _CHUNK):
            places, _, partners, strengths = self._anchors(edition, rows)
            words = np.zeros(partners.T.shape, np.int32)
            for column, pivot in enumerate(pivots):
                if len(pivot.tokens):  # a token without a partner has strength 0, whichever word it gets
                    words[:, column] = firsts[column] + pivot.tokens[partners[column]]
            ends = np.arange(len(places) + 1, dtype=np.int32)
            linked = csr_array(
                (strengths.T.ravel(), words.ravel(), ends * len(pivots)), (len(places), firsts[-1])
            )
            forms = csr_array(
                (np.ones(len(places), np.float32), part.tokens[places], ends), (len(places), counts.shape[0])
            )
            counts += csr_array(forms.T) @ linked
        for array in self._stored(self.corpus.edition(edition)).values():
            let_go(array)
        return counts.sorted_indices()

    def between(self, source: str, target: str, rows: np.ndarray | None = None) -> TokenLinks:
        """The links that we stand by, in the sentences at `rows` or in all. A token may have several."""
        rows = np.arange(len(self.corpus)) if rows is None else np.asarray(rows, np.int64)
        here, there = (Excerpt.of(self.corpus, [name], [rows]) for name in (source, target))
        met = self.meet(here, there)
        order = np.argsort(met.source << 32 | met.target, kind="stable")
        ours, theirs, probability = (column[order] for column in met)
        sentence = np.repeat(np.arange(len(rows)), np.diff(np.searchsorted(ours, here.offsets)))
        ours += (here.starts - here.offsets[:-1])[sentence]
        theirs += (there.starts - there.offsets[:-1])[sentence]
        return TokenLinks(rows[sentence], ours, theirs, probability)

    def meet(self, source: Excerpt, target: Excerpt) -> Met:
        """The links between two excerpts of the same rows, one of which must be from a single edition."""
        pivots = [self.corpus[name].offsets for name in self.pivots]
        return meet(pivots, lambda name: self._stored(self.corpus.edition(name)), source, target)


def _link(links: Links, edition: str) -> None:
    links._stored(edition)


def _apart[R](
    work: Callable[[Links, str], R], pivots: Links, job: tuple[str, Edition, dict[str, Arrays]]
) -> tuple[R, dict[str, Arrays]]:
    name, edition, known = job
    links = pivots.beside(name, edition)
    links.derived.sets |= {(kind, name): arrays for kind, arrays in known.items()}
    result = work(links, name)
    return result, {kind: arrays for kind, arrays in links.derived.of(name).items() if kind not in known}


def _chunks(rows: np.ndarray, size: int) -> list[np.ndarray]:
    return np.split(rows, range(size, len(rows), size))

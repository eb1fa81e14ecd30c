"""The word links between any two editions of a corpus.

Each edition is aligned with a few pivot editions, once. Two tokens are linked if they meet in the pivots.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from coco.alignment.aligner import choose_pivots, token_links
from coco.corpus.corpus import Corpus
from coco.corpus.edition import gather
from coco.plumbing.derived import Arrays, Derived
from coco.plumbing.parallel import thread_map

PIVOTS = 6


class TokenLinks(NamedTuple):
    """One entry a link, in the order of the sentences asked for."""

    row: np.ndarray  # the sentence
    source: np.ndarray  # a place in the source's `Edition.tokens`
    target: np.ndarray  # the same in the target's
    probability: np.ndarray


@dataclass(frozen=True, eq=False)
class Links:
    """An edition is aligned when it is first asked about, unless `derived` has its links already."""

    corpus: Corpus
    derived: Derived = field(default_factory=Derived)

    @cached_property
    def pivots(self) -> list[str]:
        """The editions that all are aligned with. Editions that join later do not change them."""
        editions = self.corpus.editions

        def choose() -> Arrays:
            return {"pivots": np.array([editions.index(name) for name in choose_pivots(self.corpus, PIVOTS)])}

        return [editions[number] for number in self.derived.get("pivots", "", choose)["pivots"]]

    def prepare(self, editions: Iterable[str]) -> None:
        """Align these editions now, on all cores."""
        list(thread_map(self.anchors, list(editions), "Linking words"))

    def anchors(self, edition: str) -> tuple[np.ndarray, np.ndarray]:
        """Pivots × tokens: each token's partner (a place in the pivot's tokens, or -1), and strength."""
        edition = self.corpus.edition(edition)
        arrays = self.derived.get("links", edition, lambda: self._anchor(edition))
        return arrays["partners"].T, arrays["strengths"].T

    def _anchor(self, edition: str) -> Arrays:
        part = self.corpus[edition]
        partners = np.full((len(part.tokens), len(self.pivots)), -1, np.int32)
        strengths = np.zeros(partners.shape, np.float32)
        for column, pivot in enumerate(self.pivots):
            if pivot == edition:
                partners[:, column], strengths[:, column] = np.arange(len(part.tokens)), 1
                continue
            links = token_links(part, self.corpus[pivot])
            order = np.argsort(links.data, kind="stable")
            partners[links.row[order], column] = links.col[order]
            strengths[links.row[order], column] = links.data[order]
        return {"partners": partners, "strengths": strengths}

    def profiles(self, edition: str) -> csr_array:
        """The edition's words × the words of all pivots, side by side: the expected number of links."""
        part, blocks = self.corpus[edition], []
        for pivot, partners, strengths in zip(self.pivots, *self.anchors(edition), strict=True):
            other, linked = self.corpus[pivot], partners >= 0
            places = part.tokens[linked], other.tokens[partners[linked]]
            blocks.append(
                csr_array((strengths[linked], places), (len(part.vocabulary), len(other.vocabulary)))
            )
        return hstack(blocks, format="csr")

    def between(self, source: str, target: str, rows: np.ndarray | None = None) -> TokenLinks:
        """The links that we stand by, in the sentences at `rows` or in all. A token may have several."""
        rows = np.arange(len(self.corpus)) if rows is None else np.asarray(rows, np.int64)
        sides = []
        for edition in (source, target):
            part = self.corpus[edition]
            places, _ = gather(np.arange(len(part.tokens)), part.offsets, rows)
            blocks = []
            for pivot, partners, strengths in zip(self.pivots, *self.anchors(edition), strict=True):
                linked = np.flatnonzero(partners[places] >= 0)
                cells = strengths[places[linked]], (linked, partners[places[linked]])
                blocks.append(csr_array(cells, (len(places), len(self.corpus[pivot].tokens))))
            sides.append((places, hstack(blocks, format="csr")))
        (here, left), (there, right) = sides
        met = (left @ right.T).tocoo()
        probability = np.sqrt(met.data / len(self.pivots))
        sure = probability > 0.35
        here, there = here[met.row[sure]], there[met.col[sure]]
        row = np.searchsorted(self.corpus[source].offsets, here, side="right") - 1
        return TokenLinks(row, here, there, probability[sure])

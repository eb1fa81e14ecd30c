"""The forms that count as one rendering.

Lexemes are learnt cautiously, so a word whose stem changes may be two: Finnish poika and pojan. That would
flag correct sentences, so here lexemes are joined if they begin alike and are translated alike.
"""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Prefix
from scipy.sparse import block_diag, csr_array, diags_array

from coco.alignment.links import Links
from coco.lexicon.index import index_of
from coco.lexicon.lexemes import lexemes_of
from coco.lexicon.occurrences import Occurrences, spanning
from coco.lexicon.patterns import Pattern, slots

_ALIKE = 0.9  # the cosine of two lexemes' links
_RARE, _ALIKE_IF_RARE = 3, 0.45  # with so few occurrences, a lexeme's links are partly chance
_CHANGED = 3  # letters at the end of the shorter form that may differ
_ENDING = 7  # and of the longer one


class Relatives:
    """Finds the words and phrases of one edition."""

    def __init__(self, links: Links, edition: str) -> None:
        self.links, self.edition, self.index = links, edition, index_of(links, edition)

    @cached_property
    def _profiles(self) -> csr_array:
        """Lexemes × the pivots' lexemes: their links, as unit rows. The edition itself does not count."""
        pivots = [_members(self.links, pivot) * (pivot != self.edition) for pivot in self.links.pivots]
        profiles = (
            _members(self.links, self.edition).T @ self.links.profiles(self.edition) @ block_diag(pivots)
        )
        return csr_array(diags_array(1 / np.sqrt(profiles.power(2).sum(axis=1) + 1e-9)) @ profiles)

    def find(self, pattern: Pattern) -> Occurrences:
        """Where a pattern stands, with every form of each word that is neither quoted nor has a star."""
        forms = [
            own if pattern.exact or "*" in token else self.forms(own[0])
            for token, own in zip(pattern.known, slots(self.links, pattern), strict=True)
        ]
        starts = self.index.matches(forms)
        return spanning(self.links, self.edition, starts, starts + len(forms))

    def union(self, found: Iterable[Occurrences]) -> Occurrences:
        """Several sets of occurrences as one, in order."""
        spans = np.unique(
            np.hstack([np.zeros((2, 0), int), *([own.start, own.stop] for own in found)]), axis=1
        )
        return spanning(self.links, self.edition, *spans)

    def forms(self, form: int) -> np.ndarray:
        """Every form of the word that `form` belongs to."""
        index, words = self.index, self.index.part.words
        lexeme = int(index.lexemes.of_form[form])
        own = [words[number] for number in index.forms(lexeme)]
        cosines = self._profiles @ self._profiles[lexeme : lexeme + 1].toarray()[0]
        found = [index.forms(lexeme)]
        for other in np.flatnonzero(
            cosines >= np.where(index.counts <= _RARE, _ALIKE_IF_RARE, _ALIKE)
        ).tolist():
            if other != lexeme and any(
                _same_stem(words[f], word) for f in index.forms(other) for word in own
            ):
                found.append(index.forms(other))
        return np.concatenate(found)


def _members(links: Links, edition: str) -> csr_array:
    """Forms × lexemes: a 1 for each form's lexeme."""
    of_form = lexemes_of(links, edition).of_form
    return csr_array((np.ones(len(of_form)), (np.arange(len(of_form)), of_form)))


def _same_stem(first: str, second: str) -> bool:
    shared, (shorter, longer) = Prefix.similarity(first, second), sorted(map(len, (first, second)))
    return shared >= max(2, min(shorter - _CHANGED, 7), 0.4 * shorter, longer - _ENDING)

"""The forms that count as one rendering.

Lexemes are learnt cautiously, so a word whose stem changes may be two: Finnish poika and pojan. That would
flag correct sentences, so here lexemes are joined if they begin alike and are translated alike.
"""

from functools import cached_property

import numpy as np
from rapidfuzz.distance import Prefix
from scipy.sparse import csr_array, diags_array

from coco.alignment.links import Links
from coco.lexicon.index import index_of

_ALIKE = 0.6  # the cosine of two lexemes' links
_CHANGED = 3  # letters at the end of the shorter form that may differ


class Relatives:
    def __init__(self, links: Links, edition: str) -> None:
        self.links, self.edition, self.index = links, edition, index_of(links, edition)

    @cached_property
    def _profiles(self) -> csr_array:
        """Lexemes × the pivots' words: their links, as unit rows. The edition's own words do not count."""
        of_form, sizes = (
            self.index.lexemes.of_form,
            [len(self.links.corpus[p].vocabulary) for p in self.links.pivots],
        )
        members = csr_array((np.ones(len(of_form)), (of_form, np.arange(len(of_form)))))
        foreign = np.repeat([float(pivot != self.edition) for pivot in self.links.pivots], sizes)
        profiles = members @ self.links.profiles(self.edition) @ diags_array(foreign)
        return csr_array(diags_array(1 / np.sqrt(profiles.power(2).sum(axis=1) + 1e-9)) @ profiles)

    def forms(self, form: int) -> np.ndarray:
        """Every form of the word that `form` belongs to."""
        index, words = self.index, self.index.part.words
        lexeme = index.lexemes.of_form[form]
        own = [words[number] for number in index.forms(lexeme)]
        cosines = (self._profiles @ self._profiles[[lexeme]].T).toarray().ravel()
        found = [index.forms(lexeme)]
        for other in np.flatnonzero(cosines >= _ALIKE):
            if other != lexeme and any(
                _same_stem(words[f], word) for f in index.forms(other) for word in own
            ):
                found.append(index.forms(other))
        return np.concatenate(found)


def _same_stem(first: str, second: str) -> bool:
    shared, shorter = Prefix.similarity(first, second), min(len(first), len(second))
    return shared >= max(2, shorter - _CHANGED, 0.4 * shorter) or shared >= 7

"""Doubtful spellings of names: a letter or two away from the usual one, and not an inflection of it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein, Prefix

from coco.alignment.links import Links
from coco.corpus.edition import gather
from coco.corpus.verses import reference
from coco.lexicon.index import index_of
from coco.lexicon.written import written
from coco.review.marks import marked_tokens
from coco.review.names import name_lexemes, translated_kind
from coco.review.support import ranked_references, token_lexemes

_ALIKE = 65  # rapidfuzz's ratio, out of 100
_AFFIX, _STEM = 9, 3  # the most letters in an affix, and the fewest in a stem


class Spellings:
    """How `target` spells the names of `source`."""

    def __init__(self, links: Links, source: str, target: str) -> None:
        self.links, self.source, self.target = links, source, target
        self.home, self.abroad = index_of(links, source), index_of(links, target)

    @cached_property
    def names(self) -> np.ndarray:
        """Which lexemes of the source are names."""
        names = name_lexemes(self.links, self.source)
        if names.any():
            return names
        others = ranked_references(self.links, self.source)[:4]  # the source's capitals tell nothing
        linked = [(name, *self.links.between(self.source, name)[1:3]) for name in others]
        return translated_kind(self.links, self.source, linked, "name")

    def table(self) -> pd.DataFrame:
        """A row for each sentence that has a doubtful spelling."""
        home, abroad, rows = self.home, self.abroad, {}
        for name in self._usual:
            for form in self.doubtful(name):
                places = abroad.places([form])
                usual = (
                    written(home, home.places(home.forms(name)[:1])),
                    written(abroad, abroad.places([self._usual[name]])),
                )
                for place, row in zip(places.tolist(), abroad.rows(places).tolist(), strict=True):
                    key, marked = (
                        self.links.corpus.ids[row],
                        marked_tokens(abroad.part, row, [place], [place + 1]),
                    )
                    rows[form, row] = (
                        *usual,
                        written(abroad, places),
                        key,
                        reference(key),
                        abroad.part.text[row].as_py(),
                        marked,
                    )
        return pd.DataFrame(
            sorted(rows.values()), columns=["name", "usual", "spelling", "id", "reference", "text", "marked"]
        )

    def doubtful(self, name: int) -> list[int]:
        """The target's doubtful forms for a lexeme of the source; none unless it is a name."""
        if not self.names[name] or name not in self._usual:
            return []
        words, variants, accepted = self.abroad.part.words, self._variants(name), [self._usual[name]]
        for known in accepted:
            accepted += [f for f in variants if f not in accepted and self._inflects(words[f], words[known])]
        slips = [
            f for f in variants if f not in accepted and any(_slip(words[f], words[a]) for a in accepted)
        ]
        return [form for form in slips if self._case(form) == self._case(accepted[0])]

    def _case(self, form: int) -> tuple[bool, bool]:
        """A word without the name's capital is another word, and one in capitals may drop its accents."""
        spelling = written(self.abroad, self.abroad.places([form]))
        return spelling.islower(), spelling.isupper()

    @cached_property
    def _linked(self) -> pd.DataFrame:
        """The links from names: name, form and size, the commonest first."""
        found, lexemes = self.links.between(self.source, self.target), token_lexemes(self.links, self.source)
        pairs = pd.DataFrame({"name": lexemes[found.source], "form": self.abroad.part.tokens[found.target]})
        pairs = pairs[self.names[pairs.name]].groupby(["name", "form"], as_index=False).size()
        return pairs.sort_values("size", ascending=False, kind="stable")

    @cached_property
    def _usual(self) -> dict[int, int]:
        """Each name's commonest form in the target, among those that mostly stand for it."""
        own = self._linked[self._linked["size"] > self.abroad.form_counts[self._linked.form] / 4]
        return own.drop_duplicates("name").set_index("name").form.to_dict()

    @cached_property
    def _owners(self) -> dict[int, int]:
        return self._linked.drop_duplicates("form").set_index("form").name.to_dict()

    def _variants(self, name: int) -> list[int]:
        """The forms like the usual one that stand mostly in the name's sentences, linked or not."""
        part, usual = self.abroad.part, self._usual[name]
        rows = np.unique(self.home.rows(self.home.places(self.home.forms(name))))
        forms, counts = np.unique(gather(part.tokens, part.offsets, rows)[0], return_counts=True)
        forms = forms[counts > self.abroad.form_counts[forms] / 2].tolist()
        own = {form: part.words[form] for form in forms if self._owners.get(form, name) == name}
        close = process.extract(part.words[usual], own, scorer=fuzz.ratio, score_cutoff=_ALIKE, limit=None)
        return [form for _, _, form in close if len(part.words[usual]) > _STEM]

    @cached_property
    def _stems(self) -> list[defaultdict[str, set[str]]]:
        """The stems that take each ending; and, spelt backwards, those that take each beginning."""
        found: list[defaultdict[str, set[str]]] = [defaultdict(set), defaultdict(set)]
        for word in self.abroad.part.words:
            for stems, letters in zip(found, (word, word[::-1]), strict=True):
                for cut in range(max(_STEM, len(word) - _AFFIX), len(word) + 1):
                    stems[letters[cut:]].add(letters[:cut])
        return found

    def _inflects(self, form: str, other: str) -> bool:
        """Whether other words differ from one another as these two do."""
        pairs: Sequence[tuple[str, str]] = [(form, other), (form[::-1], other[::-1])]
        for stems, pair in zip(self._stems, pairs, strict=True):
            cut = Prefix.similarity(*pair)
            first, second = (stems.get(word[cut:], set()) for word in pair)
            chance = 0.02 * min(len(first), len(second))  # common endings share some stems anyway
            if cut >= 2 and len((first & second) - {pair[0][:cut]}) >= max(2, chance):
                return True
        return False


def _slip(form: str, other: str) -> bool:
    """Whether two words differ in one letter, or in up to two after which they go on alike."""
    cut = Prefix.similarity(form, other)
    rests = (
        (form[cut + ours :][:3], other[cut + theirs :][:3]) for ours, theirs in product(range(3), repeat=2)
    )
    return Levenshtein.distance(form, other) == 1 or any(a == b and len(a) > 1 for a, b in rests)

"""The space: everything that can be asked of a trained model, under one name."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Self

import pandas as pd

from coco.alignment.tables import link_table
from coco.lexicon.lexemes import lexeme_table
from coco.space import export, meaning, nearest, queries, reviewing, search, storage, summary, translation
from coco.space.trained import Trained


class Space(Trained):
    """Word vectors for the editions of `corpus`, with the word links and lexemes of its text."""

    query = queries.look_up
    suggest = queries.suggest
    translate = translation.translate
    lexicon = translation.lexicon
    neighbours = nearest.neighbours
    nearest_meanings = meaning.nearest_meanings
    roundtrip = nearest.roundtrip
    nearest = nearest.nearest
    review = reviewing.review
    mark_fine = reviewing.mark_fine
    approve = reviewing.approve
    embed = search.embed
    unseen = search.unseen
    search = search.search
    to_gensim = export.to_gensim
    export_word2vec = export.export_word2vec
    export_projector = export.export_projector
    save = storage.save
    close = storage.close
    _repr_html_ = summary.summary_html

    def align(self, source: str, target: str, ids: Iterable[str] | None = None) -> pd.DataFrame:
        """The links on which the space's answers rest, in the sentences `ids` or in all. See `coco.align`."""
        return link_table(self.links, source, target, ids)

    def lexemes(self, edition: str) -> pd.DataFrame:
        """An edition's forms, grouped into words. A row a form: lexeme (its headword), form, count."""
        return lexeme_table(self.links, edition)

    def between(self, source: str, target: str) -> Self:
        """The space in which two editions compare: this one, whichever they are."""
        return self


def load(folder: str | Path) -> Space:
    """Open a space that `Space.save` wrote."""
    return storage.load(Space, folder)


def update(folder: str | Path, change: Callable[[Space], Space], output: str | Path | None = None) -> Space:
    """Load a space and save `change(space)` in its place, or in `output`. Others wait meanwhile."""
    return storage.update(Space, folder, change, output)

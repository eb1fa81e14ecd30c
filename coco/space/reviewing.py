"""Reviewing the editions of a space, with the decisions that its folder holds."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from coco.corpus.corpus import Corpus
from coco.plumbing.errors import CocoError
from coco.space.trained import Trained

if TYPE_CHECKING:
    from coco.review.drafts import DraftCheck


# coco.review is imported on use, so that opening a space does not load its kernels.


def review(space: Trained, edition: str | Corpus, beside: str | None = None) -> pd.DataFrame:
    """An edition's sentences, the most suspect first. `edition` may be a draft that is not in the space.

    Columns: id, reference, score (above 0 is suspect), problem ("" if there is none), detail, text, beside
    (the edition to read it with), beside_text, marked and beside_marked (the characters that the detail
    points at), and fine. Sentences that were marked as fine come after the other suspects.

    >>> space.review("deu").columns[:5].tolist()
    ['id', 'reference', 'score', 'problem', 'detail']
    """
    from coco.review import suspects

    if isinstance(edition, Corpus):
        space, edition = beside_draft(space, edition)
    return with_decisions(space, suspects.review(space.links, edition, beside))


def beside_draft[S: Trained](space: S, draft: Corpus) -> tuple[S, str]:
    """The space with a draft's text, and the draft's name. A review needs no vectors, so none are fitted."""
    from coco.review.drafts import with_draft

    if len(draft.parts) != 1:
        raise CocoError(f"Review one edition at a time. This draft has: {', '.join(draft.editions)}.")
    links = with_draft(space.links, draft)
    return replace(space, corpus=links.corpus, derived=links.derived), draft.editions[0]


def check_draft(space: Trained, draft: Corpus) -> DraftCheck:
    """How a draft fits a space, as three tables: `matched`, `samples` and `findings`. Nothing is changed.

    >>> coco.check_draft(space, corpus.select(["spa"])).matched.unmatched.tolist()
    [0]
    """
    from coco.review.drafts import compare_draft

    return compare_draft(space.links, draft, space.settings.get("added", ()))


def with_decisions(space: Trained, table: pd.DataFrame) -> pd.DataFrame:
    """A review with today's marks in its column `fine`, and its marked rows after the other suspects."""
    from coco.review.decisions import read_decisions

    fine = np.array(read_decisions(space.folder, table.attrs["edition"]).are_fine(table.id, table.text), bool)
    order = np.lexsort((-table.score, np.where(table.problem == "", 2, fine)))
    return table.assign(fine=fine).iloc[order].reset_index(drop=True)


def mark_fine(
    space: Trained, edition: str, ids: str | Iterable[str], term: str = "", fine: bool = True
) -> None:
    """Keep the decision that sentences are fine as they stand: as a whole, or for one `term` or spelling.

    It is kept in the space's folder, and lapses when a sentence's text changes. `fine=False` takes it back.
    """
    from coco.review.decisions import mark

    corpus, edition = space.corpus, space.corpus.edition(edition)
    keys = [corpus.ids[corpus.row(sentence)] for sentence in ([ids] if isinstance(ids, str) else ids)]
    mark(space.folder, edition, {key: corpus.text(edition, key) for key in keys}, term, fine)


def approve(
    space: Trained, edition: str, term: str, renderings: str | Iterable[str], replaces: Iterable[str] = ()
) -> None:
    """Keep the approved renderings of a term in the space's folder. None at all takes the decision back.

    The term check uses them wherever its list gives the term no renderings, or those of `replaces`.
    """
    from coco.review import decisions
    from coco.review.term_lists import split_renderings

    edition = space.corpus.edition(edition)
    decisions.approve(space.folder, edition, term.strip(), split_renderings(renderings), list(replaces))

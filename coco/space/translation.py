"""A word's translations, and the glossary of a whole edition: what the links lead to."""

from __future__ import annotations

import numpy as np
import pandas as pd

from coco.lexicon.company import times_apart
from coco.lexicon.entries import entries, rendered
from coco.lexicon.index import index_of, prepare
from coco.lexicon.names import citation, forms_at
from coco.lexicon.occurrences import SAMPLE, occurring, sample_size, spread
from coco.lexicon.renderings import render_each
from coco.plumbing.errors import CocoError, require_at_least
from coco.space.answers import answers, scored, without_sentences
from coco.space.confidence import Columns
from coco.space.meaning import nearest_meanings
from coco.space.queries import Query, as_text, look_up, phrase_vector
from coco.space.trained import Editions, Trained

_COLUMNS = ["word", "score", "confidence", "weak", "count", "shared", "edition", "guessed"]
_COLUMNS += ["forms", "share", "note"]
_GLOSSARY = ["source", "target", "confidence", "weak", "score", "source_count", "target_count", "shared"]
_GLOSSARY += ["source_forms", "target_forms", "share", "note"]


def translate(space: Trained, word: str, source: str, target: Editions = None, k: int = 5) -> pd.DataFrame:
    """Up to `k` translations in each target edition (by default, all the others), the most used first.

    `word` stands for all the forms of its lexeme, and may be a phrase. In quotation marks it is that form
    alone, and a star is any letters. A very common word is judged on a sample of its occurrences.

    Columns: word (a headword or a whole phrase, as the edition writes it; "" where there is none), score
    (cosine), confidence, weak, count (in its edition), shared (sentences in which it renders the query),
    edition, guessed (the query was read as an inflection of another form), forms, share (of the query's
    occurrences) and note (such as "no counterpart").

    >>> space.translate("eternal life", "eng", "fra").word[0]
    'vie éternelle'
    >>> space.translate("dieser", "deu", "eng").word[0]
    'this'
    """
    columns = translation_columns(space, word, source, target, k)
    return pd.DataFrame({name: columns[name] for name in _COLUMNS})


def translation_columns(space: Trained, word: str, source: str, target: Editions, k: int) -> Columns:
    """The columns of `translate`, and those that its confidence is made of."""
    require_at_least(1, k=k)
    source, targets = space.edition(source), space.others(source, target)
    query, found = _known(space, word, source), occurring(space.links, as_text(word), source)
    prepare(space.links, targets)
    sample, total = found.take(spread(len(found.row), SAMPLE)), np.array([len(found.row)])
    apart, rows = times_apart(index_of(space.links, source), sample, total), []
    for renderings in render_each(
        space.links, [(found, name) for name in targets], sample_size(len(targets))
    ):
        if len(renderings.found.row):
            rows += answers(space, renderings, query.vector[None], apart, k)
        else:
            rows += without_sentences(space, source, renderings.edition, query.vector, k)
    return scored(rows, apart) | {"guessed": np.full(len(rows), query.guessed)}


def _known(space: Trained, word: str, source: str) -> Query:
    """`look_up`, whose refusal also offers what a teacher knows."""
    try:
        return look_up(space, word, source)
    except CocoError as error:
        if meanings := nearest_meanings(space, word, source):
            raise CocoError(f"{error} Its nearest meanings there are: {', '.join(meanings)}.") from None
        raise


def lexicon(space: Trained, source: str, target: str, k: int = 1, min_count: int = 2) -> pd.DataFrame:
    """A glossary: the `k` best translations of each word or phrase seen `min_count` times, commonest first.

    A word is left out if `target` has none of its sentences. Columns: source, target, confidence, weak,
    score, source_count, target_count, shared, source_forms, target_forms, share and note, as in `translate`.

    >>> space.lexicon("eng", "deu").set_index("source").target["water"]
    'Wasser'
    """
    require_at_least(1, k=k)
    source, target = space.edition(source), space.edition(target)
    index, frames = index_of(space.links, source), []
    for batch, renderings in rendered(
        space.links, entries(space.links, source, target, min_count), source, target
    ):
        forms = [list(forms_at(index, *entry)) for entry in batch]
        vectors = np.array([phrase_vector(space.by_edition[source], own[0].split(" ")) for own in forms])
        totals = np.array([len(entry.starts) for entry in batch])
        apart = times_apart(index, renderings.found, totals)
        frame = pd.DataFrame(scored(answers(space, renderings, vectors, apart, k), apart))
        names = {term: citation(index, *batch[term]) for term in frame["term"].unique()}
        frames.append(
            frame.assign(
                source=frame["term"].map(names),
                source_count=totals[frame["term"].to_numpy(int)],
                source_forms=[", ".join(forms[term]) for term in frame["term"]],
                target_forms=frame["forms"].map(", ".join),
            ).rename(columns={"word": "target", "count": "target_count"})
        )
    return pd.concat(frames, ignore_index=True)[_GLOSSARY] if frames else pd.DataFrame(columns=_GLOSSARY)

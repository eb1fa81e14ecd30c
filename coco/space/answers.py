"""From renderings to the rows of a table of translations."""

from typing import NamedTuple, get_type_hints

import numpy as np

from coco.corpus.edition import gather
from coco.lexicon.index import index_of
from coco.lexicon.renderings import Renderings, citation
from coco.space.confidence import WEAK, Columns, confidence
from coco.space.queries import phrase_vector
from coco.space.trained import Trained

NO_COUNTERPART = "no counterpart"
NO_SENTENCES = "lacks its sentences"
NEAREST = "nearest, not linked"


class Answer(NamedTuple):
    """A translation, with what its confidence is made of."""

    term: int
    edition: str
    word: str
    forms: list[str]
    note: str = ""
    score: float = 0.0
    occurs: int = 0  # in its own edition
    shared: int = 0  # sentences in which it is the rendering
    uses: int = 0  # occurrences that it renders
    compared: int = 0  # occurrences that were looked at
    rival: int = 0  # occurrences that the best other rendering renders
    loyalty: float = 0.0  # the share of its own occurrences in which it renders the term
    probability: float = 0.0  # of its links, on average
    length: int = 0  # tokens


def answers(
    space: Trained, renderings: Renderings, vectors: np.ndarray, apart: np.ndarray, k: int
) -> list[Answer]:
    """The `k` best answers for each term that was compared. `vectors` and `apart` have a row a term."""
    edition, rows = renderings.edition, []
    for term in np.flatnonzero(renderings.compared).tolist():
        numbers, found = renderings.of_term(term), []
        if apart[term] and renderings.lacks_counterpart(term):
            unlinked = renderings.unlinked(term)
            none = Answer(term, edition, "", [], NO_COUNTERPART, shared=renderings.sentences(unlinked))
            found = [none._replace(uses=len(unlinked), compared=int(renderings.compared[term]))]
        elif not numbers:
            sentences = np.unique(renderings.found.row[renderings.unlinked(term)])
            found = _nearest(space, edition, vectors[term], sentences, term, k)
        rows += found + [
            _linked(space, renderings, term, n, vectors[term]) for n in numbers[: k - len(found)]
        ]
    return rows


def _linked(space: Trained, renderings: Renderings, term: int, number: int, vector: np.ndarray) -> Answer:
    index, members, lexemes = renderings.index, renderings.members(number), renderings.lexemes(number)
    forms = list(renderings.forms(number))
    if len(lexemes) == 1:
        forms = list(
            dict.fromkeys([*forms, *index.part.vocabulary.take(index.forms(lexemes[0])).to_pylist()])
        )
    occurs = int(index.counts[lexemes[0]]) if len(lexemes) == 1 else len(renderings.places(number))
    rivals = [other for other in renderings.of_term(term)[:2] if other != number]
    return Answer(
        term,
        renderings.edition,
        renderings.word(number),
        forms,
        score=float(phrase_vector(space.by_edition[renderings.edition], forms[0].split(" ")) @ vector),
        occurs=occurs,
        shared=renderings.sentences(members),
        uses=len(members),
        compared=int(renderings.compared[term]),
        rival=int(renderings.uses[rivals[0]]) if rivals else 0,
        loyalty=min(len(members) / renderings.sampled[term] / (occurs + 1), 1),
        probability=float(renderings.probability[members].mean()),
        length=len(lexemes),
    )


def scored(rows: list[Answer], apart: np.ndarray) -> Columns:
    """The answers as columns, with their confidence. `apart` is `times_apart` for each term."""
    columns = {
        name: np.fromiter((row[at] for row in rows), kind if kind in (int, float) else object, len(rows))
        for at, (name, kind) in enumerate(get_type_hints(Answer).items())
    }
    columns |= {
        "apart": apart[columns["term"]],
        "count": columns["occurs"],
        "score": columns["score"].clip(-1, 1),
    }
    sure = confidence(columns)
    return columns | {
        "confidence": sure,
        "weak": sure < WEAK,
        "share": columns["uses"] / columns["compared"].clip(1),
    }


def without_sentences(space: Trained, source: str, edition: str, vector: np.ndarray, k: int) -> list[Answer]:
    """A draft that lacks the word's sentences cannot say. Editions that never meet can, through the space."""
    if (space.corpus[source].lengths * space.corpus[edition].lengths).any():
        return [Answer(0, edition, "", [], NO_SENTENCES)]
    return _nearest(space, edition, vector, None, 0, k)


def _nearest(
    space: Trained, edition: str, vector: np.ndarray, sentences: np.ndarray | None, term: int, k: int
) -> list[Answer]:
    """For a word without links, the lexemes that lie nearest: in its `sentences`, if it has any."""
    index, vectors = index_of(space.links, edition), space.by_edition[edition]
    part, best = index.part, dict[int, float]()
    forms = (
        np.arange(len(part.vocabulary))
        if sentences is None
        else np.unique(gather(part.tokens, part.offsets, sentences)[0])
    )
    rows = vectors.find(part.vocabulary.take(forms))
    forms, scores = forms[rows >= 0], vectors.vectors(rows[rows >= 0]) @ vector
    for at in np.argsort(-scores, kind="stable") if vector.any() else ():
        best.setdefault(index.lexemes.of_form[forms[at]], float(scores[at]))
        if len(best) == k:
            break
    found = []
    for lexeme, score in best.items():
        places, spellings = (
            index.places(index.forms(lexeme)),
            part.vocabulary.take(index.forms(lexeme)).to_pylist(),
        )
        shared = 0 if sentences is None else len(np.intersect1d(index.rows(places), sentences))
        found.append(
            Answer(term, edition, citation(index, places, 1), spellings, NEAREST, score, len(places), shared)
        )
    return found

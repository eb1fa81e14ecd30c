"""From renderings to the rows of a table of translations."""

from typing import NamedTuple, get_type_hints

import numpy as np

from coco.corpus.edition import gather
from coco.lexicon.index import index_of
from coco.lexicon.names import citation, naming_form
from coco.lexicon.renderings import Renderings
from coco.space.confidence import WEAK, Columns, confidence
from coco.space.queries import phrase_vector
from coco.space.trained import Trained

NO_COUNTERPART = "no counterpart"
NO_SENTENCES = "lacks its sentences"
NEAREST = "nearest, not linked"
_TYPED = 10  # the weight of an occurrence in the very form asked about: `goods` is no mere form of `good`
_JOINT = 0.2  # and of one that shares its rendering with the next word: `priest` in `high priest`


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
    compared: int = 0  # occurrences of the term that were looked at
    uses: int = 0  # of those, the ones that it renders
    typed: int = 0  # of those, the ones in the form that was typed
    named: int = 0  # uses in which it has the form of `word`
    exact: int = 0  # uses that are both typed and named
    vote: float = 0.0  # its share of the occurrences, with extra weight on the form that was typed
    rival: float = 0.0  # the same for the best other rendering
    loyalty: float = 0.0  # the share of its own occurrences in which it renders the term
    probability: float = 0.0  # of its links, on average
    grown: bool = False  # it is a phrase for one word
    plain: bool = False  # it renders the form that was typed, and that is a headword
    shortest: bool = False  # `word` is the shortest of its forms


def answers(
    space: Trained, renderings: Renderings, vectors: np.ndarray, apart: np.ndarray, k: int
) -> list[Answer]:
    """The `k` best answers for each term that was compared. `vectors` and `apart` have a row a term."""
    edition, found, rows = renderings.edition, renderings.found, []
    weights = np.where(found.typed, _TYPED, 1) * np.where(renderings.joint, _JOINT, 1)
    totals, votes = np.bincount(found.term, weights), np.bincount(renderings.choice + 1, weights)[1:]
    for term in np.flatnonzero(renderings.compared).tolist():
        ranked, best = sorted(renderings.of_term(term), key=lambda number: -votes[number]), []
        if apart[term] and renderings.lacks_counterpart(term):
            unlinked = renderings.unlinked(term)
            none = Answer(term, edition, "", [], NO_COUNTERPART, shared=renderings.sentences(unlinked))
            best = [none._replace(uses=len(unlinked), compared=int(renderings.compared[term]))]
        elif not ranked:
            sentences = np.unique(found.row[renderings.unlinked(term)])
            best = _nearest(space, edition, vectors[term], sentences, term, k)
        for number in ranked[: k - len(best)]:
            rival = max((votes[other] for other in ranked[:2] if other != number), default=0)
            answer = _linked(space, renderings, number, term, vectors[term])
            best.append(answer._replace(vote=votes[number] / totals[term], rival=rival / totals[term]))
        rows += best
    return rows


def _linked(space: Trained, renderings: Renderings, number: int, term: int, vector: np.ndarray) -> Answer:
    index, members, lexemes = renderings.index, renderings.members(number), renderings.lexemes(number)
    starts, forms, found = renderings.start[members], list(renderings.forms(number)), renderings.found
    if len(lexemes) == 1:
        forms = list(
            dict.fromkeys([*forms, *index.part.vocabulary.take(index.forms(lexemes[0])).to_pylist()])
        )
        occurs, named = (
            int(index.counts[lexemes[0]]),
            index.part.tokens[starts] == naming_form(index, renderings.naming_places(number)),
        )
    else:
        occurs, named = len(renderings.places(number)), np.ones(len(starts), bool)
    word, typed = renderings.word(number), found.typed[members]
    single = found.stop[members[0]] - found.start[members[0]] == 1
    return Answer(
        term,
        renderings.edition,
        word,
        forms,
        score=float(phrase_vector(space.by_edition[renderings.edition], forms[0].split(" ")) @ vector),
        occurs=occurs,
        shared=renderings.sentences(members),
        compared=int(renderings.compared[term]),
        uses=len(members),
        typed=int(typed.sum()),
        named=int(named.sum()),
        exact=int((typed & named).sum()),
        loyalty=min(len(members) / renderings.sampled[term] / (occurs + 1), 1),
        probability=float(renderings.probability[members].mean()),
        grown=single and len(lexemes) > 1,
        plain=not single or renderings.plain[members].any(),
        shortest=len(word) <= min(map(len, forms)),
    )


def scored(rows: list[Answer], apart: np.ndarray) -> Columns:
    """The answers as columns, with their confidence. `apart` is `times_apart` for each term."""
    columns = {
        name: np.fromiter(
            (row[at] for row in rows), kind if kind in (int, float, bool) else object, len(rows)
        )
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

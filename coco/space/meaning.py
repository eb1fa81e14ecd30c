"""Meaning vectors, in which `water` is near `river`. Word vectors put it near `Wasser` and little else."""

from functools import lru_cache

import numpy as np

from coco.alignment.links import Links
from coco.corpus.languages import language_of
from coco.lexicon.lexemes import lexemes_of
from coco.plumbing.derived import Arrays
from coco.plumbing.errors import CocoError
from coco.space.contexts import pivot_contexts
from coco.space.linear import strongest
from coco.space.mixtures import Mixtures
from coco.space.profiles import form_profiles, lexeme_profiles
from coco.space.queries import Query, as_text, look_up
from coco.space.teacher import Teacher
from coco.space.trained import Trained
from coco.space.vectors import WordVectors, top, unit

_TRANSLATIONS = 12  # pivot lexemes that give a lexeme its meaning
_DOUBT = 0.2  # a lexeme seen n times keeps n / (n + this) of its cosines
_STAND_INS = 5
_CLOSE = 0.75  # a stand-in's cosine is at least this share of the best one's


def meaning_mixtures(links: Links, edition: str) -> Mixtures:
    """Each lexeme's meaning, which is the mean of those of its translations in the pivots."""
    teacher = Teacher.find(links.derived)
    basis = teacher.meanings if teacher else pivot_contexts(links)

    def mix() -> Arrays:
        profiles = lexeme_profiles(links, edition, form_profiles(links, edition))
        return Mixtures.of(strongest(profiles, _TRANSLATIONS).sqrt(), basis).to_arrays()

    return Mixtures.from_arrays(links.derived.get("meanings", edition, mix), basis)


@lru_cache(maxsize=256)
def meaning_vectors(space: Trained, edition: str) -> WordVectors:
    """A row a lexeme, under its headword. For a method other than consensus, its own word vectors."""
    if space.targets is None:
        return space.word_vectors(edition)
    part, lexemes = space.corpus[edition], lexemes_of(space.links, edition)
    counts = np.bincount(lexemes.of_form, space.word_vectors(edition).counts)
    mixtures = meaning_mixtures(space.links, edition)
    headwords = part.vocabulary.take(lexemes.heads)
    weights = np.log1p(len(space.corpus) / counts).astype(np.float32)
    centre = np.zeros(mixtures.basis.shape[1], np.float32)
    return WordVectors(headwords, counts.astype(np.int64), weights, lambda: mixtures, centre)


def meaning_rows(space: Trained, words: list[str], edition: str) -> np.ndarray:
    """The row of each form in `meaning_vectors`, or -1."""
    rows = space.word_vectors(edition).find(words)
    if space.targets is None:
        return rows
    return np.where(rows < 0, -1, lexemes_of(space.links, edition).of_form[rows])


def meaning_of(space: Trained, word: str, edition: str) -> Query:
    """As `look_up`, with a meaning vector. A teacher supplies it for an English word that the text lacks."""
    try:
        query = look_up(space, word, edition)
    except CocoError:
        token = " ".join(space.corpus[edition].tokenizer(as_text(word)))
        if (vector := _taught(space, token, edition)) is None:
            raise
        return Query(token, vector, True, "")
    if space.targets is None:
        return query
    vectors, rows = (
        meaning_vectors(space, space.edition(edition)),
        meaning_rows(space, query.basis.split(), edition),
    )
    return query._replace(vector=unit(vectors.weights[rows] @ vectors.vectors(rows)))


def nearest_rows(space: Trained, vector: np.ndarray, edition: str, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows of `meaning_vectors` that are nearest to `vector`, and their scores.

    A rare lexeme looks like whatever shares its one sentence, so its cosine is discounted a little.
    """
    vectors = meaning_vectors(space, edition)
    scores = vectors.cosines(vector[None])[0]
    if space.targets:
        scores *= vectors.counts / (vectors.counts + _DOUBT)
    rows = top(scores, k)
    return rows, scores[rows]


def nearest_meanings(space: Trained, word: str, edition: str) -> dict[str, float]:
    """The edition's headwords that come closest to an English word, with their scores, the closest first.

    It serves for a word that the text lacks, and is empty unless the space has a teacher that knows the word.
    """
    token = " ".join(space.corpus[edition].tokenizer(as_text(word)))
    if (vector := _taught(space, token, edition)) is None:
        return {}
    vectors = meaning_vectors(space, space.edition(edition))
    rows, scores = nearest_rows(space, vector, space.edition(edition), _STAND_INS)
    close = scores >= _CLOSE * scores[0]
    return dict(zip(vectors.vocabulary.take(rows[close]).to_pylist(), scores[close].tolist(), strict=True))


def _taught(space: Trained, token: str, edition: str) -> np.ndarray | None:
    teacher = Teacher.find(space.derived)
    return teacher.meaning(token) if teacher and language_of(space.edition(edition)) == "eng" else None

"""A teacher: pretrained English vectors, which links and sentence targets carry to every other edition."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import hstack

from coco.alignment.links import Links
from coco.corpus.corpus import Corpus
from coco.corpus.languages import english
from coco.methods.joint.minilm import minilm
from coco.methods.joint.pretrained import edition_vectors, is_minilm, pretrained_vectors
from coco.plumbing.errors import CocoError
from coco.plumbing.sparse import multiply
from coco.space.contexts import pivot_contexts, pivot_translations
from coco.space.linear import normalised, orthonormal, rotated
from coco.space.profiles import form_profiles, lexeme_profiles, membership, pivot_membership
from coco.space.teacher import Teacher
from coco.space.vectors import encode, unit

_MORE_WORDS = 30_000  # of the teacher's own, kept for queries in words that the text lacks
_CONTEXTS = 0.5  # the weight of contexts in a meaning or a target, beside 1 for the teacher


@dataclass(frozen=True, eq=False)
class Lesson:
    """The teacher's vectors, read before training so that a missing file or network is found at once."""

    edition: str
    forms: np.ndarray  # a unit row for each of the edition's forms; zeros for one that the teacher lacks
    sentences: np.ndarray  # the same for each sentence that gets a target
    vocabulary: dict[str, np.ndarray]


def read_lesson(origin: Any, corpus: Corpus, rows: np.ndarray) -> Lesson:
    """What the teacher `origin` makes of the fullest English edition, and of its sentences at `rows`."""
    candidates = english(corpus.well_covered()) or english(corpus.editions)
    if not candidates:
        raise CocoError(
            "A teacher knows only English, so it needs an English edition, with a name such as eng or "
            f"eng-web. The editions are: {', '.join(corpus.editions)}."
        )
    name, part = candidates[0], corpus[candidates[0]]
    vocabulary = pretrained_vectors(origin, part.words, _MORE_WORDS)
    forms = edition_vectors(vocabulary, name, part, len(part.words))
    known = np.count_nonzero(forms, axis=1) > 0
    centre = forms.sum(axis=0) / (known.sum() + 2)
    forms = unit(forms - centre) * known[:, None]
    present = part.lengths[rows] > 0
    sentences = np.zeros((len(rows), forms.shape[1]), np.float32)
    if is_minilm(origin):
        sentences[present] = minilm(part.texts(rows[present]).to_pylist(), "MiniLM reads sentences")
    else:
        rarity = np.log1p(len(corpus) / part.counts).astype(np.float32)
        sentences = unit(multiply(part.matrix(rows).sqrt(), forms * rarity[:, None]))
    return Lesson(name, forms, sentences, {word: row - centre for word, row in vocabulary.items()})


def teach_words(lesson: Lesson, links: Links) -> Teacher:
    """Each pivot lexeme takes the vectors of its English links or, failing those, of its translations'."""
    part = links.corpus[lesson.edition]
    lexemes = unit(membership(links, lesson.edition).T @ (lesson.forms * np.sqrt(part.counts)[:, None]))
    profiles = lexeme_profiles(links, lesson.edition, form_profiles(links, lesson.edition))
    direct = unit(multiply(normalised(profiles.T.tocsr(), 1), lexemes))
    taught = unit(direct + np.float32(0.1) * multiply(pivot_translations(links), direct))
    meanings = np.hstack([taught, np.float32(_CONTEXTS) * unit(pivot_contexts(links))])
    words = [word for word in lesson.vocabulary if len(word) <= 24]  # the array is as wide as the longest
    codes = encode(
        np.array([lesson.vocabulary[word] for word in words]).reshape(-1, taught.shape[1]), np.int8
    )
    return Teacher(encode(meanings, np.int8), np.array(words, str), codes)


def teach_sentences(
    lesson: Lesson, targets: np.ndarray, links: Links, rows: np.ndarray, seed: int
) -> np.ndarray:
    """The principal components of the panel's `targets`, the teacher's sentences and words' contexts."""
    known = np.count_nonzero(lesson.sentences, axis=1) > 0
    centre = lesson.sentences.sum(axis=0) / (known.sum() + 2)
    basis, values = orthonormal((lesson.sentences - centre) * known[:, None])
    taught = unit(basis * np.sqrt(values))  # flatter than the teacher's own, which keeps sentences apart
    if not known.all():  # where the English edition has a gap, the panel's vector predicts the teacher's
        seen = targets[known]
        slopes = np.linalg.solve(seen.T @ seen + np.eye(seen.shape[1]), seen.T @ taught[known])
        taught[~known] = unit(targets[~known] @ slopes)
    contexts = np.float32(_CONTEXTS) * _summed_contexts(links, rows)
    basis, values = orthonormal(np.hstack([targets, taught, contexts]))
    return unit(rotated((basis * values)[:, -targets.shape[1] :], np.random.default_rng(seed)))


def _summed_contexts(links: Links, rows: np.ndarray) -> np.ndarray:
    """A centred unit row for each sentence: the context vectors of its words in the pivots, by rarity."""
    pivots, members = [links.corpus[name] for name in links.pivots], pivot_membership(links)
    rarity = np.log1p(len(links.corpus) / (np.concatenate([part.counts for part in pivots]) @ members))
    bags = hstack([part.matrix(rows).sqrt() for part in pivots], format="csr") @ members
    sums = unit(multiply(bags, unit(pivot_contexts(links)) * rarity[:, None].astype(np.float32)))
    return unit(sums - sums.mean(axis=0))

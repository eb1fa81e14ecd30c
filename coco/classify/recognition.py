"""Which edition a text is in, judged by how common its words are in each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from coco.classify.examples import as_texts
from coco.classify.features import count_words
from coco.corpus.corpus import Corpus
from coco.corpus.languages import default_edition, find_edition, language_of
from coco.corpus.tokenizer import Tokenizer
from coco.plumbing.errors import CocoError
from coco.plumbing.progress import track
from coco.space.space import Space
from coco.space.vectors import positions

_START = 1000  # characters read of each text
_SAMPLE = 200  # texts that stand for a file
_UNKNOWN_RANK = 1e6  # an unknown word is taken to be as likely as the word of this rank
_PRIOR = 3  # how strongly a text leans to the languages of the texts around it
_FOREIGN = 0.15  # texts with a smaller share of known words are in some other language
_FOREIGN_AMONG_FOREIGN = 0.4
_ENOUGH = 20  # words; with fewer, nothing is refused
_FEW = 3  # texts; fewer are taken to be in the edition that is named
_BATCH = 2000  # texts

Found = list[str | None]  # an edition for each text


@dataclass(frozen=True)
class Recogniser:
    editions: Sequence[str]  # the first is preferred within its language, and where nothing is known
    vocabulary: Callable[[str], pa.Array]  # an edition's words, commonest first
    tokenizer: Tokenizer

    @classmethod
    def of(cls, corpus: Corpus, first: str | None = None) -> "Recogniser":
        first = first or default_edition(corpus.editions)
        editions = list(dict.fromkeys([first, *corpus.editions]))
        return cls(editions, lambda name: corpus[name].vocabulary, corpus[first].tokenizer)

    def __call__(self, texts: Sequence[str]) -> Found:
        """An edition for each text, one for each language; None for texts in none of the languages."""
        counts, words = count_words([text[:_START] for text in texts], self.tokenizer)
        # By Zipf's law, a word's probability is inversely proportional to its rank.
        fits: dict[str, tuple[str, np.ndarray]] = {}
        for name in self.editions:
            ranks, language = positions(words, self.vocabulary(name)), language_of(name)
            fit = counts @ np.where(ranks < 0, 0, np.log(_UNKNOWN_RANK / (ranks + 3))).astype(np.float32)
            rival, best = fits.setdefault(language, (name, fit))
            if rival != self.editions[0] and fit.sum() > best.sum():
                fits[language] = name, fit
        names, likelihoods = zip(*fits.values(), strict=True)
        scores = np.column_stack(likelihoods)
        votes = np.bincount(scores.argmax(axis=1), scores.any(axis=1), len(names))
        chosen = (scores + _PRIOR * np.log(votes + 0.5)).argmax(axis=1)
        known = np.ones(len(names))  # the share of words that each edition knows, in the texts that it got
        for column in np.unique(chosen):
            totals = counts[np.flatnonzero(chosen == column)].sum(axis=0)
            if totals.sum() >= _ENOUGH:
                known[column] = np.average(
                    positions(words, self.vocabulary(names[column])) >= 0, weights=totals
                )
        foreign = known[chosen] < _FOREIGN
        if foreign.sum() > len(texts) / 2:  # the others may then be the same language, with lucky words
            foreign = known[chosen] < _FOREIGN_AMONG_FOREIGN
        return [None if lost else names[column] for column, lost in zip(chosen, foreign, strict=True)]

    def editions_of(self, texts: Sequence[str], edition: str | None) -> Found:
        """The `edition` that a user named, once checked, or else the recognised ones."""
        if edition is None:
            return self(texts)
        edition = find_edition(edition, self.editions)
        if len(texts) >= _FEW:
            self.check(texts, edition)
        return [edition] * len(texts)

    def commonest(self, texts: Sequence[str]) -> tuple[str | None, float]:
        """The edition that most of a sample of the texts are in, and their share."""
        found = self([text for text in _sample(texts) if text]) or [None]
        best = max(dict.fromkeys(found), key=found.count)
        return best, found.count(best) / len(found)

    def check(self, texts: Sequence[str], edition: str) -> None:
        """Refuse texts that are plainly in another of the languages than that of `edition`."""
        counts, words = count_words([text[:_START] for text in _sample(texts)], self.tokenizer)

        def known(name: str) -> float:
            return counts.sum(axis=0)[positions(words, self.vocabulary(name)) >= 0].sum()

        if 1.5 * known(edition) >= counts.sum():  # no rival could know half as many words again
            return
        rival, share = self.commonest(texts)
        if not rival or share < 0.8 or language_of(rival) == language_of(edition):
            return
        if known(rival) >= max(1.5 * known(edition), _ENOUGH):
            raise CocoError(f"The texts look like {rival}, not {edition}. Name that edition, or none.")


def recognise(corpus: Corpus | Space, texts: Iterable[str]) -> Found:
    """The edition that each text is in; None where texts are plainly in none of the corpus's languages.

    A short text leans to the language of the others.

    >>> coco.recognise(corpus, ["Das Schiff fuhr über den See", "la semilla cayó en el campo"])
    ['deu-elberfelder', 'spa-reinavalera']
    """
    return Recogniser.of(corpus.corpus if isinstance(corpus, Space) else corpus)(as_texts(texts))


def batches(texts: list[str], editions: Found, label: str) -> Iterator[tuple[np.ndarray, list[str], str]]:
    """The texts that have an edition, a few thousand at a time: their positions, themselves and it."""
    found, parts = np.array(editions, object), []
    for name in filter(None, dict.fromkeys(editions)):
        rows = np.flatnonzero(found == name)
        parts += [(rows[start : start + _BATCH], name) for start in range(0, len(rows), _BATCH)]
    for rows, name in track(parts, label) if len(texts) > _BATCH else parts:
        yield rows, [texts[row] for row in rows], name


def _sample(texts: Sequence[str]) -> Sequence[str]:
    return texts[:: max(1, len(texts) // _SAMPLE)]

"""Untranslated text: sentences that an edition took over, letter for letter, from another language."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from coco.corpus.corpus import Corpus, Note
from coco.corpus.edition import Edition, gather
from coco.corpus.languages import broad_language, is_language

_ENOUGH = 200  # tokens from which a language can be told
_SHORT = 3  # tokens in what may well be a name
_HABIT = 0.01  # an edition with this share of longer copies loses the benefit of the doubt
_OTHER_LANGUAGE = 0.4  # at most this share of a text's tokens are words of another language too
_CELLS = 2_000_000  # sentences × editions compared at a time


def without_copies(corpus: Corpus) -> Corpus:
    """The corpus with gaps for untranslated text, which would teach that English words are Finnish."""
    parts, notes = dict(corpus.parts), list(corpus.notes)
    for name, originals in find_copies(corpus).items():
        parts[name] = parts[name].take(np.where(originals < 0, np.arange(len(corpus)), -1))
        ids = tuple(corpus.ids[row] for row in np.flatnonzero(originals >= 0))
        notes.append(Note(name, "untranslated", describe_copies(corpus, name, originals), ids))
    return replace(corpus, parts=parts, notes=tuple(notes))


def describe_copies(corpus: Corpus, edition: str, originals: np.ndarray) -> str:
    copied, total = originals[originals >= 0], np.count_nonzero(corpus[edition].lengths)
    original = corpus.editions[np.bincount(copied).argmax()]
    return f"{len(copied):,} of its {total:,} sentences are copied from {original}. Training leaves them out."


def find_copies(corpus: Corpus) -> dict[str, np.ndarray]:
    """For each edition with untranslated text: which edition each sentence copies, by position, or -1."""
    names, parts = corpus.editions, list(corpus.parts.values())
    languages = np.array([broad_language(name) for name in names])
    group, edition, row = identical_sentences(corpus)
    if not len(group):
        return {}
    members = {index: np.flatnonzero(edition == index) for index in np.unique(edition)}

    # A sentence's words are commonest in the edition that wrote it. One sentence may mislead, so each goes to
    # the edition that wins the greatest share of such contests. Where nothing tells, English is the original.
    fit = np.zeros(len(group))
    for index, mine in members.items():
        fit[mine] = (
            _sums(parts[index], np.log(parts[index].counts), row[mine]) / parts[index].lengths[row[mine]]
        )
    won = fit >= fit[_best(group, fit)] - 1e-6
    rate = np.bincount(edition, won) / np.maximum(np.bincount(edition), 1)
    original = edition[_best(group, rate[edition] + 1e-9 * (languages == "eng")[edition])]

    copies = {}
    for index, mine in members.items():
        others = [
            other
            for other in np.unique(original[mine])
            if languages[other] != languages[index]
            and (
                all(is_language(names[i]) for i in (index, other))
                or _differ(parts[index], parts[other], row[mine])
            )
        ]
        mine = mine[np.isin(original[mine], others)]
        mine = mine[_foreign(parts[index], row[mine])]
        if len(mine):
            copies[names[index]] = np.full(len(corpus), -1, np.int32)
            copies[names[index]][row[mine]] = original[mine]
    return copies


def identical_sentences(corpus: Corpus) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Group, edition and row of each sentence that another edition has too. Groups are numbered in order."""
    step = max(1, _CELLS // max(1, len(corpus.parts)))
    found = [np.zeros((3, 0), np.int64)]
    for start in range(0, len(corpus) if corpus.parts else 0, step):
        hashes = np.stack([_hashes(part, start, step) for part in corpus.parts.values()], axis=1)
        order = np.argsort(hashes, axis=1, kind="stable")
        hashes = np.take_along_axis(hashes, order, axis=1)
        same = (hashes[:, 1:] == hashes[:, :-1]) & (hashes[:, 1:] != 0)
        follows, leads = np.pad(same, [(0, 0), (1, 0)]), np.pad(same, [(0, 0), (0, 1)])
        shared = follows | leads
        found.append(np.stack([~follows[shared], order[shared], start + np.nonzero(shared)[0]]))
    first, edition, row = np.concatenate(found, axis=1)
    return np.cumsum(first) - 1, edition, row


def _hashes(part: Edition, start: int, count: int) -> np.ndarray:
    """Equal numbers for equal sentences, and 0 for those without words."""
    lengths = np.diff(part.offsets[start : start + count + 1])
    texts = part.texts(start + np.arange(len(lengths))).cast(pa.large_binary())
    return np.fromiter(map(hash, texts.to_numpy(zero_copy_only=False)), np.int64) * (lengths > 0)


def _best(group: np.ndarray, score: np.ndarray) -> np.ndarray:
    """For each member, the first member of its group that has the top score."""
    return np.lexsort((-score, group))[np.searchsorted(group, group)]


def _sums(part: Edition, word_values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    tokens, offsets = gather(part.tokens, part.offsets, rows)
    return np.add.reduceat(word_values[tokens], offsets[:-1])


def _differ(part: Edition, other: Edition, shared: np.ndarray) -> bool:
    """Whether the text shows two languages: outside its `shared` rows, `part` has few of `other`'s words."""
    own = _counts_outside(part, shared)
    common = pc.is_in(part.vocabulary, other.vocabulary).to_numpy(zero_copy_only=False)
    return own.sum() >= _ENOUGH and own[common].sum() < _OTHER_LANGUAGE * own.sum()


def _counts_outside(part: Edition, rows: np.ndarray) -> np.ndarray:
    return part.counts - np.bincount(gather(part.tokens, part.offsets, rows)[0], minlength=len(part.counts))


def _foreign(part: Edition, rows: np.ndarray) -> np.ndarray:
    """Which of these shared sentences are neither names nor made of words that the edition uses itself."""
    own = _counts_outside(part, rows)
    copied = part.counts - own
    lengths = part.lengths[rows]
    strange = _sums(part, (own < copied).astype(np.int64), rows)
    foreign = strange > 0
    long = lengths > _SHORT
    habitual = (foreign & long).sum() > _HABIT * np.count_nonzero(part.lengths)
    if habitual:
        return foreign | long
    # Close languages now and then agree on a whole sentence, rare names and all. A copy is mostly strange.
    return long & (strange > lengths / 2)

"""What methods have in common: the text that they train on, their vocabularies, and the hub edition."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from coco.corpus.check.report import checked
from coco.corpus.corpus import Corpus, Note
from coco.corpus.edition import Edition
from coco.corpus.languages import default_edition
from coco.plumbing.errors import CocoError, require_at_least
from coco.space.space import Space
from coco.space.vectors import make_word_vectors

_SMALL = 2000  # sentences
_SAID = 40  # notes
_LOG = logging.getLogger("coco")


def trainable(corpus: Corpus, shifts: bool = False) -> Corpus:
    """The corpus without untranslated copies and empty editions, and with notes on what is amiss."""
    corpus = checked(corpus, beside=None if shifts else ())
    if len(corpus.editions) < 2:
        say(corpus.notes)
        raise CocoError(f"Training needs two editions with text, and this corpus has {len(corpus.editions)}.")
    return corpus


def say(notes: Sequence[Note]) -> None:
    """Log what was left out or found amiss, which shows on standard error unless logging is set up."""
    for note in notes[:_SAID]:
        parts = (part if part.isprintable() else repr(part) for part in note[:3] if part)
        _LOG.warning(": ".join(parts))
    if len(notes) > _SAID:
        _LOG.warning(f"The space's left_out table lists these and {len(notes) - _SAID:,} more.")


def choose_min_count(corpus: Corpus, min_count: int | None) -> int:
    """`min_count`, or the paper's 2, or 1 in a corpus so small that most of what it knows is seen once."""
    require_at_least(1, min_count=min_count)
    return int(min_count or (2 if len(corpus) >= _SMALL else 1))


def vocabulary_size(edition: Edition, min_count: int) -> int:
    """How many of the commonest words get a vector: those seen `min_count` times, or all if none is."""
    return int(np.count_nonzero(edition.counts >= min_count)) or len(edition.counts)


def choose_hub(corpus: Corpus, hub: str | None) -> str:
    """The edition that the others are tied to: `hub`, or a well-covered one, English if possible."""
    return default_edition(corpus.well_covered(), prefer=()) if hub is None else corpus.edition(hub)


def row_spans(corpus: Corpus, min_count: int) -> dict[str, slice]:
    """Where each edition's words lie when all are stacked in order."""
    ends = np.cumsum([0, *(vocabulary_size(part, min_count) for part in corpus.parts.values())]).tolist()
    return {name: slice(ends[i], ends[i + 1]) for i, name in enumerate(corpus.editions)}


def make_space(corpus: Corpus, vectors: Mapping[str, np.ndarray], settings: Mapping[str, Any]) -> Space:
    """The space of `vectors`, whose rows are each edition's commonest words."""
    by_edition = {name: make_word_vectors(part, vectors[name]) for name, part in corpus.parts.items()}
    return Space(corpus, by_edition, settings=settings)

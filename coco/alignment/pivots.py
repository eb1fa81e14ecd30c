"""Choosing the editions that the others are aligned with."""

import numpy as np

from coco.corpus.corpus import Corpus
from coco.corpus.languages import english, language_of

PIVOTS = 4
_MOST_PIVOTS = 10  # where editions have different sentences, more are needed to reach them all
_SAMPLE = 20_000  # sentences whose lengths are compared


def choose_pivots(corpus: Corpus, count: int) -> list[str]:
    """Up to `count` editions: well covered, with the lowest type-token ratios (Dufter et al. 2018)."""
    full = set(corpus.well_covered())

    def rank(name: str) -> tuple[float, float]:
        part = corpus.parts[name]
        coverage = np.inf if name in full else float(np.count_nonzero(part.lengths))
        return -coverage, len(part.vocabulary) / max(len(part.tokens), 1)

    return sorted(corpus.parts, key=rank)[:count]


def link_pivots(corpus: Corpus) -> list[str]:
    """The pivots of `Links`: literal translations with few word forms, each in another language.

    English leads if it is well covered, since most questions are asked in it.
    """
    full = corpus.well_covered()
    literal = _literalness(corpus, full)
    best = {language_of(name): name for name in sorted(full, key=literal.__getitem__)}
    best.pop("eng", None)
    ranked = choose_pivots(corpus, len(corpus.parts))
    plain = [name for name in ranked if name in best.values()][: max(2 * PIVOTS, len(best) // 2)]
    order = [*english(full)[:1], *sorted(plain, key=lambda name: -literal[name]), *ranked]
    chosen = list(dict.fromkeys(order))[:PIVOTS]
    return chosen + _reaching_the_rest(corpus, chosen)


def _literalness(corpus: Corpus, editions: list[str]) -> dict[str, float]:
    """How closely each edition's sentence lengths follow the mean of all."""
    step = 1 + len(corpus) // _SAMPLE
    lengths = np.sqrt([corpus.parts[name].lengths[::step] for name in editions], dtype=np.float32)
    lengths /= np.linalg.norm(lengths, axis=1, keepdims=True).clip(1e-9)
    mean = lengths.sum(axis=0) / np.count_nonzero(lengths, axis=0).clip(1)
    return dict(zip(editions, (lengths @ mean).tolist(), strict=True))


def _reaching_the_rest(corpus: Corpus, chosen: list[str]) -> list[str]:
    """More pivots, while over 1% of what some edition shares with others lies in sentences that have none."""
    has = {name: part.lengths > 0 for name, part in corpus.parts.items()}
    shared = sum(has.values(), np.zeros(len(corpus), int)) > 1
    lacking = shared & ~np.any([has[name] for name in chosen], axis=0)
    more: list[str] = []
    while len(chosen) + len(more) < _MOST_PIVOTS:
        missed = {name: np.count_nonzero(rows & lacking) for name, rows in has.items()}
        needy = [name for name, count in missed.items() if count > np.count_nonzero(has[name] & shared) / 100]
        if not needy:
            break
        more.append(max(needy, key=missed.__getitem__))
        lacking &= ~has[more[-1]]
    return more

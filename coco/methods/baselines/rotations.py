"""Aligning vector spaces with no dictionary: an adversarial game, then refinement on the matches it finds.

Each function takes a list of languages, each an array of vectors with the commonest words first. The first
language is the hub, whose space the others are mapped into.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from coco.methods.baselines.gan import BATCH, Game, map_gradients, orthogonalise
from coco.methods.baselines.mapping import csls_matches, match_quality, mutual_matches, procrustes
from coco.plumbing.parallel import thread_map
from coco.plumbing.progress import track
from coco.space.vectors import unit

_STAGES = 5  # the published "epochs", after each of which the maps are validated
_REFINEMENTS = 5


@dataclass(frozen=True)
class Preset:
    """The size and pace of adversarial training and refinement."""

    hidden: int  # units in each of a discriminator's two layers
    rounds: int  # in each of the five stages
    restarts: int  # games against the hub: the first from the identity, the others from random rotations
    warm_start: bool  # MAT begins from MUSE's maps, since a short game of all against all finds none
    rate: float  # of the maps
    shrink: float  # the rate's factor when the maps have got worse, from the second time on
    beta: float  # pull towards an orthogonal map
    length: float | None  # if given, vectors are centred and scaled to it
    game_words: int  # the commonest words, which the discriminators see
    validation_words: int  # those whose matches choose between maps
    matched_words: int  # those whose matches refine the maps
    steps: int  # of Adam, in each round of MPSR


PRESETS = {
    "small": Preset(
        hidden=128,
        rounds=300,
        restarts=2,
        warm_start=True,
        rate=1.0,
        shrink=1.0,
        beta=0.3,
        length=12.0,
        game_words=500,
        validation_words=500,
        matched_words=1000,
        steps=200,
    ),
    "published": Preset(
        hidden=2048,
        rounds=31_250,
        restarts=1,
        warm_start=False,
        rate=0.1,
        shrink=0.5,
        beta=0.001,
        length=None,
        game_words=75_000,
        validation_words=10_000,
        matched_words=15_000,
        steps=30_000,
    ),
}


def align_muse(vectors: Sequence[np.ndarray], preset: Preset, seed: int) -> list[np.ndarray]:
    """MUSE: each language plays against the hub alone, and is refined by Procrustes."""
    hub, *others = vectors = [_prepare(rows, preset) for rows in vectors]
    return [
        hub,
        *(rows @ matrix for rows, matrix in zip(others, _against_hub(vectors, preset, seed), strict=True)),
    ]


def align_mat_mpsr(vectors: Sequence[np.ndarray], preset: Preset, seed: int) -> list[np.ndarray]:
    """MAT+MPSR: every language plays against all of them, and is refined on its matches with all."""
    vectors, rng = [_prepare(rows, preset) for rows in vectors], np.random.default_rng(seed)
    everyone = range(len(vectors))
    start = _identities(vectors)
    if preset.warm_start:
        start[1:] = _against_hub(vectors, preset, seed)
        preset = replace(preset, rate=preset.rate / 2)  # a map now takes a step as source and one as target
    tried = [_play(vectors, everyone, everyone, start, preset, rng, "Multilingual training")]
    for _ in track(range(_REFINEMENTS), "Refining"):
        tried.append(_mpsr([rows[: preset.matched_words] for rows in vectors], tried[-1], preset, rng))
    # Only refined maps compete. The start was chosen by this very criterion, and would win as MUSE's result.
    best = max(tried[1:], key=lambda maps: _mean_quality(vectors, maps, preset))
    return [rows @ matrix for rows, matrix in zip(vectors, best, strict=True)]


def _against_hub(vectors: Sequence[np.ndarray], preset: Preset, seed: int) -> list[np.ndarray]:
    """For each language after the hub, the best map from any of its games and their refinements."""
    hub, *others = vectors

    def align(number: int) -> np.ndarray:
        rows, rng, tried = others[number], np.random.default_rng([seed, number]), []
        source, target = rows[: preset.matched_words], hub[: preset.matched_words]
        for restart in range(preset.restarts):
            start = _identities([hub, rows])
            if restart:
                start[1] = np.linalg.qr(rng.standard_normal(start[1].shape))[0]
                # A map that stays orthogonal cannot become a reflection, so every other game starts as one.
                start[1, 0] *= np.linalg.slogdet(start[1]).sign * (-1) ** restart
            tried.append(_play([hub, rows], [1], [0], start, preset, rng)[1])
            for _ in range(_REFINEMENTS):
                tried.append(procrustes(source, target[csls_matches(source @ tried[-1], target)]))
        return max(tried, key=lambda matrix: _quality(hub, rows, matrix, preset))

    return list(thread_map(align, range(len(others)), "Adversarial training"))


def _identities(vectors: Sequence[np.ndarray]) -> np.ndarray:
    return np.tile(np.eye(vectors[0].shape[1], dtype=np.float32), (len(vectors), 1, 1))


def _prepare(rows: np.ndarray, preset: Preset) -> np.ndarray:
    rows = np.asarray(rows, np.float32)
    if preset.length is None or len(rows) < 2:
        return rows
    return unit(rows - rows[: preset.game_words].mean(axis=0)) * preset.length


def _quality(hub: np.ndarray, rows: np.ndarray, matrix: np.ndarray, preset: Preset) -> float:
    return match_quality(rows[: preset.validation_words] @ matrix, hub[: preset.validation_words])


def _mean_quality(vectors: Sequence[np.ndarray], maps: np.ndarray, preset: Preset) -> float:
    return float(np.mean([_quality(vectors[0], vectors[i], maps[i], preset) for i in range(1, len(maps))]))


def _play(
    vectors: Sequence[np.ndarray],
    sources: Sequence[int],
    targets: Sequence[int],
    start: np.ndarray,
    preset: Preset,
    rng: np.random.Generator,
    label: str | None = None,
) -> np.ndarray:
    """Every language's map after the best stage of one game."""
    game = Game([rows[: preset.game_words] for rows in vectors], sources, targets, start, preset.hidden, rng)
    best, record, rate, drops = start, _mean_quality(vectors, start, preset), preset.rate, 0
    rounds = range(1, _STAGES * preset.rounds + 1)
    for done in track(rounds, label) if label else rounds:
        game.play(rate, preset.beta)
        if done % preset.rounds == 0:
            quality = _mean_quality(vectors, game.maps, preset)
            if quality > record:
                best, record = game.maps.copy(), quality
            else:
                rate *= preset.shrink if drops else 1
                drops += 1
            rate *= 0.98
    return best


def _mpsr(
    vectors: Sequence[np.ndarray], maps: np.ndarray, preset: Preset, rng: np.random.Generator
) -> np.ndarray:
    """One refinement: Adam on the squared distance between mutual matches, over all pairs of languages."""
    shared = [rows @ matrix for rows, matrix in zip(vectors, maps, strict=True)]
    pairs, matches = list(combinations(range(len(vectors)), 2)), {}
    found = thread_map(lambda pair: mutual_matches(shared[pair[0]], shared[pair[1]]), pairs)
    for (i, j), (here, there) in zip(pairs, found, strict=True):
        matches[i, j], matches[j, i] = (here, there), (there, here)
    maps, mean, square = maps.copy(), np.zeros_like(maps), np.zeros_like(maps)
    for step in range(1, preset.steps + 1):
        gradient = np.zeros_like(maps)
        for i, shift in enumerate(rng.integers(1, len(maps), len(maps)).tolist()):
            j = (i + shift) % len(maps)
            here, there = matches[i, j]
            if len(here):
                batch = rng.integers(len(here), size=BATCH)
                rows = vectors[i][here[batch]]
                error = rows @ maps[i] @ maps[j].T - vectors[j][there[batch]]
                forth, back = map_gradients(rows, maps[i], maps[j], error * (2 / error.size))
                gradient[i] += forth
                gradient[j] += back
        mean += 0.1 * (gradient - mean)
        square += 0.001 * (gradient**2 - square)
        change = 0.001 / (1 - 0.9**step) * mean / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
        maps[1:] -= change[1:]
        for matrix in maps[1:]:
            orthogonalise(matrix, preset.beta)
    return maps

"""MUSE (Lample et al. 2018) and MAT+MPSR (Chen and Cardie 2018), which use no parallel text."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

import numpy as np

from coco.corpus.corpus import Corpus
from coco.methods.baselines.rotations import PRESETS, Preset, align_mat_mpsr, align_muse
from coco.methods.baselines.window import EPOCHS, monolingual
from coco.methods.common import choose_hub, choose_min_count, make_space
from coco.plumbing.errors import CocoError, require_at_least
from coco.space.space import Space

Aligner = Callable[[Sequence[np.ndarray], Preset, int], list[np.ndarray]]


def muse(
    corpus: Corpus,
    *,
    seed: int = 0,
    hub: str | None = None,
    dimensions: int = 100,
    epochs: int = EPOCHS,
    preset: str = "small",
    rounds: int | None = None,
    restarts: int | None = None,
) -> Space:
    """MUSE: each edition's space is rotated, on its own, until it passes for the hub's."""
    return _aligned(corpus, align_muse, seed, hub, dimensions, epochs, preset, rounds, restarts)


def mat_mpsr(
    corpus: Corpus,
    *,
    seed: int = 0,
    hub: str | None = None,
    dimensions: int = 100,
    epochs: int = EPOCHS,
    preset: str = "small",
    rounds: int | None = None,
    restarts: int | None = None,
) -> Space:
    """MAT+MPSR: all spaces are rotated together, until each passes for every other."""
    return _aligned(corpus, align_mat_mpsr, seed, hub, dimensions, epochs, preset, rounds, restarts)


def _aligned(
    corpus: Corpus,
    align: Aligner,
    seed: int,
    hub: str | None,
    dimensions: int,
    epochs: int,
    preset: str,
    rounds: int | None,
    restarts: int | None,
) -> Space:
    if preset not in PRESETS:
        raise CocoError(f"There is no preset {preset!r}. The presets are: {', '.join(PRESETS)}.")
    require_at_least(1, rounds=rounds, restarts=restarts)
    plan, hub = PRESETS[preset], choose_hub(corpus, hub)
    plan = replace(plan, rounds=rounds or plan.rounds, restarts=restarts or plan.restarts)
    training = {
        "dimensions": dimensions,
        "epochs": epochs,
        "window": 5,
        "min_count": choose_min_count(corpus, None),
    }
    vectors = monolingual(corpus, seed, **training)
    names = [hub, *(name for name in vectors if name != hub)]
    aligned = dict(zip(names, align([vectors[name] for name in names], plan, seed), strict=True))
    return make_space(corpus, aligned, {"hub": hub, **training, "preset": preset, **asdict(plan)})

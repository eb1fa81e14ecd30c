"""One edition's links, lexemes and vectors, which need only the pivots and the sentence targets."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import partial
from operator import call
from pathlib import Path

import numpy as np

from coco.alignment.links import Links
from coco.corpus.edition import Edition
from coco.lexicon.index import LONG, store_index
from coco.lexicon.lexemes import prepare_lexemes
from coco.methods.checkpoints import each_once
from coco.methods.consensus.ridge import Kernel, ridge, tiles
from coco.plumbing.cluster import spread_map
from coco.plumbing.derived import Arrays
from coco.plumbing.errors import CocoError
from coco.plumbing.memory import release_memory
from coco.plumbing.parallel import thread_map
from coco.plumbing.sparse import multiply
from coco.space.contexts import pivot_contexts
from coco.space.link_vectors import link_mixtures, pivot_axes, with_link_vectors
from coco.space.meaning import meaning_mixtures
from coco.space.sentence_vectors import damped, soften
from coco.space.spelling import Spelling
from coco.space.targets import Targets
from coco.space.vectors import Duals, WordVectors, unit

_RIDGE_STEPS = 7


@dataclass(frozen=True)
class Recipe:
    """The settings that a space remembers, so that a later edition is fitted as the first ones were."""

    dimensions: int = 512
    penalty: float = 1.0
    context: float = 0.5
    seed: int = 0


def sentence_kernel(part: Edition, rows: np.ndarray) -> Kernel:
    return Kernel(damped(part.matrix(rows)), Spelling(part).known)


def require_overlap(parts: Mapping[str, Edition], panel: Mapping[str, Edition]) -> None:
    editions_with = sum(part.lengths > 0 for part in panel.values())
    for name, part in parts.items():
        if not np.any((part.lengths > 0) & (editions_with > (name in panel))):
            raise CocoError(f"{name} has no text under any sentence ID that the other editions have.")


def prepare_pivots(links: Links, recipe: Recipe) -> None:
    """Find the pivots' own links, lexemes, contexts and axes, on which every edition draws."""
    prepare_lexemes(links, links.pivots)
    pivot_contexts(links)
    pivot_axes(links, asdict(recipe))


def fit_editions(
    names: list[str], recipe: Recipe, targets: Targets, links: Links, folder: Path | None = None
) -> dict[str, WordVectors]:
    """The word vectors of these editions. `folder` holds the stages of a long run."""
    fit = partial(_fit, recipe, targets, links.of_pivots(), len(names) == 1)
    jobs = [(name, links.corpus[name]) for name in names]
    fitted = each_once(folder, "fits", lambda done: spread_map(fit, jobs[done:], "Fitting editions"))
    return {name: unpack(name, arrays, links, recipe) for name, arrays in zip(names, fitted, strict=True)}


def regression_arrays(part: Edition, recipe: Recipe, targets: Targets) -> dict[str, np.ndarray]:
    """The edition's ridge regression to `targets`, and the centre and word weights that follow from it."""
    present = np.flatnonzero(part.lengths[targets.rows])
    kernel = sentence_kernel(part, targets.rows[present])
    solution = ridge(kernel, unit(targets.codes[present]), recipe.penalty, _RIDGE_STEPS)
    duals = Duals.of(targets.rows[present], solution * kernel.scales[:, None])
    # Rounding errors add up in common words, and shift all sentences alike. The centre must take that out.
    factors = np.divide(duals.scales, kernel.scales, out=np.zeros_like(duals.scales), where=kernel.scales > 0)
    rounded = duals.levels(solution.shape[1]) * factors[:, None]
    words, done = np.empty((len(part.vocabulary), solution.shape[1]), np.float32), 0
    for tile in tiles(rounded):
        words[:, done : done + tile.shape[1]] = kernel.words(tile)
        done += tile.shape[1]
    weights = soften(words)
    centre = unit(multiply(kernel.bags, words)).sum(axis=0) / np.float32(len(present) + 2)
    return duals.to_arrays() | {"centres": centre, "weights": weights}


def _fit(recipe: Recipe, targets: Targets, pivots: Links, alone: bool, job: tuple[str, Edition]) -> Arrays:
    """All that is learnt about an edition, as flat arrays that a checkpoint can hold.

    An edition that has the cores `alone` is linked and regressed at the same time.
    """
    name, part = job
    regress = partial(regression_arrays, part, recipe, targets)
    link = partial(_link_arrays, pivots.beside(name, part), name, recipe)
    regressed, linked = thread_map(call, [regress, link]) if alone else (regress(), link())
    if len(part.tokens) > LONG:
        release_memory()
    return regressed | linked


def _link_arrays(links: Links, name: str, recipe: Recipe) -> dict[str, np.ndarray]:
    link_mixtures(links, name, asdict(recipe))
    meaning_mixtures(links, name)
    store_index(links, name)
    sets = links.derived.of(name)
    return {f"{kind}/{key}": array for kind, arrays in sets.items() for key, array in arrays.items()}


def unpack(name: str, arrays: Arrays, links: Links, recipe: Recipe) -> WordVectors:
    """The word vectors that `_fit` found. Its links, lexemes and meanings go into `links.derived`."""
    sets: dict[str, dict[str, np.ndarray]] = {}
    for path, array in arrays.items():
        kind, _, key = path.partition("/")
        if key:
            sets.setdefault(kind, {})[key] = array
    links.derived.sets.update({(kind, name): found for kind, found in sets.items()})
    part = links.corpus[name]
    vectors = WordVectors.from_arrays(part.vocabulary, part.counts, arrays["weights"], arrays)
    return with_link_vectors(vectors, links, name, asdict(recipe))

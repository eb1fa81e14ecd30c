"""One edition's links, lexemes and vectors, which need only the pivots and the sentence targets."""

from dataclasses import dataclass

import numpy as np

from coco.alignment.links import Links
from coco.corpus.corpus import Corpus
from coco.corpus.edition import Edition
from coco.lexicon.lexemes import lexemes_of
from coco.methods.consensus.ridge import Kernel, ridge, tiles
from coco.plumbing.derived import Arrays, Derived
from coco.plumbing.sparse import multiply
from coco.space.link_vectors import link_codes
from coco.space.sentence_vectors import damped, softened
from coco.space.spelling import Spelling
from coco.space.targets import Targets
from coco.space.vectors import Duals, WordVectors, unit

_RIDGE_STEPS = 5


@dataclass(frozen=True)
class Recipe:
    """The settings that a space remembers, so that a later edition is fitted as the first ones were."""

    dimensions: int
    penalty: float
    context: float
    seed: int


def sentence_kernel(part: Edition, rows: np.ndarray) -> Kernel:
    return Kernel(damped(part.matrix()[rows]), Spelling(part).known)


def pivots_alone(links: Links) -> Links:
    """`links` without the other editions, which a cluster's workers need not be sent."""
    others = [name for name in links.corpus.editions if name not in links.pivots]
    derived = links.derived.copy(without=["", *others])
    derived.get("pivots", "", lambda: {"pivots": np.arange(len(links.pivots))})
    for kind, arrays in links.derived.of("").items():
        derived.get(kind, "", dict(arrays).copy)
    return Links(Corpus(links.corpus.ids, {name: links.corpus[name] for name in links.pivots}), derived)


def fit(recipe: Recipe, targets: Targets, pivots: Links, job: tuple[str, Edition]) -> Arrays:
    """All that is learnt about an edition, as flat arrays that a checkpoint can hold. `unpack` reads them."""
    name, part = job
    links = Links(Corpus(pivots.corpus.ids, {**pivots.corpus.parts, name: part}), pivots.derived.copy())
    lexemes_of(links, name)

    present = np.flatnonzero(part.lengths[targets.rows])
    kernel = sentence_kernel(part, targets.rows[present])
    solution = ridge(kernel, unit(targets.codes[present]), recipe.penalty, _RIDGE_STEPS)
    contexts = softened(np.hstack([kernel.words(tile) for tile in tiles(solution)]))
    centre = unit(multiply(kernel.bags, contexts)).sum(axis=0) / np.float32(len(present) + 2)
    peaks = np.abs(solution).max(axis=1, initial=1e-20) / 127
    duals = Duals(
        targets.rows[present].astype(np.int32),
        np.rint(solution / peaks[:, None]).astype(np.int8),
        peaks * kernel.scales,
    )

    codes = link_codes(links, name, contexts, recipe.context, recipe.seed)
    weights = np.linalg.norm(contexts, axis=1)
    vectors = WordVectors(part.vocabulary, part.counts, weights, lambda: codes, centre, duals)
    return vectors.to_arrays() | {"weights": weights} | flat_sets(links.derived, name)


def unpack(name: str, part: Edition, arrays: Arrays, derived: Derived) -> WordVectors:
    """The word vectors that `fit` found. The edition's links and lexemes go into `derived`."""
    restore_sets(derived, name, arrays)
    return WordVectors.from_arrays(part.vocabulary, part.counts, arrays["weights"], arrays)


def flat_sets(derived: Derived, edition: str) -> dict[str, np.ndarray]:
    """Everything derived for an edition, under keys such as "links/partners"."""
    sets = derived.of(edition)
    return {f"{kind}/{key}": array for kind, arrays in sets.items() for key, array in arrays.items()}


def restore_sets(derived: Derived, edition: str, flat: Arrays) -> None:
    """The inverse of `flat_sets`."""
    sets: dict[str, dict[str, np.ndarray]] = {}
    for path, array in flat.items():
        kind, _, key = path.partition("/")
        if key:
            sets.setdefault(kind, {})[key] = array
    for kind, arrays in sets.items():
        derived.get(kind, edition, arrays.copy)

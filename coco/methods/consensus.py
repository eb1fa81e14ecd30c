"""The consensus space. A panel of editions agrees on what each sentence means and supplies an axis for each
of its words; every edition is then fitted to the panel on its own, so a new one can join at any time."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import combinations
from zlib import crc32

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_array, diags_array, hstack
from threadpoolctl import threadpool_limits

from coco.concepts.links import choose_pivots, link_counts
from coco.corpus.copies import without_copies
from coco.corpus.corpus import Corpus
from coco.corpus.edition import Edition
from coco.corpus.languages import language_of
from coco.errors import CocoError, require_at_least
from coco.methods.kernels import Kernel, multiply, principal_sentences, ridge, tiles
from coco.parallel import thread_map
from coco.space.sentences import damped, softened
from coco.space.space import Space
from coco.space.spelling import Spelling
from coco.space.table import Table, encode, unit

_REGRESSION_SENTENCES = 60_000  # a larger corpus is sampled for the regression; links use all of it
P = dict(pw=0.6, cw=0.1, own=0.2, rounds=3, steps=5)


@dataclass(frozen=True)
class Recipe:
    """The settings that a space remembers, so that a later edition is fitted as the first ones were."""

    dimensions: int
    penalty: float
    context: float
    brevity: float
    seed: int


@dataclass(frozen=True, eq=False)
class Panel:
    """All that fitting an edition needs."""

    recipe: Recipe
    pivots: Mapping[str, Edition]
    rows: np.ndarray  # the sentences that have a target
    targets: np.ndarray
    axes: np.ndarray  # a random direction for each word of each pivot


def consensus(
    corpus: Corpus,
    *,
    seed: int = 0,
    dimensions: int = 512,
    pivots: int = 20,
    penalty: float = 1.0,
    context: float = 0.33,
    brevity: float = 0.4,
) -> Space:
    """Learn a consensus space with a panel of up to `pivots` editions.

    `penalty` is the ridge penalty. `context` weighs a word's regression vector against its links.
    `brevity` is the preference for short words, which tend to be dictionary forms.
    """
    require_at_least(2, dimensions=dimensions, pivots=pivots)
    require_at_least(0.01, penalty=penalty)
    require_at_least(0, context=context, brevity=brevity)
    recipe = Recipe(dimensions, penalty, context, brevity, seed)
    members = {name: corpus.parts[name] for name in _choose_panel(corpus, pivots)}
    _require_overlap(corpus.parts, members)
    rows = np.flatnonzero(sum(part.lengths > 0 for part in members.values()))
    if len(rows) > _REGRESSION_SENTENCES:
        rows = np.sort(np.random.default_rng(seed).choice(rows, _REGRESSION_SENTENCES, replace=False))
    kernels = list(thread_map(partial(_kernel, rows=rows), members.values(), "Reading spellings"))
    targets = encode(principal_sentences(kernels, dimensions, P["rounds"], seed))
    del kernels
    panel = _panel(recipe, members, rows, targets)

    # Links are symmetric, so two pivots are aligned once.
    pairs = list(combinations(members, 2))
    linked: dict[str, dict[str, csr_array]] = {name: {} for name in corpus.parts}
    aligned = thread_map(lambda pair: link_counts(members[pair[0]], members[pair[1]]), pairs, "Linking words")
    for (first, second), links in zip(pairs, aligned, strict=True):
        linked[first][second], linked[second][first] = links, csr_array(links.T)
    jobs = [(name, part, linked[name]) for name, part in corpus.parts.items()]
    tables = dict(zip(corpus.parts, thread_map(partial(_fit, panel), jobs, "Fitting editions"), strict=True))
    settings = asdict(recipe) | {"pivots": list(members)}
    return Space(corpus, tables, settings=settings, extras={"targets": targets, "target_rows": rows})


def add_edition(space: Space, draft: Corpus) -> Space:
    """A consensus space with the editions of `draft` as well. No vector of `space` moves.

    The draft may be partial. Its sentences are matched by ID, and those that the space lacks are left out.
    """
    if space.method != "consensus":
        raise CocoError(f"Only a consensus space takes new editions, and this one is {space.method!r}.")
    if taken := [name for name in draft.editions if name.casefold() in map(str.casefold, space.tables)]:
        raise CocoError(f"The space already has an edition {taken[0]!r}. Give the new one another name.")
    order = np.array([draft.rows.get(sentence, -1) for sentence in space.corpus.ids])
    members = {name: space.corpus.parts[name] for name in space.settings["pivots"]}
    together = without_copies(Corpus(space.corpus.ids, members | {n: p.take(order) for n, p in draft.parts.items()}))
    parts = {name: together.parts[name] for name in draft.editions}
    _require_overlap(parts, members)
    recipe = Recipe(**{key: space.settings[key] for key in Recipe.__annotations__})
    panel = _panel(recipe, members, space.extras["target_rows"], space.extras["targets"])
    tables = {}
    with threadpool_limits(1, "blas"):
        for name, part in parts.items():
            links = thread_map(partial(link_counts, part), members.values(), f"Linking {name}")
            tables[name] = _fit(panel, (name, part, dict(zip(members, links, strict=True))))
    corpus = replace(space.corpus, parts=ChainMap(parts, space.corpus.parts))  # type: ignore[arg-type]
    return replace(space, corpus=corpus, tables=ChainMap(tables, space.tables))  # type: ignore[arg-type]


def _choose_panel(corpus: Corpus, count: int) -> list[str]:
    """Well-covered editions in as many languages as possible, and any that the others cannot speak for."""
    ranked = choose_pivots(corpus, len(corpus.parts))
    covered = {name: corpus.parts[name].lengths > 0 for name in ranked}
    most = max(map(np.count_nonzero, covered.values()))
    full = [name for name in ranked if covered[name].sum() >= 0.9 * most]
    varied = list({language_of(name): name for name in reversed(full)}.values())[::-1]
    varied.sort(key=ranked.index)
    spread = [varied[int(at)] for at in np.linspace(0, len(varied), count, endpoint=False)]
    panel = list(dict.fromkeys(spread + ranked))[:count]
    reached = np.any([covered[name] for name in panel], axis=0)
    for name in ranked:
        if (covered[name] & reached).sum() < covered[name].sum() / 2:
            panel.append(name)
            reached |= covered[name]
    return panel


def _require_overlap(parts: Mapping[str, Edition], pivots: Mapping[str, Edition]) -> None:
    voices = sum(part.lengths > 0 for part in pivots.values())
    for name, part in parts.items():
        if name not in pivots and not np.any((part.lengths > 0) & (voices > 0)):
            raise CocoError(f"{name} has no text under any sentence ID that the other editions have.")


def _signs(count: int, dimensions: int, *key: int) -> np.ndarray:
    """Random rows of ±1."""
    bits = np.random.default_rng(key).integers(0, 256, (count, -(-dimensions // 8)), np.uint8)
    return np.unpackbits(bits, axis=1, count=dimensions).view(np.int8) * np.int8(2) - np.int8(1)


def _panel(recipe: Recipe, pivots: Mapping[str, Edition], rows: np.ndarray, targets: np.ndarray) -> Panel:
    words = sum(len(part.vocabulary) for part in pivots.values())
    return Panel(recipe, pivots, rows, unit(targets), _signs(words, recipe.dimensions, recipe.seed))


def _kernel(part: Edition, rows: np.ndarray) -> Kernel:
    return Kernel(damped(part.matrix()[rows]), Spelling(part).known)


def _fit(panel: Panel, job: tuple[str, Edition, Mapping[str, csr_array]]) -> Table:
    """The table of one edition, given whichever of its links to the pivots are known already."""
    name, part, known = job
    recipe = panel.recipe
    present = np.flatnonzero(part.lengths[panel.rows])
    kernel = _kernel(part, panel.rows[present])
    duals = ridge(kernel, panel.targets[present], recipe.penalty, P["steps"])
    context = softened(np.hstack([kernel.words(tile) for tile in tiles(duals)]))
    centre = unit(multiply(kernel.bags, context)).sum(axis=0) / np.float32(len(present) + 2)

    vectors = unit(_link_vectors(panel, name, part, known) + np.float32(recipe.context) * unit(context))
    # A long word leans toward a direction of its own, so that a short form wins a close contest.
    lengths = pc.utf8_length(part.vocabulary).to_numpy()
    kept = ((lengths / np.quantile(lengths, 0.1)).clip(1, 3) ** -recipe.brevity).astype(np.float32)[:, None]
    own = _signs(len(lengths), recipe.dimensions, recipe.seed, crc32(name.encode()), 1)
    vectors = kept * vectors + np.sqrt((1 - kept**2) / recipe.dimensions) * own

    peaks = np.abs(duals).max(axis=1, initial=1e-20) / 127
    extras = {
        "duals": np.rint(duals / peaks[:, None]).astype(np.int8),
        "dual_scales": peaks * kernel.scales,
        "dual_rows": panel.rows[present].astype(np.int32),
    }
    weights = np.linalg.norm(context, axis=1)
    return Table(part.vocabulary, part.counts, weights, encode(vectors, np.int8), centre, extras)


def _link_vectors(panel: Panel, name: str, part: Edition, known: Mapping[str, csr_array]) -> np.ndarray:
    """For each word, the sum of the axes of the pivot words that it is linked to."""
    blocks = []
    for pivot, other in panel.pivots.items():
        if pivot == name:
            links = diags_array(part.counts * (P["own"] + 0.8 / len(panel.pivots)))
        else:
            links = known[pivot] if pivot in known else link_counts(part, other)
        blocks.append(csr_array(links.power(P["pw"]) @ diags_array(other.counts ** -P["cw"])))
    return unit(multiply(hstack(blocks, format="csr"), panel.axes))

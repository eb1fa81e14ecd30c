"""The consensus space. A panel of editions agrees on what each sentence means and supplies an axis for each
of its words; every edition is then fitted to the panel on its own, so a new one can join at any time."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import combinations
from pathlib import Path
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack
from threadpoolctl import threadpool_limits

from coco.alignment.aligner import choose_pivots, link_counts
from coco.corpus.check.copies import without_copies
from coco.corpus.corpus import Corpus
from coco.corpus.edition import Edition
from coco.corpus.languages import language_of
from coco.methods.checkpoints import Arrays, each_once, stages
from coco.methods.consensus.citation import prominence, turn_away
from coco.methods.consensus.ridge import Kernel, principal_sentences, ridge, tiles
from coco.methods.estimates import REGRESSION_SENTENCES, vector_bytes
from coco.plumbing.cluster import spread_map
from coco.plumbing.errors import CocoError, require_at_least
from coco.plumbing.parallel import thread_map
from coco.plumbing.sparse import multiply
from coco.space.sentence_vectors import damped, softened
from coco.space.space import Space
from coco.space.spelling import Spelling
from coco.space.vectors import WordVectors, encode, unit

_MOST_DIMENSIONS = 2048
_SUBSPACE_ROUNDS = 3
_RIDGE_STEPS = 5


@dataclass(frozen=True)
class Recipe:
    """The settings that a space remembers, so that a later edition is fitted as the first ones were."""

    dimensions: int
    penalty: float
    context: float
    citation: float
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
    context: float = 0.5,
    citation: float = 1.0,
) -> Space:
    """Learn a consensus space with a panel of up to `pivots` editions.

    `penalty` is the ridge penalty. `context` weighs a word's regression vector against its links.
    `citation` is the strength of the preference for dictionary forms; 0 turns it off.
    """
    require_at_least(2, dimensions=dimensions, pivots=pivots)
    require_at_least(0.01, penalty=penalty)
    require_at_least(0, context=context, citation=citation)
    if dimensions > _MOST_DIMENSIONS:
        raise CocoError(f"dimensions must be at most {_MOST_DIMENSIONS:,}, not {dimensions:,}.")
    recipe = Recipe(dimensions, penalty, context, citation, seed)
    members = {name: corpus.parts[name] for name in _choose_panel(corpus, pivots)}
    _require_overlap(corpus.parts, members)
    folder = stages(corpus, recipe, list(members), size=vector_bytes(corpus, "consensus", dimensions))
    rows = np.flatnonzero(sum(part.lengths > 0 for part in members.values()))
    if len(rows) > REGRESSION_SENTENCES:
        rows = np.sort(np.random.default_rng(seed).choice(rows, REGRESSION_SENTENCES, replace=False))
    kernels = list(thread_map(partial(_kernel, rows=rows), members.values(), "Reading spellings"))
    targets = encode(principal_sentences(kernels, dimensions, _SUBSPACE_ROUNDS, seed))
    del kernels
    panel = _panel(recipe, members, rows, targets)

    linked = _panel_links(members, folder)
    jobs = [(name, part, linked.get(name, {})) for name, part in corpus.parts.items()]
    fitted = each_once(
        folder, "fits", lambda done: spread_map(partial(_fit, panel), jobs[done:], "Fitting editions")
    )
    tables = {
        name: _table(part, arrays) for (name, part), arrays in zip(corpus.parts.items(), fitted, strict=True)
    }
    settings = asdict(recipe) | {"pivots": list(members)}
    return Space(corpus, tables, settings=settings, extras={"targets": targets, "target_rows": rows})


def add_edition(space: Space, draft: Corpus) -> Space:
    """A consensus space with the editions of `draft` as well. No vector of `space` moves.

    The draft may be partial. Its sentences are matched by ID, and those that the space lacks are left out.
    """
    if space.method != "consensus":
        raise CocoError(f"Only a consensus space takes new editions, and this one is {space.method!r}.")
    if taken := [name for name in draft.editions if name.casefold() in map(str.casefold, space.by_edition)]:
        raise CocoError(f"The space already has an edition {taken[0]!r}. Give the new one another name.")
    order = np.array([draft.rows.get(sentence, -1) for sentence in space.corpus.ids])
    members = {name: space.corpus.parts[name] for name in space.settings["pivots"]}
    together = without_copies(
        Corpus(space.corpus.ids, members | {n: p.take(order) for n, p in draft.parts.items()})
    )
    parts = {name: together.parts[name] for name in draft.editions}
    _require_overlap(parts, members)
    recipe = Recipe(**{key: space.settings[key] for key in Recipe.__annotations__})
    panel = _panel(recipe, members, space.extras["target_rows"], space.extras["targets"])
    tables = {}
    with threadpool_limits(1, "blas"):
        for name, part in parts.items():
            links = thread_map(partial(link_counts, part), members.values(), f"Linking {name}")
            tables[name] = _table(part, _fit(panel, (name, part, dict(zip(members, links, strict=True)))))
    corpus = replace(space.corpus, parts=ChainMap(parts, space.corpus.parts))  # type: ignore[arg-type]
    return replace(space, corpus=corpus, by_edition=ChainMap(tables, space.by_edition))  # type: ignore[arg-type]


def _choose_panel(corpus: Corpus, count: int) -> list[str]:
    """Well-covered editions in as many languages as possible, and any that the others cannot speak for."""
    ranked = choose_pivots(corpus, len(corpus.parts))
    covered = {name: corpus.parts[name].lengths > 0 for name in ranked}
    full = ranked[: len(corpus.well_covered())]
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
        if not np.any((part.lengths > 0) & (voices > (name in pivots))):
            raise CocoError(f"{name} has no text under any sentence ID that the other editions have.")


def _panel(recipe: Recipe, pivots: Mapping[str, Edition], rows: np.ndarray, targets: np.ndarray) -> Panel:
    words = sum(len(part.vocabulary) for part in pivots.values())
    # A bit generator's raw stream is the same in every NumPy release, so a saved space finds its axes again.
    raw = np.random.PCG64(recipe.seed).random_raw((words, -(-recipe.dimensions // 64))).astype("<u8")
    axes = np.unpackbits(raw.view(np.uint8), axis=1, count=recipe.dimensions).view(np.int8)
    axes += axes - 1
    return Panel(recipe, pivots, rows, unit(targets), axes)


def _panel_links(members: Mapping[str, Edition], folder: Path | None) -> dict[str, dict[str, csr_array]]:
    """Each pivot's links to each other one. Links are symmetric, so two pivots are aligned once."""

    def align(pair: tuple[str, str]) -> Arrays:
        links = link_counts(members[pair[0]], members[pair[1]])
        return {"data": links.data, "indices": links.indices, "indptr": links.indptr}

    pairs = list(combinations(members, 2))
    aligned = each_once(folder, "links", lambda done: spread_map(align, pairs[done:], "Linking words"))
    linked: dict[str, dict[str, csr_array]] = {name: {} for name in members}
    for (first, second), arrays in zip(pairs, aligned, strict=True):
        shape = len(members[first].vocabulary), len(members[second].vocabulary)
        links = csr_array((arrays["data"], arrays["indices"], arrays["indptr"]), shape)
        linked[first][second], linked[second][first] = links, csr_array(links.T)
    return linked


def _kernel(part: Edition, rows: np.ndarray) -> Kernel:
    return Kernel(damped(part.matrix()[rows]), Spelling(part).known)


def _fit(panel: Panel, job: tuple[str, Edition, Mapping[str, csr_array]]) -> Arrays:
    """The arrays of one edition's table, given whichever of its links to the pivots are known already."""
    name, part, known = job
    recipe = panel.recipe
    present = np.flatnonzero(part.lengths[panel.rows])
    kernel = _kernel(part, panel.rows[present])
    duals = ridge(kernel, panel.targets[present], recipe.penalty, _RIDGE_STEPS)
    context = softened(np.hstack([kernel.words(tile) for tile in tiles(duals)]))
    centre = unit(multiply(kernel.bags, context)).sum(axis=0) / np.float32(len(present) + 2)

    profiles, linked = _link_profiles(panel, name, part, known)
    vectors = unit(unit(multiply(profiles, panel.axes)) + np.float32(recipe.context) * unit(context))
    rng = np.random.default_rng([recipe.seed, crc32(name.encode())])
    vectors = turn_away(vectors, prominence(part, linked, recipe.citation), rng)

    peaks = np.abs(duals).max(axis=1, initial=1e-20) / 127
    return {
        "weights": np.linalg.norm(context, axis=1),
        "codes": encode(vectors, np.int8),
        "centre": centre,
        "duals": np.rint(duals / peaks[:, None]).astype(np.int8),
        "dual_scales": peaks * kernel.scales,
        "dual_rows": panel.rows[present].astype(np.int32),
    }


def _table(part: Edition, arrays: Arrays) -> WordVectors:
    extras = {name: array for name, array in arrays.items() if name.startswith("dual")}
    return WordVectors(
        part.vocabulary, part.counts, arrays["weights"], arrays["codes"], arrays["centre"], extras
    )


def _link_profiles(
    panel: Panel, name: str, part: Edition, known: Mapping[str, csr_array]
) -> tuple[csr_array, np.ndarray]:
    """Words × pivot words, weighted by their links; and each word's mean links to a pivot, an occurrence."""
    blocks, totals = [], []
    for pivot, other in panel.pivots.items():
        if pivot == name:  # with few pivots, a word's own axis is most of what its translations share with it
            links = diags_array(part.counts * (0.2 + 0.8 / len(panel.pivots)))
        else:
            links = known[pivot] if pivot in known else link_counts(part, other)
            totals.append(links.sum(axis=1))
        # Damped, so that a second translation counts too, and a common pivot word a little less.
        blocks.append(csr_array(links.power(0.6) @ diags_array(other.counts**-0.1)))
    return hstack(blocks, format="csr"), np.mean(totals, axis=0) / part.counts

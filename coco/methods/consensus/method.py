"""The consensus space. A panel of editions agrees on a vector for each sentence, and the pivots of the word
links supply an axis for each of their words. Every edition is fitted to both on its own, so a new one can
join at any time."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from coco.alignment.links import Links
from coco.alignment.pivots import choose_pivots
from coco.corpus.check.copies import without_copies
from coco.corpus.corpus import Corpus, Note
from coco.corpus.edition import Edition
from coco.corpus.languages import language_of
from coco.lexicon.lexemes import lexemes_of
from coco.methods.checkpoints import each_once, stages
from coco.methods.consensus.fitting import (
    Recipe,
    fit,
    flat_sets,
    pivots_alone,
    restore_sets,
    sentence_kernel,
    unpack,
)
from coco.methods.consensus.ridge import principal_sentences
from coco.methods.estimates import REGRESSION_SENTENCES, vector_bytes
from coco.plumbing.cluster import spread_map
from coco.plumbing.derived import Arrays
from coco.plumbing.errors import CocoError, require_at_least
from coco.plumbing.parallel import thread_map
from coco.space.space import Space
from coco.space.targets import Targets
from coco.space.vectors import WordVectors, encode

_MOST_DIMENSIONS = 2048
_SUBSPACE_ROUNDS = 3


def consensus(
    corpus: Corpus,
    *,
    seed: int = 0,
    dimensions: int = 512,
    pivots: int = 20,
    penalty: float = 1.0,
    context: float = 0.5,
) -> Space:
    """Learn a consensus space, whose sentence vectors come from a panel of up to `pivots` editions.

    `penalty` is the ridge penalty. `context` weighs a word's regression vector against its links.
    """
    require_at_least(2, dimensions=dimensions, pivots=pivots)
    require_at_least(0.01, penalty=penalty)
    require_at_least(0, context=context)
    if dimensions > _MOST_DIMENSIONS:
        raise CocoError(f"dimensions must be at most {_MOST_DIMENSIONS:,}, not {dimensions:,}.")
    recipe = Recipe(dimensions, penalty, context, seed)
    panel = {name: corpus.parts[name] for name in _choose_panel(corpus, pivots)}
    _require_overlap(corpus.parts, panel)
    folder = stages(corpus, recipe, list(panel), size=vector_bytes(corpus, "consensus", dimensions))
    links = Links(corpus)
    _link_pivots(links, folder)
    targets = _targets(panel, recipe)
    by_edition = _fit_editions(corpus.parts, recipe, targets, links, folder)
    settings = asdict(recipe) | {"pivots": list(panel)}
    return Space(corpus, by_edition, settings=settings, targets=targets, derived=links.derived)


def add_edition(space: Space, draft: Corpus) -> Space:
    """A consensus space with the editions of `draft` as well. No vector of `space` moves.

    The draft may be partial. Its sentences are matched by ID. Those that the space lacks, and untranslated
    ones, are left out and counted in `corpus.notes`. A draft replaces one that was added under the same
    name; `settings["added"]` lists the added editions, the newest last.

    >>> small = coco.train(corpus.select(["eng", "deu"]), dimensions=64)
    >>> coco.add_edition(small, corpus.select(["spa"])).settings["added"] == [corpus.edition("spa")]
    True
    """
    if space.method != "consensus" or space.targets is None:
        raise CocoError(f"Only a consensus space takes new editions, and this one is {space.method!r}.")
    added, names = space.settings.get("added", []), {name.casefold(): name for name in space.editions}
    for name in draft.editions:
        if name.casefold() in names and name not in added:
            taken = names[name.casefold()]
            raise CocoError(f"The space already has an edition {taken!r}. Give the new one another name.")
    parts, notes = _matched(space, draft)
    notes = [note for note in space.corpus.notes if note.edition not in parts] + notes
    corpus = replace(space.corpus, parts=ChainMap(parts, space.corpus.parts), notes=tuple(notes))  # type: ignore[arg-type]
    recipe = Recipe(**{key: space.settings[key] for key in Recipe.__annotations__})
    with threadpool_limits(1, "blas"):
        _link_pivots(space.links, None)
        links = Links(corpus, space.derived.copy(without=parts))
        fitted = _fit_editions(parts, recipe, space.targets, links, None)
    return replace(
        space,
        corpus=corpus,
        by_edition=ChainMap(fitted, space.by_edition),  # type: ignore[arg-type]
        settings={**space.settings, "added": [name for name in added if name not in parts] + list(parts)},
        derived=links.derived,
    )


def _matched(space: Space, draft: Corpus) -> tuple[dict[str, Edition], list[Note]]:
    """The draft's editions under the space's sentence IDs, and notes on what they lost."""
    order = np.array([draft.rows.get(sentence, -1) for sentence in space.corpus.ids])
    panel = {name: space.corpus.parts[name] for name in space.settings["pivots"]}
    matched = {name: part.take(order) for name, part in draft.parts.items()}
    translated = without_copies(Corpus(space.corpus.ids, panel | matched))
    parts = {name: translated.parts[name] for name in matched}
    _require_overlap(parts, panel)
    notes = list(draft.notes)
    for name in parts:
        given, known, used = (
            np.count_nonzero(stage[name].lengths) for stage in (draft.parts, matched, parts)
        )
        reasons = {"have IDs that the space lacks": given - known, "are untranslated copies": known - used}
        notes += [
            Note(name, "left out", f"{count:,} of {given:,} sentences {reason}")
            for reason, count in reasons.items()
            if count
        ]
    return parts, notes


def _link_pivots(links: Links, folder: Path | None) -> None:
    """Find the pivots' own links and lexemes, which every other edition may draw on."""

    def link(name: str) -> Arrays:
        links.anchors(name)
        lexemes_of(links, name)
        return flat_sets(links.derived, name)

    pivots = links.pivots
    linked = each_once(folder, "links", lambda done: thread_map(link, pivots[done:], "Linking words"))
    for name, arrays in zip(pivots, linked, strict=True):
        restore_sets(links.derived, name, arrays)


def _targets(panel: Mapping[str, Edition], recipe: Recipe) -> Targets:
    rows = np.flatnonzero(sum(part.lengths > 0 for part in panel.values()))
    if len(rows) > REGRESSION_SENTENCES:
        rows = np.sort(np.random.default_rng(recipe.seed).choice(rows, REGRESSION_SENTENCES, replace=False))
    kernels = list(thread_map(partial(sentence_kernel, rows=rows), panel.values(), "Reading spellings"))
    return Targets(
        rows, encode(principal_sentences(kernels, recipe.dimensions, _SUBSPACE_ROUNDS, recipe.seed))
    )


def _fit_editions(
    parts: Mapping[str, Edition], recipe: Recipe, targets: Targets, links: Links, folder: Path | None
) -> dict[str, WordVectors]:
    """The word vectors of `parts`. Their links and lexemes go into `links.derived`."""
    fit_one, jobs = partial(fit, recipe, targets, pivots_alone(links)), list(parts.items())
    fitted = each_once(folder, "fits", lambda done: spread_map(fit_one, jobs[done:], "Fitting editions"))
    return {
        name: unpack(name, part, arrays, links.derived)
        for (name, part), arrays in zip(jobs, fitted, strict=True)
    }


def _choose_panel(corpus: Corpus, count: int) -> list[str]:
    """Well-covered editions in as many languages as possible, and any whose sentences those mostly lack."""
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


def _require_overlap(parts: Mapping[str, Edition], panel: Mapping[str, Edition]) -> None:
    editions_with = sum(part.lengths > 0 for part in panel.values())
    for name, part in parts.items():
        if not np.any((part.lengths > 0) & (editions_with > (name in panel))):
            raise CocoError(f"{name} has no text under any sentence ID that the other editions have.")

"""Adding editions to a trained consensus space."""

from collections import ChainMap
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from coco.alignment.links import Links
from coco.corpus.check.report import checked
from coco.corpus.corpus import Corpus
from coco.corpus.passages import line_up
from coco.methods.common import say
from coco.methods.consensus.fitting import Recipe, fit_editions, prepare_pivots, require_overlap
from coco.plumbing.errors import CocoError
from coco.space.space import Space
from coco.space.targets import Targets


def add_edition(space: Space, draft: Corpus) -> Space:
    """A consensus space with the editions of `draft` as well. No word vector of `space` moves.

    The draft may be partial. Its sentences are matched by ID. Those that the space lacks, and untranslated
    ones, are left out and counted in `left_out`. A draft replaces one that was added under the same
    name; `settings["added"]` lists the added editions, the newest last.

    >>> small = coco.train(corpus.select(["eng", "deu"]), dimensions=64)
    >>> coco.add_edition(small, corpus.select(["spa"])).settings["added"] == [corpus.edition("spa")]
    True
    """
    if space.method != "consensus" or space.targets is None:
        raise CocoError(f"Only a consensus space takes new editions, and this one is {space.method!r}.")
    names, added = draft.editions, space.settings.get("added", [])
    for name in names:
        taken = [other for other in space.editions if other.casefold() == name.casefold()]
        if taken and name not in added:
            raise CocoError(f"The space already has an edition {taken[0]!r}. Give the new one another name.")
    corpus, draft, rows = line_up(space.corpus, draft)
    panel = {name: corpus.parts[name] for name in space.settings["pivots"]}
    require_overlap(draft.parts, panel)
    pivots = {name: corpus.parts[name] for name in space.links.pivots}
    together = checked(
        Corpus(corpus.ids, {**panel, **pivots, **draft.parts}, draft.notes), names, list(pivots)
    )
    if empty := [name for name in names if name not in together.parts]:
        raise CocoError(f"{empty[0]} has no text of its own: every sentence is a copy of another edition's.")
    say(together.notes)

    recipe = Recipe(**{key: space.settings[key] for key in Recipe.__annotations__})
    with threadpool_limits(1, "blas"):
        prepare_pivots(space.links, recipe)
        if len(corpus) < len(space.corpus):
            space = _joined(space, corpus, rows, space.targets)
        parts = ChainMap({name: together.parts[name] for name in names}, corpus.parts)  # type: ignore[arg-type]
        notes = (*(note for note in corpus.notes if note.edition not in names), *together.notes)
        links = Links(replace(corpus, parts=parts, notes=notes), space.derived.copy(without=names))
        assert space.targets
        fitted = fit_editions(names, recipe, space.targets, links)
    return replace(
        space,
        corpus=links.corpus,
        by_edition=ChainMap(fitted, space.by_edition),  # type: ignore[arg-type]
        settings={**space.settings, "added": [name for name in added if name not in names] + names},
        derived=links.derived,
    )


def _joined(space: Space, corpus: Corpus, rows: np.ndarray, targets: Targets) -> Space:
    """The space on `corpus`, where a draft's verse ranges have moved each sentence to its place in `rows`."""
    by_edition = {}
    for name, vectors in space.by_edition.items():
        assert vectors.duals
        by_edition[name] = replace(vectors, duals=vectors.duals._replace(rows=rows[vectors.duals.rows]))
    # Links are found again when they are asked for. What has been learnt about words still holds.
    derived = space.derived.apart_from("links")
    targets = replace(targets, rows=rows[targets.rows])
    return replace(space, corpus=corpus, by_edition=by_edition, targets=targets, derived=derived)

"""The consensus space. A panel of editions agrees on a vector for each sentence, and the pivots of the word
links supply an axis for each of their words. Every edition is fitted to both on its own, so a new one can
join at any time."""

from dataclasses import asdict, replace
from functools import partial
from hashlib import sha256
from typing import Any

import numpy as np

from coco.alignment.links import Links
from coco.alignment.pivots import choose_pivots
from coco.corpus.corpus import Corpus, Note
from coco.corpus.edition import Edition
from coco.corpus.languages import english, language_of
from coco.methods.checkpoints import stages
from coco.methods.common import say
from coco.methods.consensus.fitting import (
    Recipe,
    fit_editions,
    prepare_pivots,
    regression_arrays,
    require_overlap,
    sentence_kernel,
    unpack,
)
from coco.methods.consensus.ridge import principal_sentences
from coco.methods.consensus.sizes import PANEL, REGRESSION_SENTENCES
from coco.methods.consensus.teaching import Lesson, read_lesson, teach_sentences, teach_words
from coco.methods.estimates import vector_bytes
from coco.methods.joint.minilm import Unreachable
from coco.methods.joint.pretrained import origin_name
from coco.plumbing.derived import Derived
from coco.plumbing.errors import CocoError, require_at_least
from coco.plumbing.memory import release_memory
from coco.plumbing.parallel import thread_map
from coco.space.space import Space
from coco.space.targets import Targets
from coco.space.vectors import encode

_MOST_DIMENSIONS = 2048
_SUBSPACE_ROUNDS = 3


def consensus(
    corpus: Corpus,
    *,
    seed: int = 0,
    dimensions: int = Recipe.dimensions,
    pivots: int = PANEL,
    penalty: float = Recipe.penalty,
    context: float = Recipe.context,
    teacher: Any = None,
) -> Space:
    """Learn a consensus space, whose sentence vectors come from a panel of up to `pivots` editions.

    `penalty` is the ridge penalty. `context` weighs a word's contexts against its links, in its word vector.
    `teacher` gives pretrained English meaning to every edition. It is "minilm", or whatever else `joint-aux`
    takes as `vectors`. With "auto", it is MiniLM if the corpus has English and the model can be fetched.
    """
    require_at_least(2, dimensions=dimensions, pivots=pivots)
    require_at_least(0.01, penalty=penalty)
    require_at_least(0, context=context)
    if dimensions > _MOST_DIMENSIONS:
        raise CocoError(f"dimensions must be at most {_MOST_DIMENSIONS:,}, not {dimensions:,}.")
    recipe = Recipe(dimensions, penalty, context, seed)
    panel, rows = _panel_and_rows(corpus, pivots, seed)
    if isinstance(teacher, str) and teacher == "auto":
        corpus, lesson = _minilm_if_possible(corpus, rows)
        teacher = "minilm"
    else:
        lesson = None if teacher is None else read_lesson(teacher, corpus, rows)
    taught = lesson and sha256(lesson.forms.tobytes()).hexdigest()
    folder = stages(corpus, recipe, list(panel), taught, size=vector_bytes(corpus, "consensus", dimensions))

    links = Links(corpus, Derived(folder))
    release_memory()
    prepare_pivots(links, recipe)
    release_memory()
    sentences = _sentences(panel, rows, recipe)
    settings = asdict(recipe) | {"pivots": list(panel)}
    if lesson:
        teach_words(lesson, links).keep_in(links.derived)
        sentences = teach_sentences(lesson, sentences, links, rows, seed)
        settings["teacher"] = origin_name(teacher)
    targets = Targets(rows, encode(sentences))
    release_memory()
    by_edition = fit_editions(corpus.editions, recipe, targets, links, folder)
    release_memory()
    return Space(corpus, by_edition, settings=settings, targets=targets, derived=links.derived)


def sentence_space(corpus: Corpus, seed: int) -> Space:
    """The default space, for a caller that only embeds texts. Words are linked when first asked about."""
    recipe, links = Recipe(seed=seed), Links(corpus)
    panel, rows = _panel_and_rows(corpus, PANEL, seed)
    targets = Targets(rows, encode(_sentences(panel, rows, recipe)))
    fit = partial(regression_arrays, recipe=recipe, targets=targets)
    fitted = zip(corpus.editions, thread_map(fit, corpus.parts.values(), "Fitting editions"), strict=True)
    by_edition = {name: unpack(name, arrays, links, recipe) for name, arrays in fitted}
    settings = asdict(recipe) | {"pivots": list(panel)}
    return Space(corpus, by_edition, "consensus", settings, targets, derived=links.derived)


def _panel_and_rows(corpus: Corpus, count: int, seed: int) -> tuple[dict[str, Edition], np.ndarray]:
    """The panel, and the sentences that get a target."""
    panel = {name: corpus.parts[name] for name in _choose_panel(corpus, count)}
    require_overlap(corpus.parts, panel)
    rows = np.flatnonzero(sum(part.lengths > 0 for part in panel.values()))
    if len(rows) > REGRESSION_SENTENCES:
        rows = np.sort(np.random.default_rng(seed).choice(rows, REGRESSION_SENTENCES, replace=False))
    return panel, rows


def _sentences(panel: dict[str, Edition], rows: np.ndarray, recipe: Recipe) -> np.ndarray:
    kernels = list(thread_map(partial(sentence_kernel, rows=rows), panel.values(), "Reading spellings"))
    return principal_sentences(kernels, recipe.dimensions, _SUBSPACE_ROUNDS, recipe.seed)


def _minilm_if_possible(corpus: Corpus, rows: np.ndarray) -> tuple[Corpus, Lesson | None]:
    """MiniLM's lesson, or else the corpus with a note on why there is none."""
    editions = english(corpus.editions)
    try:
        return corpus, read_lesson("minilm", corpus, rows) if editions else None
    except Unreachable as error:
        note = Note(editions[0], "no teacher", f"{error} The space was trained without it.")
        say([note])
        return replace(corpus, notes=(*corpus.notes, note)), None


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

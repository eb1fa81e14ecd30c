"""`train`: what every method has in common."""

import inspect
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from coco.corpus.corpus import Corpus
from coco.methods import DEFAULT, METHODS
from coco.methods.checkpoints import resumable
from coco.methods.common import say, trainable
from coco.methods.estimates import ADVICE, memory_bytes, saved_bytes
from coco.plumbing.atomic import check_replaceable
from coco.plumbing.errors import CocoError, require_at_least
from coco.plumbing.limits import require_disk, require_memory
from coco.space.borrowing import with_links_of
from coco.space.space import Space, load
from coco.space.storage import MANIFEST


def train(
    corpus: Corpus | Space,
    method: str = DEFAULT,
    seed: int = 0,
    *,
    output: str | Path | None = None,
    **settings: Any,
) -> Space:
    """Learn a space from `corpus`. `settings` go to the method, whose defaults suit the corpus.

    With `output`, the space is saved in that folder. Its disk is then checked before training, and a long run
    keeps its finished stages until the save has ended well. Whatever is left out is logged, and listed in
    `space.left_out`. A space in place of `corpus` lends its text, and its links to any method but consensus.

    >>> coco.train(corpus.select(["eng", "deu"]), "coco", dimensions=32)
    <Space: coco, 2 editions, 32 dimensions>
    """
    lender, corpus = (corpus, corpus.corpus) if isinstance(corpus, Space) else (None, corpus)
    if not isinstance(corpus, Corpus):
        raise CocoError("train takes a corpus. Read one first, with coco.read_corpus.")
    function = _function(method)
    known = dict(list(inspect.signature(function, eval_str=True).parameters.items())[1:])
    if "citation" in settings:
        raise CocoError("The citation setting was removed, because it distorted long words. Leave it out.")
    if unknown := sorted(settings.keys() - known.keys()):
        raise CocoError(f"{method} has no setting {unknown[0]!r}. Its settings are: {', '.join(known)}.")
    for name, value in (settings | {"seed": seed}).items():
        _check_number(name, value, known[name].annotation)
    require_at_least(0, seed=seed)
    dimensions, needs = _dimensions(known, settings), {}
    require_memory(
        memory_bytes(corpus, method, dimensions),
        f"{method} on this corpus",
        f"{ADVICE}, or fewer threads (COCO_THREADS)",
    )
    if output is not None:
        check_replaceable(output, MANIFEST)
        needs[Path(output).expanduser().absolute()] = saved_bytes(corpus, method, dimensions)
        require_disk(needs, ADVICE)
    # The search for shifts would add a tenth to Co+Co's time, so there it waits until someone asks.
    checked = method == DEFAULT or output is not None
    corpus = trainable(corpus, shifts=checked)
    say(corpus.notes)
    with resumable(needs):
        # Methods bring their own threads. BLAS's would compete, and round differently with the core count.
        with threadpool_limits(1, "blas"):
            space = function(corpus, seed=seed, **settings)
        space = replace(space, method=method, settings={**space.settings, "seed": seed}, checked=checked)
        if lender is not None:
            space = with_links_of(space, lender)
        if output is None:
            return space
        space.save(output)
    return load(output)


def _function(method: str) -> Callable[..., Space]:
    if method not in METHODS:
        raise CocoError(f"There is no method {method!r}. The methods are: {', '.join(METHODS)}.")
    return pkgutil.resolve_name(f"coco.methods.{METHODS[method]}")


def _dimensions(known: Mapping[str, inspect.Parameter], settings: Mapping[str, Any]) -> int:
    """As far as they are known before training; else 0."""
    value = settings.get("dimensions", known["dimensions"].default) if "dimensions" in known else 0
    return int(value) if isinstance(value, Integral) else 0


def _check_number(name: str, value: object, annotation: Any) -> None:
    """Refuse text where a setting takes a number, and a fraction where it takes a count."""
    if value is None and annotation in (int | None, float | None):
        return
    if annotation in (int, int | None) and not isinstance(value, Integral):
        raise CocoError(f"{name} must be a whole number, not {value!r}.")
    if annotation in (float, float | None) and not isinstance(value, Real):
        raise CocoError(f"{name} must be a number, not {value!r}.")

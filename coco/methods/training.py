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
from coco.errors import CocoError, require_at_least
from coco.methods import DEFAULT, METHODS
from coco.methods.common import trainable
from coco.methods.room import require_disk, require_memory, vector_bytes
from coco.space.space import Space


def train(corpus: Corpus, method: str = DEFAULT, seed: int = 0, **settings: Any) -> Space:
    """Learn a space from `corpus`. `settings` go to the method, whose defaults suit the corpus."""
    if not isinstance(corpus, Corpus):
        raise CocoError("train takes a corpus. Read one first, with coco.read_corpus.")
    function = _function(method)
    known = dict(list(inspect.signature(function, eval_str=True).parameters.items())[1:])
    if unknown := sorted(settings.keys() - known.keys()):
        raise CocoError(f"{method} has no setting {unknown[0]!r}. Its settings are: {', '.join(known)}.")
    for name, value in (settings | {"seed": seed}).items():
        _check_number(name, value, known[name].annotation)
    require_at_least(0, seed=seed)
    require_memory(corpus, method, _dimensions(method, settings))
    corpus = trainable(corpus)
    # Methods bring their own threads. BLAS's would compete, and round differently with the core count.
    with threadpool_limits(1, "blas"):
        space = function(corpus, seed=seed, **settings)
    return replace(space, method=method, settings={**space.settings, "seed": seed})


def require_room_to_save(
    corpus: Corpus, method: str, settings: Mapping[str, Any], folder: str | Path
) -> None:
    """Refuse, before training, a space that `folder`'s disk cannot hold."""
    require_disk(vector_bytes(corpus, method, _dimensions(method, settings)), folder)


def _function(method: str) -> Callable[..., Space]:
    if method not in METHODS:
        raise CocoError(f"There is no method {method!r}. The methods are: {', '.join(METHODS)}.")
    return pkgutil.resolve_name(f"coco.methods.{METHODS[method]}")


def _dimensions(method: str, settings: Mapping[str, Any]) -> int:
    """As far as they are known before training; else 0."""
    parameter = inspect.signature(_function(method)).parameters.get("dimensions")
    value = settings.get("dimensions", parameter and parameter.default)
    return int(value) if isinstance(value, Integral) else 0


def _check_number(name: str, value: object, annotation: Any) -> None:
    """Refuse text where a setting takes a number, and a fraction where it takes a count."""
    if value is None and annotation in (int | None, float | None):
        return
    if annotation in (int, int | None) and not isinstance(value, Integral):
        raise CocoError(f"{name} must be a whole number, not {value!r}.")
    if annotation in (float, float | None) and not isinstance(value, Real):
        raise CocoError(f"{name} must be a number, not {value!r}.")

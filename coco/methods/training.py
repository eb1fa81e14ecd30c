"""`train`: what every method has in common."""

import inspect
import pkgutil
from dataclasses import replace
from typing import Any

from threadpoolctl import threadpool_limits

from coco.corpus.corpus import Corpus
from coco.errors import CocoError, require_at_least
from coco.methods import DEFAULT, METHODS
from coco.methods.common import trainable
from coco.space.space import Space


def train(corpus: Corpus, method: str = DEFAULT, seed: int = 0, **settings: Any) -> Space:
    """Learn a space from `corpus`. `settings` go to the method, whose defaults suit the corpus."""
    if method not in METHODS:
        raise CocoError(f"There is no method {method!r}. The methods are: {', '.join(METHODS)}.")
    require_at_least(0, seed=seed)
    function = pkgutil.resolve_name(f"coco.methods.{METHODS[method]}")
    known = list(inspect.signature(function).parameters)[1:]
    if unknown := sorted(settings.keys() - set(known)):
        raise CocoError(f"{method} has no setting {unknown[0]!r}. Its settings are: {', '.join(known)}.")
    corpus = trainable(corpus)
    # Methods bring their own threads. BLAS's would compete, and round differently with the core count.
    with threadpool_limits(1, "blas"):
        space = function(corpus, seed=seed, **settings)
    return replace(space, method=method, settings={**space.settings, "seed": seed})

"""LINEAR: bilingual S-ID spaces, mapped into one."""

from typing import Any

import numpy as np

from coco.corpus.corpus import Corpus
from coco.methods.coco.method import sid
from coco.methods.common import choose_hub, make_space
from coco.plumbing.progress import track
from coco.space.space import Space


def linear(
    corpus: Corpus,
    *,
    seed: int = 0,
    hub: str | None = None,
    dimensions: int = 100,
    epochs: int | None = None,
    min_count: int | None = None,
) -> Space:
    """LINEAR: each bilingual space, mapped by least squares onto a space of the hub alone."""
    hub = choose_hub(corpus, hub)
    settings: dict[str, Any] = {"min_count": min_count, "dimensions": dimensions, "epochs": epochs}
    alone = sid(corpus.select([hub]), seed=seed, **settings)
    vectors = {hub: alone.vectors(hub)}
    for name in track([name for name in corpus.editions if name != hub], "Bilingual spaces"):
        pair = sid(corpus.select([hub, name]), seed=seed, **settings)
        vectors[name] = pair.vectors(name) @ np.linalg.lstsq(pair.vectors(hub), vectors[hub])[0]
    return make_space(corpus, vectors, {"hub": hub, **alone.settings})

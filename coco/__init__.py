"""Coco learns one word space for many languages from sentence-aligned text."""

from typing import TYPE_CHECKING

from coco.lazy import on_first_use

# Each public name's module is imported on first use, which keeps `import coco` instant.
_HOMES = {
    "CocoError": "errors",
    "Concepts": "concepts.table",
    "Corpus": "corpus.corpus",
    "Space": "space.space",
    "add_edition": "methods.consensus",
    "check_corpus": "corpus.check",
    "evaluate": "evaluate",
    "explore": "explore",
    "induce_concepts": "concepts.anymalign",
    "load": "space.storage",
    "load_classifier": "classify.storage",
    "on_cluster": "cluster",
    "read_corpus": "corpus.reading",
    "train": "methods.training",
    "train_classifier": "classify.training",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from coco.classify.storage import load_classifier as load_classifier
    from coco.classify.training import train_classifier as train_classifier
    from coco.cluster import on_cluster as on_cluster
    from coco.concepts.anymalign import induce_concepts as induce_concepts
    from coco.concepts.table import Concepts as Concepts
    from coco.corpus.check import check_corpus as check_corpus
    from coco.corpus.corpus import Corpus as Corpus
    from coco.corpus.reading import read_corpus as read_corpus
    from coco.errors import CocoError as CocoError
    from coco.methods.consensus import add_edition as add_edition
    from coco.methods.training import train as train
    from coco.space.space import Space as Space
    from coco.space.storage import load as load

__getattr__ = on_first_use(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__

"""BILING: S-ID on two editions at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from coco.corpus.corpus import Corpus
from coco.methods.coco.method import sid
from coco.methods.common import choose_hub, trainable
from coco.plumbing.progress import track
from coco.space.space import Space


@dataclass(frozen=True, eq=False, repr=False)
class Bilingual:
    """A separate S-ID space for each pair of editions, trained on first use. It is a `Translator`."""

    corpus: Corpus
    settings: Mapping[str, Any]
    method: str = "biling"
    spaces: dict[tuple[str, ...], Space] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<BILING: {len(self.spaces):,} bilingual spaces>"

    def between(self, source: str, target: str) -> Space:
        pair = tuple(sorted({self.corpus.edition(source), self.corpus.edition(target)}))
        if pair not in self.spaces:
            self.spaces[pair] = replace(sid(self.corpus.select(pair), **self.settings), method=self.method)
        return self.spaces[pair]

    def nearest(self, words: Sequence[str], source: str, target: str, k: int = 1) -> list[list[str]]:
        source, target = self.corpus.edition(source), self.corpus.edition(target)
        return self.between(source, target).nearest(words, source, target, k)


def biling(
    corpus: Corpus,
    *,
    seed: int = 0,
    hub: str | None = None,
    dimensions: int = 100,
    epochs: int | None = None,
    min_count: int | None = None,
) -> Bilingual:
    """BILING: bilingual spaces that are never merged. The hub's are trained at once."""
    corpus = trainable(corpus)
    hub = choose_hub(corpus, hub)
    model = Bilingual(
        corpus, {"seed": seed, "min_count": min_count, "dimensions": dimensions, "epochs": epochs}
    )
    for name in track([name for name in corpus.editions if name != hub], "Bilingual spaces"):
        model.between(hub, name)
    return model

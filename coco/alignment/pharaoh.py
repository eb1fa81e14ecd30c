"""Links in the Pharaoh format that fast_align, eflomal and Moses share: a line a sentence, `0-0 1-2 2-1`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from coco.corpus.corpus import Corpus
from coco.plumbing.atomic import new_file

_LINES = 100_000  # made at a time


def _joined(items: pa.Array, offsets: np.ndarray) -> pa.Array:
    return pc.binary_join(pa.LargeListArray.from_arrays(offsets - offsets[0], items.cast(pa.string())), " ")


def link_lines(corpus: Corpus, links: pd.DataFrame) -> Iterator[str]:
    """A line for each sentence of the corpus, empty if it has no links. `links` is as `align` gives it."""
    rows = pc.index_in(pa.array(links["id"]), pa.array(corpus.ids)).to_numpy()
    offsets = np.searchsorted(rows, np.arange(len(corpus) + 1))
    for start in range(0, len(corpus), _LINES):
        ends = offsets[start : start + _LINES + 1]
        sides = (
            pa.array(links[side].iloc[ends[0] : ends[-1]]).cast(pa.string()) for side in ("source", "target")
        )
        yield from _joined(pc.binary_join_element_wise(*sides, "-"), ends).to_pylist()


def token_lines(corpus: Corpus, source: str, target: str) -> Iterator[str]:
    """The tokens that the positions count, as `source ||| target`."""
    for start in range(0, len(corpus), _LINES):
        sides = []
        for part in (corpus[source], corpus[target]):
            ends = part.offsets[start : start + _LINES + 1]
            sides.append(_joined(part.vocabulary.take(part.tokens[ends[0] : ends[-1]]), ends))
        yield from pc.binary_join_element_wise(*sides, " ||| ").to_pylist()


def write_pharaoh(
    corpus: Corpus, links: pd.DataFrame, source: str, target: str, path: str | Path
) -> list[Path]:
    """Write the links to `path`, the text to `path`.tokens and, unless they are line numbers, the IDs too."""
    files = {"": link_lines(corpus, links), ".tokens": token_lines(corpus, source, target)}
    if any(sentence != str(line) for line, sentence in enumerate(corpus.ids, 1)):
        files[".ids"] = iter(corpus.ids)
    for ending, lines in files.items():
        with new_file(f"{path}{ending}") as new, open(new, "w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{line}\n" for line in lines)
    return [Path(f"{path}{ending}") for ending in files]

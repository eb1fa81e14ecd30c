"""eflomal in its best setting: accent-free prefixes of four letters, both ways, grow-diag-final-and."""

import tempfile
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd

from coco.corpus.corpus import Corpus

Link = tuple[int, int]


def eflomal_links(corpus: Corpus, source: str, target: str) -> pd.DataFrame:
    """The id, source and target of each link, as in `coco.align`. Needs `pip install eflomal`."""
    return symmetrised(corpus, *run_eflomal(corpus, source, target))


def run_eflomal(corpus: Corpus, source: str, target: str) -> list[list[str]]:
    """Pharaoh lines for each of the two directions."""
    import eflomal

    sides = []
    for part in (corpus[source], corpus[target]):
        plain = [unicodedata.normalize("NFD", word) for word in part.words]
        prefixes = ["".join(c for c in word if not unicodedata.combining(c))[:4] for word in plain]
        tokens = np.array(prefixes, object)[part.tokens]
        sides.append([" ".join(line) for line in np.split(tokens, part.offsets[1:-1])])
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / name for name in ("forward", "backward")]
        eflomal.Aligner().align(*sides, *map(str, paths), quiet=True)
        return [path.read_text().splitlines() for path in paths]


def symmetrised(corpus: Corpus, forward: list[str], backward: list[str]) -> pd.DataFrame:
    def read(line: str) -> set[Link]:
        return {(int(i), int(j)) for i, j in (link.split("-") for link in line.split())}

    lines = zip(corpus.ids, forward, backward, strict=True)
    rows = [(sentence, *link) for sentence, a, b in lines for link in grow_diag_final_and(read(a), read(b))]
    return pd.DataFrame(rows, columns=["id", "source", "target"])


def grow_diag_final_and(forward: set[Link], backward: set[Link]) -> set[Link]:
    """Koehn et al. (2003): from the links of both directions, grow into those of either."""
    links, either = forward & backward, sorted(forward ^ backward)

    def free(i: int, j: int) -> list[bool]:
        return [all(i != a for a, _ in links), all(j != b for _, b in links)]

    size = -1
    while size < len(links):
        size = len(links)
        for i, j in either:
            if any(free(i, j)) and any(abs(i - a) <= 1 and abs(j - b) <= 1 for a, b in links):
                links.add((i, j))
    for link in either:
        if all(free(*link)):
            links.add(link)
    return links

"""Word links against links that people made: the alignment error rate of Och and Ney (2003)."""

import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from coco.alignment.tables import align
from coco.corpus.corpus import Corpus
from coco.corpus.formats.files import File
from coco.corpus.formats.tables import TABLE_SUFFIXES
from coco.evaluate.scoring import user_table
from coco.plumbing.errors import CocoError
from coco.space.space import Space

_LINK = re.compile(r"([0-9]{1,9})([-?pP])([0-9]{1,9})")


def alignment(text: Corpus | Space, gold: str | Path, source: str, target: str) -> pd.DataFrame:
    """Score the links of a corpus or a space. One row: error_rate, precision, recall, sentences.

    `gold` has a Pharaoh line for each sentence from the first, with `1-2` for a sure link and `1?2` for a
    possible one. Or it is a table of `id`, `sure` and optionally `possible`. Positions count from 0, and
    sentences without any gold link are not scored.
    """
    corpus = text if isinstance(text, Corpus) else text.corpus
    sure, possible = _read_gold(corpus, gold, source, target)  # a bad file stops here, before the work
    links = align(corpus, source, target) if isinstance(text, Corpus) else text.align(source, target)
    return _scores(links, sure, possible)


def score_links(
    corpus: Corpus, links: pd.DataFrame, gold: str | Path, source: str, target: str
) -> pd.DataFrame:
    """As `alignment`, for any aligner's `links`: a table of id, source and target."""
    return _scores(links, *_read_gold(corpus, gold, source, target))


def _scores(links: pd.DataFrame, sure: set, possible: set) -> pd.DataFrame:
    ids = {sentence for sentence, _, _ in possible}
    ours = set(
        links.loc[links["id"].isin(ids), ["id", "source", "target"]].itertuples(index=False, name=None)
    )
    found, allowed = len(ours & sure), len(ours & possible)
    scores = {
        "error_rate": 100 * (1 - (found + allowed) / (len(ours) + len(sure))),
        "precision": 100 * allowed / max(len(ours), 1),
        "recall": 100 * found / len(sure),
    }
    return pd.DataFrame([scores | {"sentences": len(ids)}])


def _read_gold(corpus: Corpus, path: str | Path, source: str, target: str) -> tuple[set, set]:
    """The sure links and the possible ones, which include them, as (ID, source position, target position)."""
    sure, possible, lengths = set(), set(), (corpus[source].lengths, corpus[target].lengths)
    for line, row, links in _gold_lines(corpus, path):
        for link in links.split():
            if not (parts := _LINK.fullmatch(link)):
                raise CocoError(f"{path}, line {line}: {link[:30]!r} is not a link such as 0-2 or 0?2.")
            i, j = int(parts[1]), int(parts[3])
            if i >= lengths[0][row] or j >= lengths[1][row]:
                raise CocoError(
                    f"{path}, line {line}: the link {link} is outside its sentences, which have "
                    f"{lengths[0][row]} and {lengths[1][row]} tokens. Positions count from 0, the source "
                    "comes first, and text that is tokenised already must be read with its tokens kept."
                )
            possible.add((corpus.ids[row], i, j))
            if parts[2] == "-":
                sure.add((corpus.ids[row], i, j))
    if not sure:
        raise CocoError(f"{path} has no sure link.")
    return sure, possible


def _gold_lines(corpus: Corpus, path: str | Path) -> Iterator[tuple[object, int, str]]:
    """Each line's number, its sentence's position and its links."""
    if File.at(path).suffix in TABLE_SUFFIXES:
        table = user_table(path)
        if not {"id", "sure"} <= set(table.columns):
            raise CocoError(f"{path} needs the columns id and sure, and may have possible.")
        for line, cells in table.iterrows():
            yield (
                line,
                corpus.row(cells["id"]),
                f"{cells['sure']} {cells.get('possible', '').replace('-', '?')}",
            )
        return
    for row, links in enumerate(File.at(path).lines("utf-8")):
        if row >= len(corpus) and links.strip():
            raise CocoError(f"{path} has more lines than the corpus has sentences, {len(corpus):,}.")
        yield row + 1, row, links

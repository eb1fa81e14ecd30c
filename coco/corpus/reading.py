"""`read_corpus`: the one way in, for Python, the command line and the app."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from coco.corpus.assembly import assemble
from coco.corpus.corpus import Corpus
from coco.corpus.datasets import find_dataset
from coco.corpus.formats.detection import find_sources
from coco.corpus.formats.files import check_encoding, list_files
from coco.plumbing.errors import CocoError

if TYPE_CHECKING:
    import pandas as pd


def read_corpus(
    source: str | os.PathLike[str] | pd.DataFrame,
    editions: Iterable[str] | None = None,
    keep_tokens: bool = False,
    encoding: str = "utf-8",
) -> Corpus:
    """Read a named data set, a folder, a file, or a DataFrame with a column for each edition.

    `editions` picks some by name or language code, and only those are read. `keep_tokens` takes whatever
    stands between spaces as a token. `encoding` is for files that do not state their own.
    Whatever was passed over is in the corpus's `notes`.

    >>> import pandas as pd
    >>> coco.read_corpus(pd.DataFrame({"eng": ["Good bread"], "fra": ["Du bon pain"]})).tokens("fra", "1")
    ['du', 'bon', 'pain']
    """
    check_encoding(encoding)
    wanted = _names(editions)
    if not isinstance(source, str | os.PathLike):
        from coco.corpus.formats.columns import frame_sources

        sources, notes = frame_sources(source, wanted)
        corpus, source = assemble(sources, wanted, keep_tokens), "The DataFrame"
    elif isinstance(source, str) and (dataset := find_dataset(source)):
        sources, credit = dataset.fetch(source.partition(":")[2], wanted)
        corpus, notes = replace(assemble(sources, None, keep_tokens), credit=f"{dataset.notice}{credit}"), []
    else:
        with ExitStack() as stack:
            path = Path(os.path.expanduser(source))
            files = list_files(path, stack) if source else []
            if not files and not (source and os.path.exists(path)):
                raise CocoError(f"There is no file, folder or data set {str(source)!r}. See `coco datasets`.")
            sources, notes = find_sources(path, files, encoding, wanted)
            corpus = assemble(sources, wanted, keep_tokens)
    if not any(len(part.tokens) for part in corpus.parts.values()):
        causes = "".join(f" {note.detail.rstrip('.')}." for note in (*corpus.notes, *notes)[:3])
        raise CocoError(f"{source} holds no text that Coco can read.{causes}")
    return replace(corpus, notes=(*notes, *corpus.notes))


def _names(editions: Iterable[str] | None) -> list[str] | None:
    if editions is None:
        return None
    names = editions.split(",") if isinstance(editions, str) else map(str, editions)
    if chosen := [name.strip() for name in names if name.strip()]:
        return chosen
    raise CocoError("Choose at least one edition.")

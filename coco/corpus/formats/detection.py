"""Which files of a folder are editions, in which format, and under which names."""

from functools import partial
from pathlib import Path

from coco.corpus.corpus import Note
from coco.corpus.files import File
from coco.corpus.formats import plain
from coco.corpus.formats.source import Source


def find_sources(root: Path, files: list[File], encoding: str) -> tuple[list[Source], list[Note]]:
    sources = []
    for file in files:
        read = plain.read_keyed if plain.looks_keyed(file.head(encoding)) else plain.read_aligned
        name = file.name.removesuffix(".txt").split(".")[-1]
        sources.append(Source(name, str(file), partial(read, file, encoding)))
    return sources, []

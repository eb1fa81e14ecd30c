"""The arguments of every command that reads a corpus."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from coco.corpus.corpus import Corpus


def add_corpus_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", help="a folder, a file, or a name from `coco datasets`")
    parser.add_argument("--editions", metavar="A,B", help="read only these editions or languages")
    parser.add_argument("--encoding", default="utf-8", help="of the text files (default: %(default)s)")
    parser.add_argument(
        "--keep-tokens", action="store_true", help="take whatever stands between spaces as a token"
    )


def corpus_from(arguments: Namespace, show_notes: bool = True) -> Corpus:
    """Read the corpus, and show its credit and whatever was not read on standard error."""
    from coco.corpus.reading import read_corpus

    corpus = read_corpus(arguments.corpus, arguments.editions, arguments.keep_tokens, arguments.encoding)
    if corpus.credit:
        print(corpus.credit, file=sys.stderr)
    for note in corpus.notes:
        if show_notes and note.problem != "verse ranges":
            print(
                *(part if part.isprintable() else repr(part) for part in note if part),
                sep=": ",
                file=sys.stderr,
            )
    return corpus

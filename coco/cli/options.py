"""The arguments that several commands take."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from coco.corpus.corpus import Corpus


def names(text: str) -> list[str]:
    """The items of an argument such as `eng,deu`."""
    return [name.strip() for name in text.split(",") if name.strip()]


def add_query_arguments(parser: ArgumentParser, query: str) -> None:
    """A saved space, what to look up in it, and the editions to ask and to answer in."""
    parser.add_argument("space", metavar="FOLDER", help="a saved space")
    parser.add_argument(query, metavar=query.upper())
    parser.add_argument("--from", dest="source", required=True, metavar="EDITION")
    parser.add_argument("--to", metavar="A,B", type=names, help="by default, all the others")


def add_scheduler_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="of a Dask cluster to use")


def add_corpus_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", help="a folder, a file, or a name from `coco datasets`")
    parser.add_argument("--editions", metavar="A,B", type=names, help="read only these editions or languages")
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
    if show_notes:
        from coco.methods.common import say

        say(corpus.notes)
    return corpus

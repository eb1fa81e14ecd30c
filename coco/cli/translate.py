"""`coco translate`"""

import argparse
import sys

import coco
from coco.cli.options import add_query_arguments
from coco.cli.output import show


def configure(parser: argparse.ArgumentParser) -> None:
    add_query_arguments(parser, "word")
    parser.add_argument("-k", type=int, help="words from each edition: 5 with --to, else 1")


def run(arguments: argparse.Namespace) -> None:
    space = coco.load(arguments.space)
    query = space.query(arguments.word, arguments.source)
    if query.guessed:
        print(f"{query.word!r} was never seen, so it is read like {query.basis!r}.", file=sys.stderr)
    k = arguments.k if arguments.k is not None else 5 if arguments.to else 1
    found = space.translate(arguments.word, arguments.source, arguments.to, k)
    found["note"] = found["weak"].map({True: "weak", False: ""})
    show(found[["edition", "word", "confidence", "score", "count", "shared", "note"]])

"""`coco search`"""

import argparse
import sys

import coco
from coco.cli.options import add_query_arguments
from coco.cli.output import show


def configure(parser: argparse.ArgumentParser) -> None:
    add_query_arguments(parser, "text")
    parser.add_argument("-k", type=int, default=3, help="sentences from each edition (3)")


def run(arguments: argparse.Namespace) -> None:
    found = coco.load(arguments.space).search(arguments.text, arguments.source, arguments.to, arguments.k)
    if guessed := found["guessed"].iloc[0]:
        print(f"Never seen, so read by their spelling: {guessed}", file=sys.stderr)
    if read_as := found["read_as"].iloc[0]:
        print(f"Never seen, so read as their nearest meanings: {read_as}", file=sys.stderr)
    show(found[["edition", "id", "score", "text"]])

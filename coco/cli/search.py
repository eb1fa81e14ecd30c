"""`coco search`"""

import argparse
import sys

import coco
from coco.cli.output import show


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("space", metavar="FOLDER", help="a saved space")
    parser.add_argument("text", metavar="TEXT")
    parser.add_argument("--from", dest="source", required=True, metavar="EDITION")
    parser.add_argument(
        "--to", metavar="A,B", type=lambda names: names.split(","), help="by default, all the others"
    )
    parser.add_argument("-k", type=int, default=3, help="sentences from each edition (3)")


def run(arguments: argparse.Namespace) -> None:
    found = coco.load(arguments.space).search(arguments.text, arguments.source, arguments.to, arguments.k)
    if guessed := found["guessed"].iloc[0]:
        print(f"Never seen, so read by their spelling: {guessed}", file=sys.stderr)
    show(found[["edition", "id", "score", "text"]])

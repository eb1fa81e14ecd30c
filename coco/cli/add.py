"""`coco add`"""

import argparse

import coco
from coco.cli.options import add_corpus_arguments, corpus_from


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("space", metavar="FOLDER", help="a saved consensus space")
    add_corpus_arguments(parser)
    parser.add_argument("-o", "--output", metavar="FOLDER", help="by default, the space itself grows")


def run(arguments: argparse.Namespace) -> None:
    space, draft = coco.load(arguments.space), corpus_from(arguments)
    larger = coco.add_edition(space, draft)
    folder = arguments.output or arguments.space
    larger.save(folder)
    for name in draft.editions:
        used, given = ((corpus[name].lengths > 0).sum() for corpus in (larger.corpus, draft))
        print(f"Added {name} to {folder}, from {used:,} of its {given:,} sentences")

"""`coco translate`"""

import argparse
import sys

import coco
from coco.cli.options import add_query_arguments
from coco.cli.output import show

_FORMS = 5  # shown of each answer


def configure(parser: argparse.ArgumentParser) -> None:
    add_query_arguments(parser, "word")
    parser.add_argument("-k", type=int, help="answers from each edition: up to 5 with --to, else 1")
    parser.epilog = (
        """WORD is a word in all its forms, a phrase, one form ('"waters"') or a pattern ('baptiz*')."""
    )


def run(arguments: argparse.Namespace) -> None:
    space = coco.load(arguments.space)
    query = space.query(arguments.word, arguments.source)
    if query.guessed:
        print(f"The text lacks {query.word!r}, so this answers for {query.basis!r}.", file=sys.stderr)
    k = arguments.k if arguments.k is not None else 5 if arguments.to else 1
    found = space.translate(arguments.word, arguments.source, arguments.to, k)
    found["note"] = found["note"].mask(found["weak"] & (found["note"] == ""), "weak")
    found["forms"] = [", ".join(forms[:_FORMS]) + ", …" * (len(forms) > _FORMS) for forms in found["forms"]]
    show(found[["edition", "word", "confidence", "score", "count", "shared", "note", "forms"]])

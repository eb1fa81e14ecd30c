"""`coco colexify`: the meanings for which languages have one word."""

import sys
from argparse import ArgumentParser, Namespace

import coco
from coco.cli.options import add_scheduler_argument, names
from coco.cli.output import show, stages_shown
from coco.plumbing.errors import CocoError, require_at_least


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("space", metavar="FOLDER", help="a saved space")
    parser.add_argument(
        "words", metavar="WORD", nargs="*", help="one word lists its pairs, and two list every language"
    )
    parser.add_argument(
        "--from", dest="source", required=True, metavar="EDITION", help="whose words stand for the meanings"
    )
    parser.add_argument("-k", type=int, default=30, metavar="N", help="pairs to print (default: %(default)s)")
    parser.add_argument("-o", "--output", metavar="FILE", help="save the whole table: .csv, .tsv or .xlsx")
    parser.add_argument("--cldf", metavar="FOLDER", help="save the recurring pairs as CLDF")
    parser.add_argument(
        "--languages",
        metavar="EDITION=CODE,...",
        type=names,
        default=[],
        help="place editions by ISO 639-3 code",
    )
    add_scheduler_argument(parser)


def run(arguments: Namespace) -> None:
    from coco.explore.cldf import write_cldf
    from coco.explore.distribution import one_word, without_sentences
    from coco.explore.network import colexifications
    from coco.explore.places import UNPLACED, place_of
    from coco.plumbing.spreadsheet import write_table

    require_at_least(0, k=arguments.k)
    if len(arguments.words) > 2:
        raise CocoError("Give one word or two. Put a phrase in quotation marks.")
    space, source = coco.load(arguments.space), arguments.source
    languages = {
        space.edition(name): code for name, _, code in (item.partition("=") for item in arguments.languages)
    }
    with stages_shown():
        if len(arguments.words) == 2:
            table = without_sentences(
                one_word(space, arguments.words[0], arguments.words[1], source, languages)
            )
            show(table[["family", "name", "state", "first_word", "second_word"]])
        else:
            table = colexifications(space, source, languages, *arguments.words)
            show(table[: arguments.k])
            print(f"{min(arguments.k, len(table)):,} of {len(table):,} pairs.", file=sys.stderr)
        if arguments.output:
            write_table(table, arguments.output)
        if arguments.cldf:
            write_cldf(space, source, arguments.cldf, languages)
    if unplaced := [e for e in space.editions if e not in languages and place_of(e).family == UNPLACED]:
        print(
            f"Unplaced, and in no family: {', '.join(unplaced)}. Name them with --languages.", file=sys.stderr
        )

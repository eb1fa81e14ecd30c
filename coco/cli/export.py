"""`coco export`"""

import argparse
from pathlib import Path

import coco
from coco.cli.options import names
from coco.plumbing.errors import CocoError

_FORMATS = {
    ".csv": "glossary",
    ".tsv": "glossary",
    ".xlsx": "glossary",
    ".txt": "word2vec",
    ".vec": "word2vec",
    ".bin": "word2vec",
    "": "projector",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("space", metavar="FOLDER", help="a saved space")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="PATH",
        help="a glossary (.csv, .tsv, .xlsx), word2vec (.txt, .vec, .bin) or a folder for the Projector",
    )
    parser.add_argument(
        "--format", choices=sorted(set(_FORMATS.values())), help="by default, what PATH suggests"
    )
    parser.add_argument("--from", dest="source", metavar="EDITION", help="the glossary's first edition")
    parser.add_argument("--to", dest="target", metavar="EDITION", help="the glossary's second edition")
    parser.add_argument("-k", type=int, default=1, help="translations of each word in the glossary (1)")
    parser.add_argument("--min-count", type=int, default=2, help="leave rarer words out of the glossary (2)")
    parser.add_argument("--editions", metavar="A,B", type=names, help="whose vectors")
    parser.add_argument(
        "--words", type=int, default=1000, help="words of each edition for the Projector (1000)"
    )


def run(arguments: argparse.Namespace) -> None:
    from coco.plumbing.spreadsheet import write_table

    path, space = arguments.output, coco.load(arguments.space)
    match arguments.format or _FORMATS.get(path.suffix.lower()):
        case "glossary":
            if not (arguments.source and arguments.target):
                raise CocoError("A glossary needs --from EDITION and --to EDITION.")
            write_table(
                space.lexicon(arguments.source, arguments.target, arguments.k, arguments.min_count), path
            )
        case "word2vec":
            space.export_word2vec(path, arguments.editions, binary=path.suffix.lower() == ".bin")
        case "projector":
            space.export_projector(path, arguments.editions, arguments.words)
        case _:
            raise CocoError(f"The ending of {path.name} names no format. Give one with --format.")
    print(f"Wrote {path}")

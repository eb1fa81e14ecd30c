"""`coco align`"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import coco
from coco.cli.options import add_corpus_arguments, add_scheduler_argument, corpus_from
from coco.plumbing.errors import CocoError


def configure(parser: ArgumentParser) -> None:
    parser.description = "Link the words of two editions of a corpus, or of a saved space given in its place."
    add_corpus_arguments(parser)
    parser.add_argument("--from", dest="source", required=True, metavar="EDITION")
    parser.add_argument("--to", dest="target", required=True, metavar="EDITION")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="a table (.csv, .tsv, .xlsx), or else Pharaoh lines with their tokens in FILE.tokens",
    )
    add_scheduler_argument(parser)


def run(arguments: Namespace) -> None:
    from coco.alignment.pharaoh import link_lines, write_pharaoh
    from coco.alignment.tables import readable_links
    from coco.plumbing.spreadsheet import write_table
    from coco.space.storage import is_space

    pair, path = (arguments.source, arguments.target), arguments.output
    if is_space(arguments.corpus):
        if arguments.keep_tokens or arguments.editions:
            raise CocoError("A space has its tokens and its pivots already. Align its corpus instead.")
        space = coco.load(arguments.corpus)
        corpus, links = space.corpus, space.align(*pair)
    else:
        corpus = corpus_from(arguments)
        links = coco.align(corpus, *pair)
    if lacking := int((corpus[pair[0]].lengths * corpus[pair[1]].lengths == 0).sum()):
        print(f"Sentences without links, since an edition lacks them: {lacking:,}.", file=sys.stderr)
    if path is None:
        sys.stdout.writelines(f"{line}\n" for line in link_lines(corpus, links))
    elif path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        write_table(readable_links(corpus, links, *pair), path)
        print(f"Wrote {path}")
    else:
        print("Wrote", ", ".join(map(str, write_pharaoh(corpus, links, *pair, path))))

"""`coco review`: an edition's most suspect sentences."""

import os
import sys
from argparse import ArgumentParser, Namespace

import coco
from coco.cli.options import add_scheduler_argument, corpus_from, names
from coco.cli.output import show


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("space", metavar="SPACE", help="a saved space or, without training, any corpus")
    parser.add_argument(
        "edition", metavar="EDITION|DRAFT", help="one of its editions, or a draft's file or folder"
    )
    parser.add_argument("--beside", metavar="EDITION", help="the edition to quote; by default an English one")
    parser.add_argument("-k", type=int, default=20, metavar="N", help="rows to print (default: %(default)s)")
    parser.add_argument("-o", "--output", metavar="FILE", help="save the review: .html, .xlsx, .csv or .tsv")
    parser.add_argument("--clean", metavar="FOLDER", help="write the corpus there without the suspects")
    parser.add_argument("--fine", metavar="A,B", type=names, help='mark sentences as fine: "MRK 10:25"')
    parser.add_argument("--not-fine", metavar="A,B", type=names, help="take such marks back")
    parser.add_argument("--encoding", default="utf-8", help="of the text files (default: %(default)s)")
    add_scheduler_argument(parser)


def run(arguments: Namespace) -> None:
    from coco.explore.reviews import open_suspects
    from coco.methods.common import say
    from coco.plumbing.errors import require_at_least
    from coco.space.reviewing import beside_draft
    from coco.space.storage import is_space

    require_at_least(0, k=arguments.k)
    space = (
        coco.load(arguments.space)
        if is_space(arguments.space)
        else coco.Space(_read(arguments.space, arguments), {})
    )
    edition = arguments.edition
    if edition not in space.corpus.editions and os.path.exists(os.path.expanduser(edition)):
        space, edition = beside_draft(space, _read(edition, arguments, show_notes=False))
        say([note for note in space.corpus.notes if note.edition == edition])
    for ids, fine in ((arguments.fine, True), (arguments.not_fine, False)):
        if ids:
            space.mark_fine(edition, ids, fine=fine)
    table = space.review(edition, arguments.beside)
    suspects, fine = open_suspects(table), (table.problem != "")[table.fine].sum()
    counts = ", ".join(f"{count:,} {problem}" for problem, count in suspects.problem.value_counts().items())
    print(f"{table.attrs['edition']}: {len(suspects):,} of {len(table):,} sentences to look at", end="")
    print(f" ({counts})." if counts else ".", f"Marked as fine: {fine:,}." if fine else "")
    if len(suspects) and arguments.k:
        show(suspects.head(arguments.k)[["reference", "score", "problem", "detail"]])
    if arguments.output:
        coco.explore.save_review(table, arguments.output)
        print(f"Saved {arguments.output}.", file=sys.stderr)
    if arguments.clean:
        dropped = coco.explore.save_cleaned(space.corpus, table, arguments.clean)
        print(f"Saved {arguments.clean}, without {dropped:,} suspects.", file=sys.stderr)


def _read(path: str, arguments: Namespace, show_notes: bool = True) -> "coco.Corpus":
    return corpus_from(
        Namespace(corpus=path, editions=None, keep_tokens=False, encoding=arguments.encoding), show_notes
    )

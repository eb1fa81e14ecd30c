"""`coco check`: the size of each edition and what is wrong with it, or how a draft fits a space."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

import coco
from coco.cli.options import add_corpus_arguments, corpus_from
from coco.cli.output import show

if TYPE_CHECKING:
    import pandas as pd


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("space", metavar="SPACE", nargs="?", help="a saved space to compare the corpus with")
    add_corpus_arguments(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="also save the table, as .csv, .tsv or .xlsx")
    parser.epilog = "Given a saved space alone, it checks the text of that space."


def run(arguments: Namespace) -> None:
    from coco.corpus.verses import reference
    from coco.plumbing.spreadsheet import write_table
    from coco.space.storage import is_space

    saved = is_space(arguments.corpus)
    corpus = coco.load(arguments.corpus).corpus if saved else corpus_from(arguments, show_notes=False)
    if arguments.space:
        table = show_draft_check(coco.load(arguments.space), corpus)
    else:
        table = coco.check_corpus(corpus)
        sizes = table[table.problem == ""]
        counts = {column: sizes[column].map("{:,}".format) for column in ("sentences", "tokens", "words")}
        show(sizes[["edition"]].assign(**counts, coverage=sizes.coverage.map("{:.1%}".format)))
        alone = (sizes.sentences > 0).sum() < 2
        _show_findings(table[table.problem != ""], compared=not alone)
        if alone:
            print("\nThere is no second edition, so nothing was compared. Try: coco check SPACE CORPUS")
    if arguments.output:
        write_table(
            table.assign(first=table["first"].map(reference), last=table["last"].map(reference)),
            arguments.output,
        )
        print(f"Saved {arguments.output}.", file=sys.stderr)


def show_draft_check(space: coco.Space, draft: coco.Corpus) -> pd.DataFrame:
    """Print how a draft fits a space, and return the findings."""
    matched, samples, findings = coco.check_draft(space, draft)
    for row in matched.itertuples():
        print(f"{row.edition}: {row.matched:,} of its {row.sentences:,} sentences have an ID of the space.")
    if len(samples):
        print()
        show(_interleaved(samples))
    _show_findings(findings, compared=matched.matched.any())
    return findings


def _interleaved(samples: pd.DataFrame) -> pd.DataFrame:
    """The start of each sentence of the draft, above that of the space's."""
    import pandas as pd

    ours = samples[["reference", "edition", "text"]]
    theirs = samples[["reference", "beside", "beside_text"]].set_axis(ours.columns, axis=1)
    lines = pd.concat([ours, theirs.assign(reference="")]).sort_index(kind="stable")
    return lines.assign(text=[text if len(text) <= 90 else f"{text[:89]}…" for text in lines.text])


def _show_findings(findings: pd.DataFrame, compared: bool) -> None:
    if len(findings):
        print(f"\nFindings: {len(findings):,}")
        offsets = findings.offset.fillna(0).map(lambda offset: f"{offset:+}" if offset else "")
        show(findings.assign(offset=offsets)[["edition", "problem", "offset", "detail"]])
    elif compared:
        print("\nNo problems found in the IDs, the order or the encoding. `coco review` reads each sentence.")

"""`coco evaluate`: score a saved space, or train methods on part of a corpus and compare them."""

from __future__ import annotations

import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import coco
from coco import evaluate
from coco.cli.options import add_corpus_arguments, add_scheduler_argument, corpus_from
from coco.cli.output import show
from coco.methods import DEFAULT
from coco.plumbing.errors import CocoError

if TYPE_CHECKING:
    import pandas as pd


def configure(parser: ArgumentParser) -> None:
    parser.description = (
        "Score a saved space, given in place of CORPUS. Given a corpus, hold sentences out, train each "
        "method on the rest and score them all on the same questions."
    )
    add_corpus_arguments(parser)
    add = parser.add_argument
    add("--method", metavar="A,B", help=f"methods to train, biling and c-simple too (default: {DEFAULT})")
    add("--seed", type=int, default=0, metavar="N", help="for the split and for training (default: 0)")
    add("--tasks", metavar="A,B", help=f"any of {', '.join(evaluate.TASKS)} (default: all but qvec)")
    add("--from", dest="source", metavar="EDITION", help="where queries start (default: an English edition)")
    add("--dev", action="store_true", help="use the development half of every task, for tuning")
    add("--test", metavar="CORPUS", help="for a saved space: a corpus with sentences that it has not seen")
    add("--queries", metavar="FILE", help="words for round trips, one a line")
    add("--dictionary", metavar="FILE", nargs="+", help="tables, or MUSE files such as en-de.txt")
    add("--labels", metavar="FILE", help="a table of id and label, and optionally document and split")
    add("--ratings", metavar="FILE", nargs="+", help="rows of two words and their similarity")
    add("--oracles", metavar="FILE", nargs="+", help="QVEC oracles")
    add("--links", metavar="FILE", help="score the word links instead, against these gold ones")
    add("--to", dest="target", metavar="EDITION", help="with --links: the edition that they lead to")
    add("-o", "--output", metavar="FILE", help="also write the scores as .csv, .tsv or .xlsx")
    add_scheduler_argument(parser)


def run(arguments: Namespace) -> int:
    import pandas as pd

    from coco.plumbing.spreadsheet import table_bytes, write_table
    from coco.space.storage import is_space

    options = _options(arguments)
    if arguments.output:
        table_bytes(pd.DataFrame(), Path(arguments.output).suffix.lower())  # a wrong ending stops here
    saved = is_space(arguments.corpus)
    if arguments.links or arguments.target:
        return _score_links(arguments, saved)
    tables: list[pd.DataFrame] = []
    for method, table in (_score_space if saved else _compare)(arguments, options):
        print(f"\n{method}" if tables else method, _text(table), sep="\n", flush=True)
        tables.append(table.assign(method=method)[["method", *table]])
    scores = pd.concat(tables, ignore_index=True)
    skipped = scores[scores.note != ""]
    for note, tasks in skipped.groupby("note", sort=False).task:
        print(f"Not scored: {', '.join(tasks.unique())}. {note}", file=sys.stderr)
    if saved and not arguments.test and skipped.task.isin(["retrieval", "sentiment", "classification"]).any():
        print("Give such sentences with --test, or evaluate a corpus, which holds some out.", file=sys.stderr)
    if arguments.output:
        write_table(scores.round(2), arguments.output)
    files = {
        "translation": "dictionary",
        "classification": "labels",
        "similarity": "ratings",
        "qvec": "oracles",
    }
    wanted = options["tasks"] or [task for task, name in files.items() if getattr(arguments, name)]
    return int(not set(wanted) <= set(scores.task[scores.note == ""]))


def _options(arguments: Namespace) -> dict[str, Any]:
    """The arguments of `report`. The user's files are opened now, before any time is spent on training."""
    import pandas as pd

    from coco.corpus.formats.files import File
    from coco.evaluate.reports import check_tasks

    for path in [*(arguments.ratings or []), *(arguments.oracles or [])]:
        File.at(path)
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        dictionaries = [evaluate.read_dictionary(path) for path in arguments.dictionary or []]
    for warning in caught:
        print(warning.message, file=sys.stderr)
    return {
        "tasks": arguments.tasks and check_tasks(arguments.tasks),
        "part": "dev" if arguments.dev else "test",
        "source": arguments.source,
        "queries": arguments.queries and list(File.at(arguments.queries).lines(arguments.encoding)),
        "dictionary": pd.concat(dictionaries) if dictionaries else None,
        "labels": arguments.labels and evaluate.read_labels(arguments.labels),
        "ratings": arguments.ratings,
        "oracles": arguments.oracles,
    }


def _score_links(arguments: Namespace, saved: bool) -> int:
    from coco.corpus.formats.files import File
    from coco.plumbing.spreadsheet import write_table

    if not (arguments.links and arguments.source and arguments.target):
        raise CocoError("To score word links, give --links, and their two editions with --from and --to.")
    others = "method", "tasks", "dev", "test", "queries", "dictionary", "labels", "ratings", "oracles"
    if given := [name for name in others if getattr(arguments, name)]:
        raise CocoError(f"--links is scored on its own. Leave out --{given[0]}.")
    File.at(arguments.links)
    text = coco.load(arguments.corpus) if saved else corpus_from(arguments)
    scores = evaluate.alignment(text, arguments.links, arguments.source, arguments.target)
    show(scores)
    if arguments.output:
        write_table(scores.round(2), arguments.output)
    return 0


def _score_space(arguments: Namespace, options: dict[str, Any]) -> Iterator[tuple[str, pd.DataFrame]]:
    if arguments.method:
        raise CocoError(f"{arguments.corpus} is a trained space. To compare methods, give a corpus.")
    space = coco.load(arguments.corpus)
    test = None
    if arguments.test:
        test = corpus_from(Namespace(**vars(arguments) | {"corpus": arguments.test, "editions": None}))
    yield space.method, evaluate.report(space, test, editions=arguments.editions, **options)


def _compare(arguments: Namespace, options: dict[str, Any]) -> Iterator[tuple[str, pd.DataFrame]]:
    from coco.evaluate.comparison import check_method

    if arguments.test:
        raise CocoError("--test is for a saved space. A corpus is split into training and test sentences.")
    methods = [check_method(name.strip().lower()) for name in (arguments.method or DEFAULT).split(",")]
    corpus = corpus_from(arguments)
    evaluate.source_edition(corpus, arguments.source)
    labels = options["labels"]
    if labels is None and evaluate.is_bible(corpus):
        labels = evaluate.genre_passages(corpus)
    tested = () if labels is None else labels.id[labels.split.isin(["dev", "test"])]
    training, test = evaluate.split(corpus, seed=arguments.seed, including=tested)
    print(f"Training on {len(training):,} sentences, with {len(test):,} held out.", file=sys.stderr)
    for method in methods:
        yield method, evaluate.report(evaluate.build(training, method, arguments.seed), corpus, **options)


def _text(table: pd.DataFrame) -> str:
    scored = table[table.score.notna()].drop(columns="note").dropna(axis=1, how="all")
    return (
        scored.to_string(index=False, float_format="{:.1f}".format, na_rep="")
        if len(scored)
        else "No scores."
    )

"""`coco train`"""

import argparse
import json
import re
from functools import partial
from pathlib import Path

import coco
from coco.cli.options import add_corpus_arguments, add_scheduler_argument, corpus_from
from coco.cli.output import stages_shown
from coco.methods import DEFAULT, METHODS
from coco.plumbing.atomic import check_replaceable, staging
from coco.plumbing.errors import CocoError
from coco.plumbing.paths import library, shelve


def configure(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser)
    parser.add_argument("-o", "--output", metavar="FOLDER", help="by default, among the dashboard's spaces")
    parser.add_argument("--method", default=DEFAULT, choices=METHODS, metavar="NAME", help=", ".join(METHODS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--teacher",
        metavar="NAME",
        help="pretrained English meaning: minilm, a file of vectors, or none (the demo has minilm)",
    )
    parser.add_argument(
        "--set",
        type=_setting,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a setting of the method",
    )
    add_scheduler_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    from coco.space.storage import MANIFEST

    for name, _ in arguments.set:
        if name in ("corpus", "method", "output"):
            raise CocoError(f"{arguments.method} has no setting {name!r}. See `coco train --help`.")
    if arguments.output:
        check_replaceable(arguments.output, MANIFEST)
    with stages_shown():
        corpus = corpus_from(arguments, show_notes=False)  # training says them, with its own
        settings: dict = {"seed": arguments.seed} | _teacher(arguments) | dict(arguments.set)
        train = partial(coco.train, corpus, arguments.method, **settings)
        if folder := arguments.output:
            editions = train(output=folder).editions
        else:  # the name is chosen last, since another run may take it meanwhile
            stem, *_ = [*re.findall(r"[\w-]+", Path(arguments.corpus).resolve().name), "corpus"]
            with staging(library(), library()) as scratch:
                editions = train(output=scratch / "space").editions
                folder = library() / shelve(scratch / "space", f"{stem}-{arguments.method}")
    print(f"Saved {len(editions)} editions in {folder}")


def _teacher(arguments: argparse.Namespace) -> dict[str, str]:
    """The demo comes from the network anyway, so it takes MiniLM if that can be fetched too."""
    demo = arguments.corpus == "bible" and arguments.method == "consensus"
    teacher = arguments.teacher or ("auto" if demo else "none")
    return {} if teacher == "none" else {"teacher": teacher}


def _setting(text: str) -> tuple[str, object]:
    name, _, value = text.partition("=")
    try:
        return name.replace("-", "_"), json.loads(value)
    except ValueError:
        return name.replace("-", "_"), value

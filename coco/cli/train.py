"""`coco train`"""

import argparse
import json
import re
from pathlib import Path

import coco
from coco.atomic import check_replaceable
from coco.cli.options import add_corpus_arguments, corpus_from
from coco.methods import DEFAULT, METHODS
from coco.paths import free_folder, library


def configure(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser)
    parser.add_argument("-o", "--output", metavar="FOLDER", help="by default, among the dashboard's spaces")
    parser.add_argument("--method", default=DEFAULT, choices=METHODS, metavar="NAME", help=", ".join(METHODS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--set",
        type=_setting,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a setting of the method",
    )


def run(arguments: argparse.Namespace) -> None:
    from coco.methods.training import require_room_to_save
    from coco.space.storage import MANIFEST

    if arguments.output:
        check_replaceable(arguments.output, MANIFEST)
    corpus, settings = corpus_from(arguments), dict(arguments.set)
    require_room_to_save(corpus, arguments.method, settings, arguments.output or library())
    space = coco.train(corpus, arguments.method, **{"seed": arguments.seed} | settings)
    stem, *_ = [*re.findall(r"[\w-]+", Path(arguments.corpus).resolve().name), "corpus"]
    folder = arguments.output or free_folder(f"{stem}-{arguments.method}")
    space.save(folder)
    print(f"Saved {len(space.editions)} editions in {folder}")


def _setting(text: str) -> tuple[str, object]:
    name, _, value = text.partition("=")
    try:
        return name.replace("-", "_"), json.loads(value)
    except ValueError:
        return name.replace("-", "_"), value

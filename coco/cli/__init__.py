"""The `coco` command. Each subcommand is a module with `configure(parser)` and `run(arguments)`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from coco.plumbing.cluster import on_cluster
from coco.plumbing.errors import CocoError

COMMANDS = {
    "app": "open the dashboard",
    "lab": "copy the notebooks to a folder and open JupyterLab",
    "check": "report what is wrong with a corpus",
    "datasets": "list the named data sets, with their licences",
    "train": "learn a space from a corpus",
    "add": "fit new editions into a consensus space",
    "translate": "translate a word",
    "align": "link the words of two editions",
    "review": "list an edition's most suspect sentences",
    "terms": "check how an edition renders key terms",
    "colexify": "find the meanings that languages join in one word",
    "embed": "turn texts into vectors",
    "search": "find sentences in other languages",
    "export": "write a glossary or the vectors",
    "evaluate": "score a space",
    "classify": "learn labels in one language and predict them in another",
}


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows is cp1252, which lacks most scripts
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="coco", description="Explore meaning across languages.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    try:
        for name, summary in COMMANDS.items():
            command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
            if name in argv[:1]:  # only the chosen command pays for its imports
                module = import_module(f"coco.cli.{name}")
                module.configure(command)
        arguments = parser.parse_args(argv or ["--help"])
        with on_cluster(getattr(arguments, "scheduler", None)):
            return module.run(arguments) or 0
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (CocoError, OSError) as error:
        print(f"coco: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print("coco: Out of memory. Try fewer editions or sentences.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("coco: Stopped.", file=sys.stderr)
        return 130

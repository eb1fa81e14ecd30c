"""Time and peak memory of `read_corpus`, each measured in a fresh process (Linux and macOS).

python benchmarks/reading.py corpus CORPUS     one corpus
python benchmarks/reading.py formats CORPUS    its first two editions in each format, at two sizes
python benchmarks/reading.py limits            files past each limit, under a 2 GB memory cap
"""

import argparse
import csv
import gzip
import io
import resource
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from xml.sax.saxutils import escape

import pandas as pd
import polib

from coco.corpus.reading import read_corpus
from coco.corpus.verses import BOOKS
from coco.plumbing.errors import CocoError
from coco.plumbing.spreadsheet import table_bytes

Pairs = list[tuple[str, str]]
Files = dict[str, str | bytes]


def measure(source: str, cap: int | None = None) -> str:
    if cap:
        resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
    start = time.perf_counter()
    try:
        corpus = read_corpus(source)
        result = f"{corpus}, {sum(len(part.tokens) for part in corpus.parts.values()):,} tokens"
    except CocoError as error:
        result = str(error).replace(source, "")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return f"{time.perf_counter() - start:6.2f} s {peak:6.0f} MB peak  {result}"


def places(pairs: Pairs) -> Iterator[tuple[int, int, int, str]]:
    """A made-up book, chapter and verse for the first text of each pair."""
    return ((n // 10_000, n // 100 % 100 + 1, n % 100 + 1, pair[0]) for n, pair in enumerate(pairs))


def usfm(pairs: Pairs) -> Files:
    starts = {(1, 1): "\\id {0}\n\\c 1\n"} | {(chapter, 1): "\\c {1}\n" for chapter in range(2, 101)}
    verses = (
        starts.get((c, v), "").format(BOOKS[b], c) + f"\\p\n\\v {v} {t}\n" for b, c, v, t in places(pairs)
    )
    return {"a.usfm": "".join(verses)}


def ces(pairs: Pairs) -> Files:
    verses = (f'<seg id="b.{BOOKS[b]}.{c}.{v}">{escape(t)}</seg>\n' for b, c, v, t in places(pairs))
    return {"a.xml": f"<cesDoc>{''.join(verses)}</cesDoc>"}


def ebible(pairs: Pairs) -> Files:
    vref = "".join(f"{BOOKS[b]} {c}:{v}\n" for b, c, v, _ in places(pairs))
    return {"vref.txt": vref, **lines(pairs)}


def lines(pairs: Pairs) -> Files:
    return {f"{name}.txt": "".join(f"{pair[side]}\n" for pair in pairs) for side, name in enumerate("ab")}


def tmx(pairs: Pairs) -> Files:
    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="de"><seg>{}</seg></tuv></tu>\n'
    return {"a.tmx": f"<tmx><body>{''.join(unit.format(*map(escape, pair)) for pair in pairs)}</body></tmx>"}


def xliff(pairs: Pairs) -> Files:
    unit = '<trans-unit id="{}"><source>{}</source><target>{}</target></trans-unit>\n'
    units = "".join(unit.format(n, *map(escape, pair)) for n, pair in enumerate(pairs))
    return {"a.xlf": f'<xliff><file source-language="en" target-language="de">{units}</file></xliff>'}


def records(pairs: Pairs) -> pd.DataFrame:
    return pd.DataFrame({"translation": [{"en": en, "de": de} for en, de in pairs]})


def catalogue(pairs: Pairs) -> polib.POFile:
    entries = polib.POFile(wrapwidth=0)
    entries.extend(polib.POEntry(msgctxt=str(n), msgid=a, msgstr=b) for n, (a, b) in enumerate(pairs))
    return entries


def delimited(pairs: Pairs) -> Files:
    content = io.StringIO()
    csv.writer(content).writerows([("en", "de"), *pairs])
    return {"a.csv": content.getvalue()}


FORMATS: dict[str, tuple[int, Callable[[Pairs], Files]]] = {  # sentences in a usual file, and its writer
    "line-aligned": (100_000, lines),
    "PBC": (
        31_000,
        lambda p: {"a.txt": "".join(f"{b + 1:02}{c:03}{v:03}\t{t}\n" for b, c, v, t in places(p))},
    ),
    "eBible": (31_000, ebible),
    "bible-corpus": (31_000, ces),
    "USFM": (31_000, usfm),
    "TMX": (63_000, tmx),
    "XLIFF": (31_000, xliff),
    "JSONL": (31_000, lambda pairs: {"a.jsonl": records(pairs).to_json(orient="records", lines=True)}),
    "Parquet": (31_000, lambda pairs: {"a.parquet": records(pairs).to_parquet()}),
    "PO": (5_000, lambda pairs: {"de.po": str(catalogue(pairs))}),
    "MO": (5_000, lambda pairs: {"de.mo": catalogue(pairs).to_binary()}),
    "CSV": (31_000, delimited),
    "xlsx": (
        10_000,
        lambda pairs: {"a.xlsx": table_bytes(pd.DataFrame(pairs, columns=["en", "de"]), ".xlsx")},
    ),
}


def past_limits() -> Iterator[tuple[str, Files]]:
    block = b"a\n" * 10_000_000
    yield "long line", {"a.txt": b"a" * 200_000_000}
    yield "10 GB of gzip", {"a.txt.gz": gzip.compress(block) * 500}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", block * 20)
    yield "400 MB of zip", {"a.zip": content.getvalue()}
    yield "400 MB of xlsx", {"a.xlsx": content.getvalue()}
    yield "deep XML", {"a.tmx": "<tmx>" + "<tu>" * 5_000_000}
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    yield "XML entities", {"a.tmx": f'<!DOCTYPE tmx [<!ENTITY e0 "ha">{entities}]><tmx><tu>&e10;</tu></tmx>'}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["corpus", "formats", "limits"])
    parser.add_argument("corpus", nargs="?", default="bible")
    parser.add_argument("--only", nargs="+", choices=FORMATS, default=list(FORMATS), help="formats")
    arguments = parser.parse_args()
    # Children of a fork server do not inherit this process's peak memory.
    with ProcessPoolExecutor(1, get_context("forkserver"), max_tasks_per_child=1) as pool:
        pool.submit(int).result()

        def report(label: str, files: Files, cap: int | None = None) -> None:
            with tempfile.TemporaryDirectory() as folder:
                size = sum(
                    Path(folder, name).write_bytes(content.encode() if isinstance(content, str) else content)
                    for name, content in files.items()
                )
                print(
                    f"{label:15} {size / 1e6:6.1f} MB", pool.submit(measure, folder, cap).result(), flush=True
                )

        if arguments.what == "corpus":
            print(pool.submit(measure, arguments.corpus).result())
        elif arguments.what == "limits":
            for label, files in past_limits():
                report(label, files, 2 * 10**9)
        else:
            first, second, *_ = (
                part.text.to_pylist() for part in read_corpus(arguments.corpus).parts.values()
            )
            pairs = [pair for pair in zip(first, second, strict=True) if all(pair)]
            for label in arguments.only:
                usual, write = FORMATS[label]
                for size in (usual, 10 * usual):
                    report(label, write(list(islice(cycle(pairs), size))))


if __name__ == "__main__":
    main()

"""Plant faults in drafts, and count how many the review finds.

    python benchmarks/review.py faults SPACE FOLDER --drafts fin-finpr,swh-uedin [--last 41] [--seed 0]
    python benchmarks/review.py filter FOLDER --editions eng,fin  a tenth of the pairs shuffled
    python benchmarks/review.py time SPACE FOLDER --drafts fin-finpr

FOLDER is a Bible corpus, and SPACE was trained on other editions of it. A draft holds the verses whose IDs
sort from `--first` to before `--last`. Its own language is left out of the space, unless that is a pivot's.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from icu4py.messageformat import MessageFormat

import coco
from coco.alignment.links import Links
from coco.corpus.languages import short_code
from coco.review.content import WEIGHTS
from coco.review.drafts import with_draft
from coco.review.suspects import review

CONTENT = list(WEIGHTS)


def plant(
    texts: dict[str, str], language: str, kinds: list[str], seed: int
) -> tuple[dict[str, str], dict[str, str]]:
    """A draft in which about one verse in fifty has a fault, and the kind of each fault."""
    rng = random.Random(seed)
    words = {verse: text.split() for verse, text in texts.items()}
    long = [verse for verse in words if len(words[verse]) >= 10]
    counts = Counter(word.strip(".,;:!?") for verse in words.values() for word in verse)
    inner = Counter(b.strip(".,;:!?") for v in words.values() for a, b in pairwise(v) if a[-1].isalpha())
    numerals = {
        MessageFormat("{n,spellout}", language).format({"n": n}) for n in [*range(2, 13), 30, 40, 100]
    }
    swappable = {
        "name": sorted(w for w in inner if w.istitle() and w.lower() not in counts and counts[w] < 150),
        "number": sorted(w for w in counts if w in numerals or w.isdecimal()),
    }
    draft, planted = dict(texts), {}
    for kind in kinds * max(1, round(len(texts) / 48 / len(kinds))):
        pool = set(swappable.get(kind, ()))
        places = [(v, i) for v in long if v not in planted for i, w in enumerate(words[v] if pool else [""])]
        places = [(v, i) for v, i in places if kind in CONTENT or words[v][i] in pool]
        if not places or (kind not in CONTENT and len({word[:3] for word in pool}) < 2):
            continue
        verse, place = rng.choice(places)
        own, other = words[verse], words[rng.choice([v for v in long if v != verse])]
        third = len(own) // 3
        if kind in CONTENT:
            changed = [other, own[: len(own) // 2], own + other[: len(other) // 2]]
            changed.append(own[:third] + other[:third] + own[2 * third :])
            draft[verse] = " ".join(changed[CONTENT.index(kind)])
        else:
            word = rng.choice([word for word in swappable[kind] if word[:3] != own[place][:3]])
            draft[verse] = " ".join([*own[:place], word, *own[place + 1 :]])
        planted[verse] = kind
    return draft, planted


def drafts(
    arguments: argparse.Namespace, kinds: list[str]
) -> Iterator[tuple[str, dict[str, str], dict[str, str]]]:
    """The name, the texts and the planted faults of each draft."""
    for number, name in enumerate(arguments.drafts.split(",")):
        corpus = coco.read_corpus(arguments.folder, [name])
        texts = {v: corpus.text(name, v) for v in corpus.ids if arguments.first <= v < arguments.last}
        texts = {verse: text for verse, text in texts.items() if text}
        for seed in range(arguments.repeats):
            yield name, *plant(texts, short_code(name[:3]), kinds, 100 * arguments.seed + 10 * seed + number)


def joined(space: coco.Space, name: str, draft: dict[str, str]) -> tuple[Links, str]:
    others = [e for e in space.editions if e[:3] != name[:3] or e in space.links.pivots]
    links = Links(space.corpus.select(others), space.derived)
    vars(links)["pivots"] = space.links.pivots
    corpus = coco.Corpus.from_texts({f"{name[:3]}-draft": list(draft.values())}, list(draft))
    return with_draft(links, corpus), corpus.editions[0]


def faults(arguments: argparse.Namespace) -> None:
    """The share of the faults that are among twice as many rows, and how often their reason is right."""
    space, rows = coco.load(arguments.space), []
    for name, draft, planted in drafts(arguments, arguments.kinds.split(",")):
        table = review(*joined(space, name, draft))
        table = table[table.text != ""]
        top = table.head(2 * len(planted)).set_index("id").problem
        for verse, kind in planted.items():
            reason = float(top[verse] == kind) if verse in top else np.nan
            listed = (table.problem != "").mean()
            rows.append(
                {"draft": name, "kind": kind, "found": verse in top, "reason": reason, "listed": listed}
            )
    found = pd.DataFrame(rows)
    print((100 * found.pivot_table("found", "draft", "kind", margins=True)).round(1))
    print(
        (100 * found.groupby("kind").reason.mean()).round(1),
        (100 * found.groupby("draft").listed.mean()).round(1),
    )


def filtering(arguments: argparse.Namespace) -> None:
    corpus = coco.read_corpus(arguments.space, arguments.editions.split(","))
    rng = np.random.default_rng(arguments.seed)
    first, second = (np.array(corpus[name].text.to_pylist(), object) for name in corpus.editions)
    usable = (first != "") & (second != "") & (first != second)
    first, second = first[usable][: arguments.pairs], second[usable][: arguments.pairs]
    moved = rng.choice(len(first), len(first) // 10, replace=False)
    second[moved] = second[np.roll(moved, 1)]
    noisy = coco.Corpus.from_texts(dict(zip(corpus.editions, (first, second), strict=True)))
    table = review(Links(noisy), corpus.editions[1])
    shuffled, suspect = np.isin(table.id.astype(int) - 1, moved), table.problem != ""
    print(f"{len(first):,} pairs. Shuffled among the lowest tenth: {shuffled[: len(moved)].mean():.1%}.")
    print(
        f"Suspects: {suspect.mean():.1%} of the pairs, with {suspect[shuffled].mean():.1%} of the shuffled."
    )


def timing(arguments: argparse.Namespace) -> None:
    """Add a draft and review it, on the command line."""
    for name, draft, _ in drafts(arguments, CONTENT):
        with tempfile.TemporaryDirectory() as folder:
            file, larger = Path(folder, f"{name[:3]}-draft.txt"), str(Path(folder, "space"))
            file.write_text("".join(f"{verse}\t{text}\n" for verse, text in draft.items()), encoding="utf-8")
            commands = [["add", arguments.space, str(file), "-o", larger], ["review", larger, file.stem]]
            for command in [*commands, ["review", arguments.space, str(file)]]:
                start = time.perf_counter()
                subprocess.run([sys.executable, "-m", "coco", *command], check=True, capture_output=True)
                print(f"coco {command[0]} {Path(command[2]).name}: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    tasks = {"faults": faults, "filter": filtering, "time": timing}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("task", choices=tasks)
    parser.add_argument("space")
    parser.add_argument("folder", nargs="?")
    parser.add_argument("--drafts", default="fin-finpr,swh-uedin")
    parser.add_argument("--editions")
    parser.add_argument("--kinds", default=",".join(CONTENT), help="also: name, number")
    parser.add_argument("--first", default="40")
    parser.add_argument("--last", default="44")
    parser.add_argument("--pairs", type=int)
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    chosen = parser.parse_args()
    tasks[chosen.task](chosen)

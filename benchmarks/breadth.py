"""Time every feature through Python, the command line and the app, on each corpus given.

    python benchmarks/breadth.py SMALL LARGE [--interfaces python cli app]

Each figure is a first answer, in seconds: Python asks a space that has just been opened, a command includes
starting up, and the app loads a page that nobody has seen. Kernels are compiled beforehand. Labels are the
thirds of the corpus, which is enough for timing. The baselines train on three editions.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import pandas as pd
from browser import chromium, server, settle
from clock import clocked
from playwright.sync_api import Page
from visitor import Queries, open_page

import coco
from coco import evaluate, explore
from coco.corpus.languages import default_edition
from coco.evaluate.comparison import MODELS
from coco.explore.examples import foreign_edition
from coco.methods.common import trainable
from coco.space.storage import cache_of, read_manifest

LABELLED = 1000  # texts
SCORED = ["roundtrip", "translation", "similarity"]  # the tasks that need no held-out text
Work = Iterator[tuple[str, Callable[[], object]]]


@dataclass
class Case:
    """A corpus, and what to ask of it."""

    name: str
    corpus: coco.Corpus
    folder: Path

    def __post_init__(self) -> None:
        self.source = default_edition(self.corpus.editions)
        self.target = foreign_edition(self.corpus.editions, self.source)
        self.space, self.rival = self.folder / "spaces" / "consensus", self.folder / "spaces" / "coco"
        queries = Queries(coco.train(self.corpus, output=self.space))
        coco.train(self.corpus, "coco", output=self.rival)
        self.word, self.text, self.terms = map(queries.draw, ["word", "text", "terms"])
        self.other, self.sentence = queries.draw("word"), self.corpus.ids[len(self.corpus) // 2]
        lines = {name: part.text.to_pylist() for name, part in self.corpus.parts.items()}
        table = pd.DataFrame(lines, index=pd.Index(self.corpus.ids, name="key"))
        table.to_csv(self.file("corpus"))
        table[[self.target]].add_suffix("-draft").to_csv(self.file("draft"))
        labelled = table.assign(label=pd.cut(range(len(table)), 3, labels=list("abc")))
        for name, edition in ("labelled", self.source), ("texts", self.target):
            texts = labelled[labelled[edition] != ""].rename(columns={edition: "text"})[["text", "label"]]
            texts.sample(min(len(texts), LABELLED), random_state=0).to_csv(self.file(name), index=False)

    def file(self, name: str) -> Path:
        return self.folder / f"{name}.csv"


def in_python(case: Case) -> Work:
    word, source, target, out = case.word, case.source, case.target, case.folder / "python"
    space = partial(coco.load, case.space)
    labelled, texts = (pd.read_csv(case.file(name), keep_default_na=False) for name in ("labelled", "texts"))

    def classify() -> object:
        model = coco.train_classifier(space().corpus, labelled.text, labelled.label, source, targets=target)
        return model.classify(texts.text, target)

    yield "Read and check", lambda: coco.check_corpus(coco.read_corpus(case.name))
    yield "Train consensus", lambda: coco.train(coco.read_corpus(case.name), output=out / "a")
    yield "Train Co+Co", lambda: coco.train(coco.read_corpus(case.name), "coco", output=out / "b")
    yield "Add an edition", lambda: coco.add_edition(space(), coco.read_corpus(case.file("draft")))
    yield "Translate", lambda: space().translate(word, source)
    yield "Search", lambda: space().search(case.text, source, target)
    yield "Search, Co+Co", lambda: coco.load(case.rival).search(case.text, source, target)
    yield "Round trip", lambda: space().roundtrip(word, source)
    yield "Concepts of a word", lambda: coco.load(case.rival).concepts.search(word, source)  # type: ignore[union-attr]
    yield "Splits", lambda: explore.splits(space(), word, source)
    yield "Mergers", lambda: explore.mergers(space(), word, source)
    yield "Term check", lambda: explore.check_terms(space(), case.terms.split(", "), source, target)
    yield "Align a sentence", lambda: explore.show_sentence(space(), case.sentence, [source, target])
    yield "All links of a pair", lambda: space().align(source, target)
    yield "Align without a space", lambda: coco.align(coco.read_corpus(case.name), source, target)
    yield "Review", lambda: space().review(target)
    yield "Review a draft", lambda: space().review(coco.read_corpus(case.file("draft")))
    yield "Atlas, all pairs", lambda: explore.colexifications(space(), source)
    yield "Atlas, two meanings", lambda: explore.one_word(space(), word, case.other, source)
    yield "Embed texts", lambda: space().embed(texts.text, target)
    yield "Compare on a word", lambda: explore.side_by_side(space(), coco.load(case.rival), word, source)
    yield "Word map, PCA", lambda: explore.word_map(space(), method="pca")
    yield "Word map, UMAP", lambda: explore.word_map(space())
    yield "Language map", lambda: explore.language_map(space())
    yield "Evaluate", lambda: evaluate.report(space(), tasks=SCORED)
    yield "Glossary", lambda: space().lexicon(source, target)
    yield "word2vec text file", lambda: space().export_word2vec(out / "vectors.txt", [source, target])
    yield "Projector files", lambda: space().export_projector(out / "projector")
    yield "Learn labels and classify", classify
    few = case.corpus.select(dict.fromkeys([source, target, *case.corpus.editions]))
    for method in sorted(set(MODELS) - {"consensus", "coco"}):
        yield f"Train {method}", partial(evaluate.build, few.select(few.editions[:3]), method)


def by_command(case: Case) -> Work:
    asking, out = ["--from", case.source, "--to", case.target], case.folder / "cli"
    labels = ["--labelled", case.file("labelled"), "--texts", case.file("texts")]
    pair = f"{case.source},{case.target}"
    commands: dict[str, list] = {
        "Start": ["--help"],
        "Read and check": ["check", case.name],
        "Train consensus": ["train", case.name, "-o", out / "a"],
        "Train Co+Co": ["train", case.name, "-o", out / "b", "--method", "coco"],
        "Add an edition": ["add", out / "a", case.file("draft")],
        "Translate": ["translate", case.space, case.word, "--from", case.source],
        "Search": ["search", case.space, *asking, "--", case.text],
        "Search, Co+Co": ["search", case.rival, *asking, "--", case.text],
        "Term check": ["terms", case.space, case.terms, *asking],
        "All links of a pair": ["align", case.space, *asking, "-o", out / "links.txt"],
        "Align without a space": ["align", case.name, *asking, "-o", out / "links.txt"],
        "Review": ["review", case.space, case.target],
        "Review a draft": ["review", case.space, case.file("draft")],
        "Atlas, all pairs": ["colexify", case.space, "--from", case.source],
        "Embed texts": [
            "embed",
            case.space,
            case.file("texts"),
            "--from",
            case.target,
            "-o",
            out / "texts.npy",
        ],
        "Evaluate": ["evaluate", case.space],
        "Glossary": ["export", case.space, "-o", out / "words.csv", *asking],
        "word2vec text file": ["export", case.space, "-o", out / "vectors.txt", "--editions", pair],
        "Projector files": ["export", case.space, "-o", out / "projector"],
        "Learn labels and classify": ["classify", case.space, *labels, *asking],
    }
    out.mkdir()
    for feature, arguments in commands.items():
        command = [sys.executable, "-m", "coco", *arguments]
        yield feature, partial(run, command)


def run(command: list) -> None:
    if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
        sys.exit(done.stderr)


def in_the_app(case: Case) -> Work:
    asking = {"space": "consensus", "from": case.source, "word": case.word}
    views = {
        "Start": "library?",
        "Translate": "?",
        "Search": f"search?{urlencode({'text': case.text})}",
        "Search, Co+Co": f"search?{urlencode({'text': case.text, 'space': 'coco'})}",
        "Round trip": "roundtrip?",
        "Concepts of a word": "concepts?space=coco",
        "Splits": "meanings?show=splits",
        "Mergers": "meanings?show=mergers",
        "Term check": f"terms?{urlencode({'terms': case.terms})}",
        "Align a sentence": f"align?{urlencode({'find': case.sentence})}",
        "Review": f"review?{urlencode({'to': case.target})}",
        "Atlas, all pairs": "atlas?show=all",
        "Atlas, two meanings": f"atlas?{urlencode({'with': case.other})}",
        "Compare on a word": "compare?with=coco",
        "Word map, PCA": "map?projection=pca",
        "Word map, UMAP": "map?",
        "Language map": "languages?",
        "Evaluate": "compare?with=coco&on=scores",
    }
    with chromium() as browser, server(case.folder) as url:
        page = browser.new_page(viewport={"width": 1366, "height": 860})
        page.set_default_timeout(900_000)
        for feature, view in views.items():
            path, settings = view.split("?")  # of two settings with one name, the later counts
            yield feature, partial(open_page, page, f"{url}/{path}?{urlencode(asking)}&{settings}")
        open_page(page, f"{url}/terms?{urlencode(asking)}")
        page.get_by_role("button", name="Download").click()
        yield "Glossary", partial(download, page, "Whole glossary as CSV")
        open_page(page, f"{url}/align?{urlencode(asking | {'beside': case.target})}")
        yield "All links of a pair", partial(download, page, "first two editions as CSV")
        open_page(page, f"{url}/classify?{urlencode(asking | {'labelled': 'upload', 'for': case.target})}")
        page.locator("input[type=file]").set_input_files(case.file("labelled"))
        yield "Learn labels and classify", partial(press, page, "Train", "Text to classify")
        open_page(page, f"{url}/corpus?base=consensus")
        offer(page, case.file("draft"), "3 · Add it")
        yield "Add an edition", partial(press, page, "Add", "now has")
        open_page(page, f"{url}/corpus")
        page.get_by_role("button", name="Remove").click()
        page.locator(".uploaded").wait_for(state="detached")
        yield "Read and check", partial(offer, page, case.file("corpus"), "3 · Learn from it")
        yield "Train consensus", partial(press, page, "Train", "is ready, and saved")


def offer(page: Page, file: Path, sign: str) -> None:
    page.locator("input[type=file]").set_input_files(file)
    expect(page, sign)
    settle(page)


def press(page: Page, button: str, sign: str) -> None:
    page.get_by_role("button", name=button, exact=True).click()
    expect(page, sign)


def expect(page: Page, sign: str) -> None:
    warning = page.locator(".notice.warning")
    page.get_by_text(sign).or_(warning).first.wait_for()
    if not page.get_by_text(sign).count():
        sys.exit(warning.first.inner_text())


def download(page: Page, button: str) -> None:
    with page.expect_download():
        page.get_by_role("button", name=button).click()


INTERFACES = {"python": in_python, "cli": by_command, "app": in_the_app}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+", help="folders, files or data sets' names; the smallest first")
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    parser.add_argument("--skip", nargs="+", default=[], metavar="TEXT", help="parts of features' names")
    options = parser.parse_args()
    seconds: dict[str, dict[str, float]] = {}
    for number, name in enumerate(options.corpora):
        with tempfile.TemporaryDirectory() as folder:
            case = Case(name, trainable(coco.read_corpus(name)), Path(folder))
            print(case.corpus, f"{sum(len(part.tokens) for part in case.corpus.parts.values()):,} tokens")
            for interface in options.interfaces:
                column = seconds[f"{Path(name).name}: {interface}"] = {}
                for feature, work in INTERFACES[interface](case):
                    if any(text in feature for text in options.skip):
                        continue
                    if interface == "python" and not number:
                        work()  # imports and compiles
                    shutil.rmtree(cache_of(read_manifest(case.space)), ignore_errors=True)  # the atlas, say
                    column[feature] = clocked(work)[1]
                    print(f"{interface:7} {feature:28} {column[feature]:7.2f}", file=sys.stderr, flush=True)
    print(pd.DataFrame(seconds).to_string(float_format="{:.2f}".format, na_rep=""))


if __name__ == "__main__":
    main()

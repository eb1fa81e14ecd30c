"""Fit the networks that group forms and choose headwords, and write data/lexeme-weights.json.

    python benchmarks/lexemes.py SPACE FOLDER

FOLDER holds `lemmas-EDITION.tsv.gz` (form, lemma) and `dictionary.tsv` (edition, english, translation).
Each language is also scored by networks that were fitted without it.
"""

import argparse
import csv
import json
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

import coco
from coco.alignment.links import Links
from coco.lexicon import networks
from coco.lexicon.grouping import group
from coco.lexicon.lexemes import by_pivot_lexeme, foreign_profiles, groups_and_evidence
from coco.lexicon.pairs import Pairs, candidate_pairs, spellings_of

WEIGHTS = Path(__file__).parent.parent / "data" / "lexeme-weights.json"
Examples = tuple[np.ndarray, np.ndarray]


def read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)


def fit(name: str, examples: list[Examples], penalty: float) -> None:
    """Put a newly fitted network in the place of the shipped one."""
    evidence, right = map(np.concatenate, zip(*examples, strict=True))
    mean, spread = evidence.mean(axis=0), evidence.std(axis=0) + 1e-6
    model = MLPClassifier(
        (16,), alpha=penalty, max_iter=12, batch_size=500, learning_rate_init=0.005, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit((evidence - mean) / spread, right)
    hidden = model.coefs_[0] / spread[:, None]
    layers = (
        np.vstack([hidden, model.intercepts_[0] - mean @ hidden]),
        np.append(model.coefs_[1], model.intercepts_[1]),
    )
    networks.weights()[name] = [layer.round(4).astype(np.float32) for layer in layers]


def b_cubed(lemma: np.ndarray, home: np.ndarray) -> float:
    lemma, home = lemma[lemma >= 0], home[lemma >= 0]
    _, cell, size = np.unique(lemma * (home.max() + 1) + home, return_inverse=True, return_counts=True)
    precision, recall = ((size[cell] / np.bincount(side)[side]).mean() for side in (home, lemma))
    return round(float(200 * precision * recall / (precision + recall)), 1)


def pair_examples(pairs: Pairs, lemma: np.ndarray, size: int) -> Examples:
    known = np.flatnonzero((lemma[pairs.rarer] >= 0) & (lemma[pairs.commoner] >= 0))
    known = np.random.default_rng(0).permutation(known)[:size]
    return pairs.evidence[known], lemma[pairs.rarer[known]] == lemma[pairs.commoner[known]]


def fit_pairs(links: Links, lemmas: dict[str, pd.DataFrame], held_out: bool) -> None:
    """The examples include links to a single pivot, which is all that a corpus of two editions has."""
    numbers, examples = {}, {}
    for edition, table in lemmas.items():
        part, profiles = links.corpus[edition], foreign_profiles(links, edition)
        numbers[edition] = lemma = pd.factorize(table.set_index("form")["lemma"].reindex(part.words))[0]
        one = profiles[:, : len(links.corpus[links.pivots[0]].words)]
        examples[edition] = [
            pair_examples(candidate_pairs(spellings_of(part.words), seen, part.counts), lemma, size)
            for seen, size in ((profiles, 5000), (one, 5000))
        ]
    fit("pair", [found for edition in lemmas for found in examples[edition]], 0.01)
    folded = {}
    for edition, lemma in numbers.items():
        part, profiles = links.corpus[edition], by_pivot_lexeme(links, foreign_profiles(links, edition))
        folded[edition] = candidate_pairs(spellings_of(part.words), profiles, part.counts)
        examples[edition].append(pair_examples(folded[edition], lemma, 30_000))
    for without in [*(lemmas if held_out else []), None]:
        fit("pair", [found for edition in lemmas if edition != without for found in examples[edition]], 0.01)
        for edition in [without] if without else lemmas:
            pairs, lemma = folded[edition], numbers[edition]
            home = group(
                pairs.rarer, pairs.commoner, networks.probability("pair", pairs.evidence), len(lemma)
            )
            print(f"{edition}: B-cubed {b_cubed(lemma, home)}", "(held out)" if without else "")


def fit_headwords(links: Links, listed: dict[str, set[str]], held_out: bool) -> None:
    """Learn from the groups in which a dictionary lists some forms and not others."""
    examples, homes = {}, {}
    for edition, words in listed.items():
        start = time.process_time()
        home, evidence = groups_and_evidence(links, edition)
        print(f"{edition}: {len(home):,} forms in {time.process_time() - start:.2f} CPU seconds")
        right = np.array([word in words for word in links.corpus[edition].words])
        share = np.bincount(home, right)[home] / np.bincount(home)[home]
        mixed = (share > 0) & (share < 1)
        examples[edition], homes[edition] = (evidence[mixed], right[mixed]), home[mixed]
    for without in [*(listed if held_out else []), None]:
        fit("headword", [found for edition, found in examples.items() if edition != without], 0.3)
        for edition in [without] if without else listed:
            evidence, right = examples[edition]
            chosen = pd.Series(networks.probability("headword", evidence)).groupby(homes[edition]).idxmax()
            print(
                f"{edition}: {right[chosen].mean():.1%} of headwords are listed",
                "(held out)" if without else "",
            )


def fit_all(links: Links, folder: Path, held_out: bool) -> None:
    lemmas = {path.name[7:-7]: read(path) for path in sorted(folder.glob("lemmas-*.tsv.gz"))}
    dictionary = read(folder / "dictionary.tsv").groupby("edition")["translation"]
    listed = {str(edition): set(words) for edition, words in dictionary if edition in links.corpus.parts}
    fit_pairs(links, lemmas, held_out)
    fit_headwords(
        links, listed | {edition: set(table["lemma"]) for edition, table in lemmas.items()}, held_out
    )
    rounded = {
        name: [layer.astype(float).round(4).tolist() for layer in layers]
        for name, layers in networks.weights().items()
    }
    WEIGHTS.write_text(json.dumps(rounded) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("space")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    fit_all(coco.load(arguments.space).links, arguments.folder, held_out=True)

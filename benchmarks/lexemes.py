"""Fit the networks that group forms and choose headwords, and write data/lexeme-weights.json.

    python benchmarks/lexemes.py FOLDER SPACE...

FOLDER holds `lemmas-EDITION.tsv.gz` (form, lemma) for editions of the first space, and `dictionary.tsv`
(edition, english, translation). Headwords are learnt from every space, so that they hold with other pivots.
The shipped headwords are from HELFI with nt20, the demo and nt114, in that order.
"""

import argparse
import csv
import json
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from english_lemmas import english_lemmas
from scipy.optimize import minimize
from scipy.special import expit

import coco
from coco.alignment.links import Links
from coco.corpus.languages import default_edition, language_of
from coco.lexicon import networks
from coco.lexicon.learning import by_pivot_lexeme, foreign_profiles, groups_and_evidence, pivot_forms
from coco.lexicon.pairs import Pairs, candidate_pairs, spellings_of, strongest_partners

WEIGHTS = Path(__file__).parent.parent / "data" / "lexeme-weights.json"
SECOND_BEST = 0.25  # the credit for a form that is only listed under an inflected English word, as "days"
Examples = tuple[np.ndarray, np.ndarray, np.ndarray]  # evidence, answers and weights
Loss = Callable[[np.ndarray], tuple[float, np.ndarray]]  # from scores to the loss and its gradient


def read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)


def fit(evidence: np.ndarray, loss: Loss, units: int, penalty: float, seed: int = 0) -> list[np.ndarray]:
    """A network's hidden layer and output."""
    mean, spread = evidence.mean(axis=0), evidence.std(axis=0) + 1e-6
    inputs = np.column_stack([(evidence - mean) / spread, np.ones(len(evidence), np.float32)])

    def layers(flat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        flat = flat.astype(np.float32)
        return flat[: -units - 1].reshape(-1, units), flat[-units - 1 :]

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        hidden, output = layers(flat)
        active = np.maximum(inputs @ hidden, 0)
        value, slope = loss(active @ output[:-1] + output[-1])
        slope = slope.astype(np.float32)
        inner = (inputs * slope[:, None]).T @ (active > 0).astype(np.float32) * output[:-1]
        gradient = np.concatenate([inner.ravel(), slope @ active, [slope.sum()]])
        return value + penalty * flat @ flat, gradient + 2 * penalty * flat

    start = np.random.default_rng(seed).normal(0, 0.1, (inputs.shape[1] + 1) * units + 1)
    hidden, output = layers(
        minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": 200}).x
    )
    hidden[:-1] /= spread[:, None]
    hidden[-1] -= mean @ hidden[:-1]
    return [hidden.round(4), output.round(4)]


def fit_same_word(examples: list[Examples]) -> None:
    evidence, right, weights = map(np.concatenate, zip(*examples, strict=True))
    weights /= weights.sum()

    def logistic(scores: np.ndarray) -> tuple[float, np.ndarray]:
        return weights @ (np.logaddexp(0, scores) - right * scores), weights * (expit(scores) - right)

    networks.weights()["pair"] = fit(evidence, logistic, 16, 5e-5)


def fit_choice(examples: list[Examples], groups: list[np.ndarray]) -> None:
    """Raise the probability that a softmax over each group picks a listed form, weighted by its credit."""
    evidence, right, weights = map(np.concatenate, zip(*examples, strict=True))
    group = pd.factorize(np.concatenate([home * len(groups) + n for n, home in enumerate(groups)]))[0]
    weights = np.bincount(group, weights) / np.bincount(group)
    weights /= weights.sum()

    def softmax(scores: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(scores.astype(float))
        total, listed = np.bincount(group, odds), np.bincount(group, odds * right)
        return float(weights @ np.log(total / listed)), weights[group] * odds * (
            1 / total[group] - right / listed[group]
        )

    # Single fits disagree about the commonest words, so the network is the mean of three, side by side.
    hidden, outputs = zip(*(fit(evidence, softmax, 48, 6e-4, seed) for seed in range(3)), strict=True)
    output = np.concatenate([*(own[:-1] for own in outputs), [sum(own[-1] for own in outputs)]]) / 3
    networks.weights()["headword"] = [np.hstack(hidden), output]


def b_cubed(lemma: np.ndarray, home: np.ndarray) -> float:
    lemma, home = lemma[lemma >= 0], home[lemma >= 0]
    _, cell, size = np.unique(lemma * (home.max() + 1) + home, return_inverse=True, return_counts=True)
    precision, recall = ((size[cell] / np.bincount(side)[side]).mean() for side in (home, lemma))
    return round(float(200 * precision * recall / (precision + recall)), 1)


def pair_examples(pairs: Pairs, lemma: np.ndarray, size: int) -> Examples:
    known = np.flatnonzero((lemma[pairs.forms[0]] >= 0) & (lemma[pairs.forms[1]] >= 0))
    known = np.random.default_rng(0).permutation(known)[:size]
    return (
        pairs.evidence[known],
        np.equal(*lemma[pairs.forms[:, known]]),
        np.log(1 + np.exp(pairs.evidence[known, 1])),
    )


def fit_pairs(links: Links, lemmas: dict[str, pd.DataFrame], held_out: bool) -> None:
    """The examples include links to a single pivot, which is all that a corpus of two editions has."""
    numbers, examples = {}, {}
    for edition, table in lemmas.items():
        part, profiles = links.corpus[edition], foreign_profiles(links, edition)
        numbers[edition] = lemma = pd.factorize(table.set_index("form")["lemma"].reindex(part.words))[0]
        one = profiles[:, -len(links.corpus[links.pivots[-1]].words) :]
        examples[edition] = [
            pair_examples(
                candidate_pairs(spellings_of(part.words), strongest_partners(seen), part.counts), lemma, size
            )
            for seen, size in ((profiles, 5000), (one, 5000))
        ]
    fit_same_word([found for edition in lemmas for found in examples[edition]])
    for edition, lemma in numbers.items():
        part, profiles = (
            links.corpus[edition],
            by_pivot_lexeme(foreign_profiles(links, edition), pivot_forms(links)["home"]),
        )
        pairs = candidate_pairs(spellings_of(part.words), strongest_partners(profiles), part.counts)
        examples[edition].append(pair_examples(pairs, lemma, 30_000))
    for without in [*(lemmas if held_out else []), None]:
        fit_same_word([found for edition in lemmas if edition != without for found in examples[edition]])
        for edition in [without] if without else lemmas:
            score = b_cubed(numbers[edition], groups_and_evidence(links, edition)[0])
            print(f"{edition}: B-cubed {score}", "(held out)" if without else "")


def fit_headwords(listed: list[tuple[Links, str, dict[str, float]]], held_out: bool) -> None:
    """Learn from groups in which a dictionary lists some forms and not others. Common ones weigh most."""
    examples, groups = [], []
    for links, edition, words in listed:
        part, start = links.corpus[edition], time.process_time()
        home, evidence = groups_and_evidence(links, edition)
        print(f"{edition}: {len(home):,} forms in {time.process_time() - start:.2f} CPU seconds")
        right = np.array([words.get(word, 0.0) for word in part.words])
        mixed = np.bincount(home, right != right[home])[home] > 0
        weight = np.log(np.bincount(home, part.counts)[home[mixed]]) ** 2.5 / mixed.sum() ** 0.25
        weight /= np.bincount(home, right).clip(1)[home[mixed]]  # some dictionaries list inflections too
        examples.append((evidence[mixed], right[mixed], weight))
        groups.append(home[mixed])
    languages = [language_of(edition) for _, edition, _ in listed]
    for without in [*(dict.fromkeys(languages) if held_out else []), None]:
        others = [number for number, language in enumerate(languages) if language != without]
        fit_choice([examples[number] for number in others], [groups[number] for number in others])
        for (evidence, right, _), home, language in zip(examples, groups, languages, strict=True):
            if without in (language, None):
                chosen = pd.Series(networks.log_odds("headword", evidence)).groupby(home).idxmax()
                print(
                    f"{language}: {np.mean(right[chosen] > 0):.0%} of headwords are listed",
                    "(held out)" if without else "",
                )


def fit_all(spaces: list[Links], folder: Path, held_out: bool, pairs: bool) -> None:
    lemmas = {path.name[7:-7]: read(path) for path in sorted(folder.glob("lemmas-*.tsv.gz"))}
    words = {}
    for language, entries in read(WEIGHTS.with_name("dictionary.tsv"))[::2].drop(columns="vie").items():
        words[str(language)] = {entry.split("|")[0] for entry in entries}
    plain = set(english_lemmas(spaces[0].corpus[default_edition(spaces[0].corpus.editions)].words).values())
    inflected = {}
    for edition, rows in read(folder / "dictionary.tsv").groupby("edition"):
        words[language_of(str(edition))] = set(rows.translation[rows.english.isin(plain)])
        if language_of(str(edition)) not in map(language_of, lemmas):
            inflected[language_of(str(edition))] = set(rows.translation)
    words |= {language_of(edition): set(table.lemma) for edition, table in lemmas.items()}
    listed = []
    for links in spaces:
        english = default_edition(links.corpus.editions)
        found = pd.DataFrame(english_lemmas(links.corpus[english].words).items(), columns=["form", "lemma"])
        lemmas |= {english: found} if links is spaces[0] else {}
        listed.append((links, english, dict.fromkeys(found.lemma, 1.0)))
        editions = {language_of(edition): edition for edition in reversed(links.corpus.editions)}
        for language in sorted((words.keys() & editions.keys()) - {"eng"}):
            tokenizer = links.corpus[editions[language]].tokenizer
            credit = dict.fromkeys(tokenizer(" ".join(inflected.get(language, ()))), SECOND_BEST)
            credit |= dict.fromkeys(tokenizer(" ".join(words[language])), 1.0)
            listed.append((links, editions[language], credit))
    if pairs:
        fit_pairs(spaces[0], lemmas, held_out)
    fit_headwords(listed, held_out)
    rounded = {
        name: [layer.astype(float).round(4).tolist() for layer in layers]
        for name, layers in networks.weights().items()
    }
    WEIGHTS.write_text(json.dumps(rounded) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("spaces", nargs="+")
    parser.add_argument(
        "--held-out", action="store_true", help="also score each language by a fit without it"
    )
    parser.add_argument("--headwords", action="store_true", help="keep the network that groups forms")
    arguments = parser.parse_args()
    spaces = [coco.load(path).links for path in arguments.spaces]
    fit_all(spaces, arguments.folder, arguments.held_out, not arguments.headwords)

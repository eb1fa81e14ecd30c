"""Precision of the best translation by confidence band, against a dictionary.

    python benchmarks/confidence.py DICTIONARY SPACE [--source EDITION] [--fit]

Each edition is scored by a model that was fitted on the other editions' words. `--fit` prints the weights
for coco/space/confidence.py, fitted on all.
"""

import argparse

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

import coco
from coco.evaluate.dictionaries import read_dictionary
from coco.space.confidence import WEAK, features
from coco.space.translation import translation_columns


def plain(word: str) -> str:
    return word.casefold().replace("-", " ")


def judged(space: coco.Space, source: str, dictionary: pd.DataFrame) -> pd.DataFrame:
    """The two best answers for each of the dictionary's words, and whether it lists them."""
    frames, known = [], set(space.corpus[source].words)
    for word, pairs in dictionary[dictionary["word"].isin(known)].groupby("word"):
        found = pd.DataFrame(
            translation_columns(space, str(word), source, pairs["target"].unique().tolist(), 2)
        )
        listed = set(zip(map(space.edition, pairs["target"]), map(plain, pairs["translation"]), strict=True))
        right = [pair in listed for pair in zip(found["edition"], map(plain, found["word"]), strict=True)]
        frames.append(found.assign(query=word, right=right, best=~found["edition"].duplicated()))
    return pd.concat(frames, ignore_index=True)


def inputs(answers: pd.DataFrame) -> np.ndarray:
    return features({name: answers[name].to_numpy() for name in answers})


def fitted(answers: pd.DataFrame) -> LogisticRegression:
    answers = answers[answers["note"] == ""]
    return LogisticRegression(fit_intercept=False, max_iter=500).fit(inputs(answers), answers["right"])


def report(best: pd.DataFrame, confidence: pd.Series) -> None:
    """Precision by band, and the share of the words that are answered at 85% or better."""
    bands = best.assign(confidence=confidence).groupby(
        pd.cut(confidence, [-1, WEAK, 0.5, 0.7, 0.85, 1]), observed=False
    )
    print(
        bands.agg(words=("right", "size"), mean=("confidence", "mean"), precision=("right", "mean")).round(2)
    )
    running = best["right"][confidence.sort_values(ascending=False).index].expanding().mean().to_numpy()
    covered = (np.flatnonzero(running >= 0.85).max(initial=-1) + 1) / len(best)
    print(f"{covered:.1%} of {len(best):,} words at 85% precision; {running[-1]:.1%} right in all\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dictionary")
    parser.add_argument("space")
    parser.add_argument("--source", default="eng")
    parser.add_argument("--fit", action="store_true")
    arguments = parser.parse_args()
    answers = judged(coco.load(arguments.space), arguments.source, read_dictionary(arguments.dictionary))
    if arguments.fit:
        print(np.round(fitted(answers).coef_[0], 2).tolist())
    best = answers[answers["best"]]
    print("With the weights that Coco ships")
    report(best, best["confidence"].where(best["note"] == "", 0))
    if best["edition"].nunique() > 1:
        print("With each edition left out of the fit")
        unseen = pd.Series(0.0, best.index)
        for edition, own in best[best["note"] == ""].groupby("edition"):
            model = fitted(answers[answers["edition"] != edition])
            unseen[own.index] = model.predict_proba(inputs(own))[:, 1]
        report(best, unseen)


if __name__ == "__main__":
    main()

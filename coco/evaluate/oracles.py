"""QVEC (Tsvetkov et al. 2015) and QVEC-CCA (Ammar et al. 2016): word vectors against linguistic features."""

import json
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.linalg import orth, svdvals

from coco.corpus.corpus import Corpus
from coco.corpus.datasets.download import GITHUB, cache_folder, download
from coco.corpus.formats.files import File
from coco.corpus.languages import language_of
from coco.evaluate.scoring import as_tokens, percent, shared_space, source_edition
from coco.plumbing.cluster import spread_map
from coco.plumbing.errors import CocoError
from coco.space.meaning import meaning_rows, meaning_vectors
from coco.space.translator import Translator
from coco.space.vectors import unit

ORACLES = f"{GITHUB}/ytsvetko/qvec/b341c520f21a0d165442fba607070fb415ea22b6/oracles"
CHECKSUMS = {
    "semcor_noun_verb.supersenses.en": "faf61ff5c7e73c641cd0725b569c849c0dd2e9c22e42e056c09d3548bc445394",
    "semcor_noun_verb.supersenses.da": "ba907d6dfe066f6260f5128605798deab127f7a1519f09619dede9a1bdcf598e",
    "semcor_noun_verb.supersenses.it": "3d2ddfb57a7b6edbe054e641e34796a674c749d451626e3b1c7463acbe3c6b1c",
}


def fetch_oracles(corpus: Corpus) -> list[str | Path]:
    """The supersense oracles (English, Danish, Italian) for a corpus's languages, downloaded once."""
    languages = set(map(language_of, corpus.editions))
    names = [name for name in CHECKSUMS if language_of(name[-2:]) in languages]
    return [download(f"{ORACLES}/{name}", cache_folder("qvec") / name, CHECKSUMS[name]) for name in names]


def qvec(
    model: Translator, oracles: str | Path | Iterable[str | Path] | None = None, source: str | None = None
) -> pd.DataFrame:
    """Both scores on each oracle whose language the model has. By default the supersense oracles are fetched.

    An oracle's lines are a word, a tab and JSON feature weights. Its name ends in its language, as in `.en`;
    otherwise it is for `source`. Columns: edition, measure (qvec or qvec-cca), score, chance (the score with
    the words shuffled), coverage (oracle words that the model has), items.
    """
    source = source_edition(model.corpus, source)
    by_language = {language_of(name): name for name in [*reversed(model.corpus.editions), source]}
    oracles = fetch_oracles(model.corpus) if oracles is None else oracles
    tasks = []
    for file in map(File.at, [oracles] if isinstance(oracles, str | Path) else oracles):
        edition = by_language.get(language_of(file.suffix[1:])) if len(file.suffix) == 3 else source
        if edition:
            tasks.append((edition, file))
    if not tasks:
        raise CocoError("There is no QVEC oracle for any of the model's languages.")
    rows = [row for found in spread_map(partial(_score_oracle, model), tasks) for row in found]
    return pd.DataFrame(rows, columns=["edition", "measure", "score", "chance", "coverage", "items"])


def qvec_score(vectors: np.ndarray, features: np.ndarray) -> float:
    """Each dimension's highest correlation with any feature, averaged over dimensions as Ammar et al. do."""
    dimensions, columns = (unit((matrix - matrix.mean(axis=0)).T) for matrix in (vectors, features))
    return 100 * float((dimensions @ columns.T).max(axis=1).mean())


def qvec_cca_score(vectors: np.ndarray, features: np.ndarray) -> float:
    """The mean of all canonical correlations; NaN with so few words that every one of them would be 1."""
    if len(vectors) <= max(vectors.shape[1], features.shape[1]) + 1:
        return np.nan
    x, y = (orth(rows - rows.mean(axis=0), 1e-5) for rows in (unit(vectors), unit(features)))
    return 100 * float(svdvals(x.T @ y).mean()) if x.size and y.size else np.nan


def _score_oracle(model: Translator, task: tuple[str, File]) -> list[tuple]:
    edition, file = task
    space, oracle = shared_space(model, edition, edition), _read_oracle(file)
    rows = meaning_rows(space, as_tokens(space.corpus, edition, oracle.index), edition)
    known = rows >= 0
    vectors, features = meaning_vectors(space, edition).vectors(rows[known]), oracle.to_numpy()[known]
    shuffled = np.random.default_rng(0).permutation(vectors)
    found = []
    for name, score in (("qvec", qvec_score), ("qvec-cca", qvec_cca_score)):
        scores = (score(matrix, features) if len(matrix) > 2 else np.nan for matrix in (vectors, shuffled))
        found.append((edition, name, *scores, percent(known), len(known)))
    return found


def _read_oracle(file: File) -> pd.DataFrame:
    """Words × features."""
    words = {}
    for number, line in enumerate(file.lines("utf-8"), 1):
        if line.strip():
            word, _, weights = line.partition("\t")
            try:
                words[word] = {name: float(weight) for name, weight in json.loads(weights).items()}
            except (ValueError, TypeError, AttributeError):
                raise CocoError(f"Line {number} of {file} is not a word, a tab and JSON weights.") from None
    if not any(words.values()):
        raise CocoError(f"{file} has no words with features.")
    return pd.DataFrame(list(words.values()), list(words)).fillna(0)

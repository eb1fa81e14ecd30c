"""Word translation, against a dictionary."""

from functools import partial

import pandas as pd

from coco.corpus.corpus import Corpus
from coco.corpus.languages import language_of
from coco.evaluate.dictionaries import default_dictionary
from coco.evaluate.scoring import as_tokens, percent, source_edition, target_editions
from coco.plumbing.cluster import spread_map
from coco.plumbing.errors import CocoError, require_at_least
from coco.space.trained import Editions
from coco.space.translator import Translator


def translation(
    model: Translator,
    dictionary: pd.DataFrame | None = None,
    source: str | None = None,
    editions: Editions = None,
    k: int = 1,
) -> pd.DataFrame:
    """Unrestricted precision at `k`: any word of the edition may be the answer, and unknown queries fail.

    `dictionary` comes from `read_dictionary`, and is by default the test half of the bundled one. Columns:
    edition, score, coverage (queries that the model has), items. Editions that it lacks have no row.
    """
    require_at_least(1, k=k)
    corpus = model.corpus
    dictionary = default_dictionary() if dictionary is None else dictionary
    if dictionary.empty:
        raise CocoError("The dictionary has no pairs of words.")
    source = _dictionary_source(corpus, dictionary, source)
    pairs = dictionary[dictionary.source.isin(_names_for(source, dictionary.source, corpus))]
    names = {
        name: _names_for(name, pairs.target, corpus) for name in target_editions(corpus, source, editions)
    }
    tasks = [(name, pairs[pairs.target.isin(found)]) for name, found in names.items() if found]
    if not tasks:
        raise CocoError(
            f"The dictionary leads from {', '.join(dictionary.source.unique())} to "
            f"{', '.join(dictionary.target.unique())}, and not from {source} to any of the other editions."
        )
    rows = spread_map(partial(_translate, model, source, k), tasks, "Translation")
    return pd.DataFrame(rows, columns=["edition", "score", "coverage", "items"])


def _dictionary_source(corpus: Corpus, dictionary: pd.DataFrame, source: str | None) -> str:
    """`source`; by default an edition that the dictionary starts from, the usual one if possible."""
    choices = [source_edition(corpus, source), *([] if source else corpus.editions)]
    return next((name for name in choices if _names_for(name, dictionary.source, corpus)), choices[0])


def _names_for(edition: str, names: pd.Series, corpus: Corpus) -> list[str]:
    """Those of `names` that are this edition, or its language without being another of the editions."""
    editions = set(map(str.lower, corpus.editions))
    return [
        name
        for name in names.unique()
        if name.lower() == edition.lower()
        or (name.lower() not in editions and language_of(name) == language_of(edition))
    ]


def _translate(
    model: Translator, source: str, k: int, task: tuple[str, pd.DataFrame]
) -> tuple[str, float, float, int]:
    edition, pairs = task
    gold: dict[str, set[str]] = {}
    answers = as_tokens(model.corpus, edition, pairs.translation)
    for word, answer in zip(as_tokens(model.corpus, source, pairs.word), answers, strict=True):
        gold.setdefault(word, set()).add(answer.casefold())
    found = model.nearest(list(gold), source, edition, k)
    right = [any(word.casefold() in gold[query] for word in found[row]) for row, query in enumerate(gold)]
    return edition, percent(right), percent([bool(words) for words in found]), len(gold)

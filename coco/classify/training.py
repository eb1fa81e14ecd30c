"""`train_classifier`: what every classifier has in common."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from coco.classify import baselines
from coco.classify.combined import combined
from coco.classify.examples import Examples, make_examples
from coco.classify.features import count_words
from coco.classify.joint import joint
from coco.classify.model import Classifier
from coco.classify.recognition import Recogniser
from coco.classify.scores import ratio, tally
from coco.classify.task import Fit, Task
from coco.classify.tuning import decide, probabilities
from coco.corpus.corpus import Corpus
from coco.plumbing.errors import CocoError, require_at_least
from coco.space.space import Space
from coco.space.vectors import positions

METHODS: dict[str, Callable[..., Fit]] = {
    "combined": combined,
    "joint": joint,
    "space": baselines.on_space,
    "translate": baselines.translate,
    "bayes": baselines.bayes,
}
_TUNING_FIFTH, _SCORING_FIFTH = 4, 3


def train_classifier(
    corpus: Corpus | Space,
    texts: Iterable[str],
    labels: Any,
    source: str | None = None,
    *,
    method: str | None = None,
    targets: str | Iterable[str] | None = None,
    validation: tuple[Iterable[str], Any] | None = None,
    threshold: float | None = None,
    seed: int = 0,
    **settings: Any,
) -> Classifier:
    """Learn `labels` from `texts` in the edition `source` (recognised by default), for `targets` (or all).

    The method is "combined" by default. It is "joint" if `settings`, such as `regularizer`, are given, and
    "space" on a space that is not a consensus one. Whatever is not set is tuned on `validation`, a pair of
    texts and labels, or else on a fifth of the texts. The final model learns from all of `texts`.

    >>> texts = ["The boat crossed the sea.", "The farmer sowed seed in his field."]
    >>> model = coco.train_classifier(space, texts, ["sea", "farm"])
    >>> model.predict(["Das Schiff fuhr über den See", "la semilla cayó en el campo"]).tolist()
    ['sea', 'farm']
    """
    space, corpus = (corpus, corpus.corpus) if isinstance(corpus, Space) else (None, corpus)
    if not isinstance(corpus, Corpus):
        raise CocoError("A classifier needs a corpus or a space first: see coco.read_corpus and coco.load.")
    if method is None:
        method = "joint" if settings else "space" if space and space.method != "consensus" else "combined"
    if method not in METHODS:
        raise CocoError(f"There is no classifier {method!r}. The classifiers are: {', '.join(METHODS)}.")
    known = list(inspect.signature(METHODS[method]).parameters)[1:]
    if unknown := sorted(settings.keys() - set(known)):
        raise CocoError(f"{method} has no setting {unknown[0]!r}. It has: {', '.join(known) or 'none'}.")
    require_at_least(0, seed=seed)
    examples = make_examples(texts, labels)
    if threshold is not None and (examples.form == "one" or not 0 < threshold < 1):
        raise CocoError("A threshold lies between 0 and 1, and is for texts with several labels each.")
    targets = corpus.editions if targets is None else [targets] if isinstance(targets, str) else targets
    corpus = corpus.select([_source(examples, corpus, source), *targets])
    if validation is None:
        trial, tuning = examples.hold_out(seed, _TUNING_FIFTH)
    elif len(validation) == 2:
        trial, tuning = examples, make_examples(*validation, examples)
    else:
        raise CocoError("validation is a pair: a list of texts and a list of their labels.")
    task = Task(corpus, space, examples, trial, tuning, seed)
    with threadpool_limits(1, "blas"):  # so that a seed repeats whatever the number of cores
        fit = METHODS[method](task, **settings)
        best = fit.tuner.best
        lift, threshold = best.lift * fit.tuner.rarity, threshold or best.threshold
        held_out = _held_out_score(task, fit, lift, threshold)
    return Classifier(
        classes_=examples.classes,
        source=task.source,
        form=examples.form,
        scorer=fit.scorer,
        bias=fit.bias + lift,
        independent=fit.tuner.independent,
        sharpness=best.sharpness,
        threshold=threshold,
        settings={"method": method, **fit.settings, **best.settings, "seed": seed},
        trials=fit.tuner.to_frame(),
        held_out=held_out,
    )


def _held_out_score(task: Task, fit: Fit, lift: np.ndarray, threshold: float | None) -> float | None:
    """Refit the chosen settings without a fifth of the texts, not the one that chose them, and score it."""
    rest, held = task.examples.hold_out(task.seed, _SCORING_FIFTH)
    if not held.texts:
        return None
    scores = (fit.refit(rest, held.texts) + lift) * fit.tuner.best.sharpness
    given = decide(probabilities(scores, fit.tuner.independent), threshold)
    return float(ratio(*tally(held.truth, given, several=held.form != "one")))


def _source(examples: Examples, corpus: Corpus, source: str | None) -> str:
    """The edition of the labelled texts. In the wrong one, nothing would carry over to the others."""
    recogniser = Recogniser.of(corpus)
    if source is not None:
        recogniser.check(examples.texts, corpus.edition(source))
    elif (source := recogniser.commonest(examples.texts)[0]) is None:
        raise CocoError("The labelled texts seem to be in none of the corpus's languages.")
    edition = corpus[source]
    if (positions(count_words(examples.texts[:1000], edition.tokenizer)[1], edition.vocabulary) < 0).all():
        raise CocoError(f"No known words: the labelled texts share no word with {corpus.edition(source)}.")
    return source

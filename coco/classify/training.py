"""`train_classifier`: what every classifier has in common."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any

from threadpoolctl import threadpool_limits

from coco.classify import baselines
from coco.classify.examples import Examples, make_examples
from coco.classify.features import count_words
from coco.classify.joint import joint
from coco.classify.model import Classifier
from coco.classify.task import Fit, Task
from coco.corpus.corpus import Corpus
from coco.plumbing.errors import CocoError, require_at_least
from coco.space.space import Space
from coco.space.vectors import positions

METHODS: dict[str, Callable[..., Fit]] = {
    "joint": joint,
    "space": baselines.on_space,
    "translate": baselines.translate,
    "bayes": baselines.bayes,
}
_RIVALS = 200  # editions searched for the language of misplaced texts


def train_classifier(
    corpus: Corpus | Space,
    texts: Iterable[str],
    labels: Any,
    source: str,
    *,
    method: str | None = None,
    targets: str | Iterable[str] | None = None,
    validation: tuple[Iterable[str], Any] | None = None,
    threshold: float | None = None,
    seed: int = 0,
    **settings: Any,
) -> Classifier:
    """Learn `labels` from `texts` in the edition `source`, for `targets` (by default, every edition).

    The method is "joint" for a corpus and "space" for a space; `settings`, such as `regularizer`, go to it.
    Whatever is not set is tuned on `validation`, a pair of texts and labels. Without it a fifth of the
    texts is held out for tuning, and the final model learns from them all.
    """
    space, corpus = (corpus, corpus.corpus) if isinstance(corpus, Space) else (None, corpus)
    if not isinstance(corpus, Corpus):
        raise CocoError("A classifier needs a corpus or a space first: see coco.read_corpus and coco.load.")
    method = method or ("joint" if space is None else "space")
    if method not in METHODS:
        raise CocoError(f"There is no classifier {method!r}. The classifiers are: {', '.join(METHODS)}.")
    known = list(inspect.signature(METHODS[method]).parameters)[1:]
    if unknown := sorted(settings.keys() - set(known)):
        raise CocoError(f"{method} has no setting {unknown[0]!r}. It has: {', '.join(known) or 'none'}.")
    require_at_least(0, seed=seed)
    targets = corpus.editions if targets is None else [targets] if isinstance(targets, str) else targets
    corpus = corpus.select([source, *targets])

    examples = make_examples(texts, labels)
    if threshold is not None and (examples.form == "one" or not 0 < threshold < 1):
        raise CocoError("A threshold lies between 0 and 1, and is for texts with several labels each.")
    _check_language(examples, corpus)
    if validation is None:
        tuning, held = examples.hold_out(seed)
    elif len(validation) == 2:
        tuning, held = examples, make_examples(*validation, examples)
    else:
        raise CocoError("validation is a pair: a list of texts and a list of their labels.")
    task = Task(corpus, space, examples, tuning, held, seed)
    with threadpool_limits(1, "blas"):  # so that a seed repeats whatever the number of cores
        scorer, bias, judge, fixed = METHODS[method](task, **settings)
    tuned, result = judge.best
    return Classifier(
        examples.classes,
        task.source,
        examples.form,
        scorer,
        bias + result["lift"] * judge.rarity,
        judge.independent,
        result["sharpness"],
        threshold or result["threshold"],
        {"method": method, **fixed, **tuned, "seed": seed},
        judge.to_frame(),
    )


def _check_language(examples: Examples, corpus: Corpus) -> None:
    """Refuse texts that are plainly not in the source's language: nothing would carry over to the others."""
    sample = examples.texts[:: max(1, len(examples.texts) // 200)]

    def coverage(name: str) -> float:
        counts, words = count_words([text[:2000] for text in sample], corpus[name].tokenizer)
        return float((counts @ (positions(words, corpus[name].vocabulary) >= 0)).sum() / max(counts.sum(), 1))

    source = corpus.editions[0]
    if (known := coverage(source)) >= 0.3:
        return
    rival = max(corpus.editions[:_RIVALS], key=coverage)
    if coverage(rival) > max(0.5, 2 * known):
        raise CocoError(
            f"The labelled texts look like {rival}, not {source}. Name that edition as the source."
        )
    if not known:
        raise CocoError(f"No known words: the labelled texts share no word with {source}.")

"""The default classifier: the joint model and a regression on a consensus space, which err differently."""

from dataclasses import replace

import numpy as np

from coco.classify.baselines import on_space
from coco.classify.examples import Examples
from coco.classify.joint import joint
from coco.classify.scorers import BagScorer, SpaceScorer, SumScorer
from coco.classify.task import Fit, Task
from coco.classify.tuning import Tuner
from coco.methods.common import say, trainable
from coco.methods.consensus.method import sentence_space


def combined(task: Task) -> Fit:
    """The mean of the two models' calibrated scores. A consensus space is trained unless one was given."""
    bags = joint(task, selective=True)
    corpus, space = task.corpus.select(bags.scorer.editions), task.space
    if space is None or space.method != "consensus":
        text = trainable(corpus)
        say(text.notes[len(corpus.notes) :])
        space = sentence_space(text, task.seed)
    vectors = on_space(replace(task, corpus=corpus, space=space))
    first, second = bags.tuner.best, vectors.tuner.best
    a, b = first.sharpness / 2, second.sharpness / 2

    def refit(examples: Examples, texts: list[str]) -> np.ndarray:
        return a * bags.refit(examples, texts) + b * vectors.refit(examples, texts)

    tuner = Tuner(task.examples, task.tuning, False, earlier=bags.tuner.trials + vectors.tuner.trials)
    tuner.record(first.settings | second.settings, a * first.scores + b * second.scores)
    assert isinstance(bags.scorer, BagScorer) and isinstance(vectors.scorer, SpaceScorer)
    scorer = SumScorer(bags.scorer.scaled(a), vectors.scorer.scaled(b))
    return Fit(scorer, a * bags.bias + b * vectors.bias, tuner, bags.settings | vectors.settings, refit)

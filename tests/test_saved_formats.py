"""Folders in `saved/` were written by the release that brought their format, and are never written again.

They come from `cipher_corpus(2, 80, 30)`. The classifier tells whether a text has meaning 0 or meaning 1.
"""

from pathlib import Path

import pytest

import coco
from planted import accuracy, cipher_texts, spell

SAVED = Path(__file__).parent / "saved"
TEXTS = cipher_texts(3, 80, 30)


@pytest.mark.parametrize("name", ["consensus-1", "coco-1"])
def test_a_saved_space_opens_whole(name):
    space = coco.load(SAVED / name)
    assert accuracy(space, meanings=range(20)) == 1
    assert space.corpus["deu"].text.to_pylist() == TEXTS["deu"]
    assert space.search(TEXTS["eng"][7], "eng", "deu", k=1).text[0] == TEXTS["deu"][7]


def test_saved_concepts_open():
    concepts = coco.load(SAVED / "coco-1").concepts
    best = concepts.search(spell(3, "eng"), "eng", max_ngram=1).concept[0]
    assert concepts.members(best).text.tolist() == [spell(3, "eng"), spell(3, "deu")]


def test_a_saved_consensus_space_takes_a_new_edition():
    larger = coco.add_edition(coco.load(SAVED / "consensus-1"), coco.Corpus.from_texts({"fra": TEXTS["fra"]}))
    assert accuracy(larger, target="fra", meanings=range(20)) == 1


def test_a_saved_classifier_opens():
    model = coco.load_classifier(SAVED / "classifier-1")
    assert model.predict([spell(0, "deu"), spell(1, "deu")], "deu").tolist() == ["zero", "one"]

import pytest

import coco
from planted import cipher_texts

TEXTS = cipher_texts(5, 400)
FAULTY = TEXTS | {
    "deu": TEXTS["eng"][:40] + TEXTS["deu"][40:],
    "fra": TEXTS["fra"][:200] + TEXTS["fra"][201:] + [""],
    "spa": ["caÃ±a " + TEXTS["spa"][0], *TEXTS["spa"][1:]],
    "swe": [""] * 400,
}
FAULTS = {("deu", "untranslated"), ("fra", "shifted"), ("spa", "garbled"), ("swe", "empty")}


def faults(space):
    return set(zip(space.left_out.edition, space.left_out.problem, strict=True))


@pytest.mark.parametrize("method", ["consensus", "sid"])
def test_what_is_left_out_or_amiss_stays_with_the_space(method, tmp_path):
    space = coco.train(coco.Corpus.from_texts(FAULTY), method, dimensions=8)
    space.save(tmp_path)
    assert faults(space) == FAULTS
    assert "40" in space.left_out.set_index("edition").detail["deu"]
    assert coco.load(tmp_path).left_out.equals(space.left_out)
    assert coco.load(tmp_path).corpus.notes == space.corpus.notes


def test_training_says_it(tmp_path, caplog):
    coco.train(coco.Corpus.from_texts(FAULTY), "sid", dimensions=8, output=tmp_path)
    assert {tuple(message.split(": ")[:2]) for message in caplog.messages} == FAULTS


def test_a_sound_corpus_gets_no_remark(caplog):
    assert coco.train(coco.Corpus.from_texts(TEXTS), "sid", dimensions=8).left_out.empty
    assert not caplog.messages


def test_adding_says_it(caplog):
    space = coco.train(coco.Corpus.from_texts(TEXTS).select(["eng", "deu", "spa"]), dimensions=8)
    larger = coco.add_edition(space, coco.Corpus.from_texts({"fra": [*FAULTY["fra"], "more", "and more"]}))
    assert ("fra", "shifted") in faults(larger)
    assert "left out (2)" in caplog.text

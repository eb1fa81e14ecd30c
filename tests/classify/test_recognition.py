import pytest
from planted_labels import labelled, words

import coco
import planted

TEXTS = planted.cipher_texts(4)
CORPUS = coco.Corpus.from_texts({name: TEXTS[name] for name in ("eng", "deu", "fra")})


@pytest.fixture(scope="module")
def model():
    return coco.train_classifier(CORPUS, *labelled("eng"), method="joint")


def test_each_text_is_read_in_its_own_edition(model):
    german, french, answers = labelled("deu", 9)[0], *labelled("fra", 3)
    table = model.classify([*german, *french, ""])
    assert model.source == "eng" and list(table.edition) == ["deu"] * 9 + ["fra"] * 3 + [""]
    assert list(table.label[9:12]) == answers
    assert (model.predict_proba(german) == model.predict_proba(german, "deu")).all()
    assert list(model.explain([french[0], german[0], french[1]], k=1).text) == [0, 1, 2]


def test_texts_that_are_plainly_not_in_the_named_edition_are_refused(model):
    with pytest.raises(coco.CocoError, match="look like deu, not fra"):
        model.predict(labelled("deu")[0], "fra")
    half_translated = labelled("deu", 6)[0] + labelled("eng", 9)[0]
    assert list(model.predict(half_translated, "deu")[:3]) == ["farm", "sea", "sky"]


def test_a_language_that_the_classifier_lacks_gets_no_label_from_a_stray_word(model):
    spanish = [f"{text} {words('sea', 'fra')[0]}" for text in labelled("spa", 5)[0]]
    table = model.classify(spanish)
    assert set(table.label) == {""} and set(table.note) == {"Not in a language of this classifier"}
    with pytest.raises(coco.CocoError, match="none of the corpus's languages"):
        coco.train_classifier(CORPUS, *labelled("spa"))


def test_a_word_that_two_languages_share_follows_the_other_texts():
    corpus = coco.Corpus.from_texts(
        {"eng": ["die die die now", "the cat"], "deu": ["der hund", "die katze der"]}
    )
    assert coco.recognise(corpus, ["die"]) == ["eng"]
    assert set(coco.recognise(corpus, ["die", "der hund", "die katze", "der", "hund"])) == {"deu"}
    assert coco.recognise(corpus, []) == []


def test_one_edition_stands_for_a_language_and_the_source_for_its_own():
    texts = {"eng-a": ["x y"], "eng-b": ["x z"], "fra-a": ["p q"], "fra-b": ["p r s"]}
    found = coco.recognise(coco.Corpus.from_texts(texts), ["x z", "z x", "p q", "p r s"])
    assert found == ["eng-a", "eng-a", "fra-b", "fra-b"]

import coco
import planted
from coco import evaluate


def test_the_scores_are_those_of_the_command_with_two_english_editions(visit, home):
    texts = planted.cipher_texts(2, 150)
    texts = {"eng-kjv": texts["eng"], "eng-web": texts["eng"][1:] + texts["eng"][:1], "deu": texts["deu"]}
    for seed, name in enumerate(["one", "two"]):
        coco.train(coco.Corpus.from_texts(texts), "sid", seed).save(home / "spaces" / name)
    app = visit("compare", on="scores", space="one", **{"with": "two"}).finish()
    expected = evaluate.report(coco.load(home / "spaces" / "one"), tasks="roundtrip").score[0]
    assert f"Round trip · S1 {expected:.1f}" in app.words


def test_a_word_that_only_the_other_text_has_is_compared(visit, home):
    coco.train(coco.Corpus.from_texts({"eng": ["a b", "a c"], "deu": ["x y", "x z"]})).save(
        home / "spaces" / "tiny"
    )
    words = visit("compare", space="tiny", word=planted.spell(9, "eng"), **{"with": "planted"}).words
    assert "The text of tiny does not have" in words and planted.spell(9, "deu") in words

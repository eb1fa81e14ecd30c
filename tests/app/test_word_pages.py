import numpy as np
import pytest

import coco
import planted
from planted import spell

WORD = spell(9, "eng")


def test_a_link_opens_the_same_view(visit):
    app = visit(
        "translate", space="planted-coco", word=spell(9, "fra"), to="spa", **{"from": "fra", "in": "deu|spa"}
    )
    assert app.selectbox(key="view-space").value == "planted-coco"
    assert app.multiselect(key="view-in").value == ["deu", "spa"]
    assert f'<mark class="hit">{spell(9, "spa")}</mark>' in app.markup
    assert WORD not in app.words


def test_a_word_typed_before_the_address_has_caught_up_is_not_lost(visit):
    app = visit("translate", word=WORD)
    app.query_params.pop("from")  # as the browser had it before the last answer arrived
    app.text_input(key="view-word").input(spell(4, "eng")).run()
    assert app.text_input(key="view-word").value == spell(4, "eng")
    assert spell(4, "deu") in app.words


def test_a_misspelling_gets_a_suggestion_and_no_answer(visit):
    words = visit("translate", word=WORD + "x").words
    assert f"Did you mean {WORD}" in words
    assert spell(9, "deu") not in words


def test_round_trip_settings_and_scores(visit):
    assert "of 1 trip came home" in visit("roundtrip", word=WORD, k_i="2", k_t="8", **{"in": "deu"}).words
    app = visit("roundtrip", send="list").finish()
    assert "100.0 S16" in app.words
    assert app.traces[0]["type"] == "heatmap"


def test_a_word_that_only_the_teacher_knows_gets_its_nearest_meanings(visit, home):
    vectors = np.random.default_rng(0).normal(size=(150, 32))
    teacher = {spell(meaning, "eng"): vectors[meaning] for meaning in range(150)} | {"zebra": vectors[9]}
    space = coco.train(
        planted.cipher_corpus(), dimensions=64, teacher=teacher, output=home / "spaces" / "taught"
    )
    with pytest.raises(coco.CocoError, match=f"nearest meanings there are: {WORD}"):
        space.translate("zebra", "eng")
    words = visit("translate", space="taught", word="zebra").words
    assert f"Nearest meanings {WORD}" in words
    assert spell(9, "deu") not in words
    assert "Related words" in visit("translate", space="taught", word=WORD).words


def test_the_cards_of_a_large_space_are_grouped_by_family(visit, home):
    texts = planted.cipher_texts(3, 60, 20)
    many = {f"{language}-{n}": texts["deu"] for language in ("deu", "fin", "swh") for n in range(9)}
    many = {
        name: [line.replace("a", chr(0x430 + n)) for line in lines]
        for n, (name, lines) in enumerate(many.items())
    }
    coco.train(
        coco.Corpus.from_texts({"eng": texts["eng"], **many}), dimensions=16, output=home / "spaces" / "wide"
    )
    words = visit("translate", space="wide", word=WORD).words
    assert words.index("Uralic · 9") < words.index("Finnish 0")
    assert "Indo-European · 9" in words

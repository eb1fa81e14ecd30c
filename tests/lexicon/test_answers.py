"""Queries and answers on a corpus with planted inflections, phrases and articles."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coco
import planted
from coco.explore.concordance import evidence, form_counts
from coco.explore.meanings import mergers, splits
from coco.explore.trips import explain_roundtrip
from coco.lexicon.occurrences import SAMPLE, find
from planted import spell

NAME, PIECES, COMPOUND, UNSEEN = 5, 7, 9, 11
IDIOM = 100, 101  # these stand together in half of their sentences


def eng(meaning):
    return spell(meaning, "eng")


def word(meaning, edition, plural):
    """eng and fra have articles, deu capitals, fin none of either, and vie writes one word as two."""
    stem = spell(meaning, edition)
    if edition == "vie":
        return "gie ru sa" if meaning == NAME else "duc tin" if meaning == PIECES else stem
    if edition == "eng" and meaning == COMPOUND:
        stem = f"tax {stem}"
    form = stem + {"eng": "s", "deu": "n", "fra": "x", "fin": "t"}[edition] * bool(
        plural and meaning != UNSEEN
    )
    return form.title() if edition == "deu" else form


@pytest.fixture(scope="module")
def texts():
    rng, weights = np.random.default_rng(0), 1 / np.arange(8, 128)
    texts = {edition: [] for edition in ("eng", "deu", "fra", "fin", "vie")}
    for row in range(900):
        meanings = rng.choice(120, rng.integers(4, 9), replace=False, p=weights / weights.sum())
        plurals, definite = rng.random((2, len(meanings))) < [[0.3], [0.3]]
        for edition, lines in texts.items():
            articles = {"eng": np.where(definite, "the ", ""), "fra": ["la "] * len(meanings)}
            words = [word(m, edition, plural) for m, plural in zip(meanings, plurals, strict=True)]
            words = list(map(str.__add__, articles.get(edition, [""] * len(words)), words))
            if row % 25 == 0:
                idiom = [word(meaning, edition, row % 100 == 0) for meaning in IDIOM]
                words.insert(2, " ".join(idiom[:: -1 if edition == "fra" else 1]))
            lines.append(" ".join(words) + ".")
    return texts


@pytest.fixture(scope="module")
def space(texts):
    return coco.train(coco.Corpus.from_texts(texts))


def best(space, query, target, source="eng"):
    return space.translate(query, source, target).iloc[0]


def test_any_form_is_answered_by_the_headword_as_written(space):
    for query in (eng(3), eng(3) + "s"):
        answer = best(space, query, "deu")
        assert answer.word == spell(3, "deu").title()
        assert answer.forms == [spell(3, "deu"), spell(3, "deu") + "n"]
        assert not answer.weak
    assert best(space, eng(3), "deu").confidence > 0.7


def test_quotation_marks_ask_for_one_form(space, texts):
    answer = best(space, f"“{eng(3)}s”", "fin")
    assert answer.shared == sum(eng(3) + "s" in line for line in texts["eng"])
    assert answer.forms[0] == spell(3, "fin") + "t"


def test_a_word_that_takes_several_is_answered_whole(space):
    assert [best(space, eng(meaning), "vie").word for meaning in (NAME, PIECES)] == ["gie ru sa", "duc tin"]
    assert best(space, spell(COMPOUND, "fin"), "eng", "fin").word == f"tax {eng(COMPOUND)}"


def test_hyphens_in_a_query_follow_the_edition(space):
    assert best(space, "Gie-ru-sa", "fin", "vie").word == spell(NAME, "fin")
    joined = coco.train(coco.Corpus.from_texts({"eng": ["Salem", "the"], "vie": ["Sa-lem", "ấy"]}))
    assert joined.query("sa lem", "vie").basis == " ".join(joined.corpus.tokens("vie", "1"))


def test_a_capital_that_only_opens_sentences_is_dropped():
    lines = [f"Behold, {spell(row % 9, 'eng')} Paul." for row in range(30)]
    space = coco.train(coco.Corpus.from_texts({"eng": lines, "deu": lines[::-1]}))
    assert [form_counts(space, word, "eng").written[0] for word in ("BEHOLD", "paul")] == ["behold", "Paul"]


def test_a_word_that_is_also_a_title_is_written_in_lower_case():
    lines = [f"the {'King' if row < 16 else 'king'} {spell(row % 9, 'eng')}" for row in range(30)]
    space = coco.train(coco.Corpus.from_texts({"eng": lines, "deu": lines[::-1]}))
    assert form_counts(space, "king", "eng").written[0] == "king"


def test_a_compound_is_not_the_translation_of_its_part():
    texts = planted.cipher_texts()
    for edition, lines in texts.items():
        compound = f"high {eng(9)}" if edition == "eng" else spell(500, edition)
        lines[:200] = [f"{compound} {line}" for line in lines[:200]]
    space = coco.train(coco.Corpus.from_texts(texts))
    assert best(space, eng(9), "deu").word == spell(9, "deu")
    assert best(space, f"high {eng(9)}", "deu").word == spell(500, "deu")


def test_an_article_is_no_part_of_the_answer(space):
    assert [best(space, eng(m), "fra").word for m in range(12, 30)] == [
        spell(m, "fra") for m in range(12, 30)
    ]


def test_a_phrase_is_found_in_every_inflection(space):
    answer, (first, second) = best(space, " ".join(map(eng, IDIOM)), "fra"), (spell(m, "fra") for m in IDIOM)
    assert answer.word == f"{second} {first}"
    assert answer.forms[:2] == [f"{second} {first}", f"{second}x {first}x"]
    assert answer.shared >= 36


def test_a_phrase_that_never_occurs_is_not_answered_by_a_part(space):
    with pytest.raises(coco.CocoError, match="never as the phrase"):
        space.translate(f"{eng(3)} {eng(3)}", "eng")


def test_a_long_query_is_used_whole_or_refused(space):
    long = [eng(20)] * 20 + [eng(21)] * 60
    assert space.query(" ".join(long), "eng").vector @ space.query(eng(21), "eng").vector > 0.8
    with pytest.raises(coco.CocoError, match="100 words"):
        space.translate(" ".join(long * 2), "eng")


def test_no_counterpart_is_said(space):
    assert best(space, "the", "fin")[["word", "note"]].tolist() == ["", "no counterpart"]
    assert len(evidence(space, "the", "eng", "", "fin").both) == best(space, "the", "fin").shared
    assert "fin" not in set(splits(space, "the", "eng").edition)


@given(st.integers(0, 40), st.integers(0, 3), st.integers(5, 8))
def test_wildcards_find_what_a_scan_finds(space, meaning, start, stop):
    part, piece = space.corpus["fin"], spell(meaning, "fin")[start:stop]
    expected = [place for place, form in enumerate(part.tokens) if piece in part.words[form]]
    assert find(space.links, f"*{piece.upper()}*", "fin").start.tolist() == expected


def test_wildcards_in_a_phrase(space):
    query = " ".join(eng(meaning)[:6] + "*" for meaning in IDIOM)
    assert best(space, query, "vie").word == " ".join(spell(meaning, "vie") for meaning in IDIOM)
    assert form_counts(space, query, "eng")["count"].sum() >= 36


def test_an_unseen_inflection_is_answered_as_its_word(space):
    assert space.query(eng(UNSEEN) + "s", "eng").basis == eng(UNSEEN)
    assert best(space, eng(UNSEEN) + "s", "vie")[["word", "guessed"]].tolist() == [spell(UNSEEN, "vie"), True]


@pytest.mark.parametrize(
    "query", ["c" + eng(3), eng(3)[:3] + "n" + eng(3)[3:], eng(3) + "t", f'"{eng(UNSEEN)}s"']
)
def test_another_word_is_only_suggested(space, query):
    with pytest.raises(coco.CocoError, match=f"Did you mean: ({eng(3)}|{eng(UNSEEN)})"):
        space.translate(query, "eng")


@pytest.mark.parametrize("query", ["*", "**", '""', "*%*", "*_*", "*\\*", "* *"])
def test_patterns_without_letters_match_nothing(space, query):
    with pytest.raises(coco.CocoError, match="No known words"):
        space.translate(query, "eng")


@pytest.mark.parametrize("meaning", [0, NAME, PIECES, 40])
def test_every_answer_counts_the_same_links(space, meaning):
    answer, links = best(space, eng(meaning), "vie"), space.align("eng", "vie")
    supporting = evidence(space, eng(meaning), "eng", answer.word, "vie").both
    glossary = space.lexicon("eng", "vie").set_index("source").loc[eng(meaning)]
    assert answer.shared == len(supporting) == splits(space, eng(meaning), "eng", "vie").sentences[0]
    assert (glossary.target, glossary.shared) == (answer.word, answer.shared)
    assert glossary.confidence == pytest.approx(answer.confidence)
    linked = set(zip(links.id, links.source, links.target, strict=True))
    for row in supporting.itertuples():
        for (here, _), there in zip(row.source_spans, row.target_spans, strict=True):
            assert any((row.id, here, place) in linked for place in range(*there))


def test_the_glossary_lists_phrases_in_the_place_of_their_pieces(space):
    glossary = space.lexicon("vie", "fin").set_index("source")
    assert glossary.target["gie ru sa"] == spell(NAME, "fin")
    assert {"gie", "ru", "sa", "duc", "tin"}.isdisjoint(glossary.index)


def test_forms_of_one_word_are_no_split_and_no_merger(space):
    assert not splits(space, eng(3), "eng").split.any()
    assert mergers(space, eng(3) + "s", "eng").empty
    trips = [space.roundtrip(form, "eng", "vie") for form in (eng(3), eng(3) + "s")]
    reasons = [
        explain_roundtrip(space, eng(3) + s, "eng", trip).reason[0]
        for s, trip in zip(("", "s"), trips, strict=True)
    ]
    assert sorted(reasons) == ["form", "home"]


def test_a_partial_draft_pairs_only_words_that_meet(texts):
    draft = texts["fin"][:40] + [""] * 860
    space = coco.train(coco.Corpus.from_texts({"eng": texts["eng"], "deu": texts["deu"], "fin": draft}))
    absent = next(m for m in range(119, 0, -1) if eng(m) not in " ".join(texts["eng"][:40]))
    glossary = space.lexicon("eng", "fin", k=3)
    assert (glossary.shared > 0).all()
    assert eng(absent) not in set(glossary.source)
    assert best(space, eng(absent), "fin")[["word", "note"]].tolist() == ["", "lacks its sentences"]


def test_editions_that_never_meet_are_answered_through_the_space(texts):
    halves = {"deu": texts["deu"][:450] + [""] * 450, "fin": [""] * 450 + texts["fin"][450:]}
    space = coco.train(coco.Corpus.from_texts({"eng": texts["eng"], **halves}))
    answer = best(space, spell(3, "deu"), "fin", "deu")
    assert answer[["word", "weak", "note"]].tolist() == [spell(3, "fin"), True, "nearest, not linked"]


def test_repeating_a_sentence_proves_nothing():
    texts = {"eng": ["the boat is red"] * 500, "deu": ["rot ist das Boot"] * 500}
    assert coco.train(coco.Corpus.from_texts(texts)).translate("boat", "eng").weak.all()


def test_a_very_common_word_is_judged_on_a_sample(space):
    assert len(find(space.links, "la", "fra").row) > SAMPLE
    found = evidence(space, "la", "fra", "la", "fra")
    assert sum(map(len, found.both.source_spans)) < 1.1 * SAMPLE
    assert found.both.id.astype(int).max() > 890
    assert best(space, "la", "fra", "fra").shared == pytest.approx(900, rel=0.05)

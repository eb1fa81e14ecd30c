import pytest

import coco
from planted import spell

WORD = spell(9, "eng")


def test_concepts_are_found_on_demand_and_kept(visit):
    app = visit("concepts", word=WORD)
    assert "Finding" in app.words
    assert spell(9, "fra") in app.finish().words
    assert "Finding" not in visit("concepts", word=WORD).words


def test_a_concept_shows_its_whole_family_and_chance_finds_are_folded(visit, spaces):
    concepts = coco.load(spaces / "planted-coco").concepts
    found = concepts.search(WORD, "eng", limit=60)
    app = visit("concepts", space="planted-coco", word=WORD)
    assert f"Found {found.total[0]:,} times, in {found.sentences[0]} sentences" in app.words
    assert app.markup.count('data-go="{&quot;concept') == (found.total > 2).sum() < len(found)
    app = visit("concepts", space="planted-coco", word=WORD, rare="yes")
    assert app.markup.count('data-go="{&quot;concept') == len(found)


def test_filters_end_with_their_word(visit):
    app = visit("concepts", space="planted-coco", word=WORD, min_editions="4")
    assert app.number_input(key="view-min_editions").value == 4
    app.text_input(key="view-word").set_value(spell(10, "eng")).run()
    assert app.number_input(key="view-min_editions").value == 2


@pytest.mark.parametrize(
    ("step", "shown"),
    [("sample", "in every language"), ("concepts", "könige"), ("lines", "C:0"), ("vectors", "Play")],
)
def test_every_step_shows_even_for_one_sentence(visit, step, shown):
    app = visit("how", step=step)
    assert shown in app.words
    assert "same number of lines" in app.text_area(key="view-text1").set_value("One line").run().words
    app.text_area(key="view-text2").set_value("Zwei Könige")
    app.text_area(key="view-text3").set_value("Una línea").run()
    assert "One sentence teaches nothing" in app.words and shown in app.words
    assert "teaches nothing" not in app.press("Reset the sentences").words


def test_every_sentence_has_its_lines_and_a_new_text_is_not_called_spanish(visit):
    texts = {
        f"text{box}": "\n".join(f"{word}{n} {word}" for n in range(9)) for box, word in enumerate("ab", 1)
    }
    texts["text3"] = "\n".join(f"水{character}" for character in "一二三四五六七八九")
    assert "9 a8" in visit("how", step="lines", **texts).words
    app = visit("how", **texts)
    assert "Language 3" in app.words and "Spanish" not in app.words
    assert "Chinese" in app.text_input(key="view-name3").set_value("Chinese").run().words

import pytest

import coco
from planted import spell

WORD = spell(9, "eng")


@pytest.mark.parametrize(
    "view",
    [{}, {"space": "planted-coco"}, {"dimensions": "3"}, {"size": "1", "picked": "zz"}],
)
def test_the_map_marks_the_word_with_its_translations(visit, view):
    (mark,) = visit("map", word=WORD, projection="pca", **view)._components("mark")
    assert (mark["word"], mark["itself"]) == (WORD, "size" not in view)
    assert ["French", spell(9, "fra")] in mark["translations"]


def test_the_map_shows_pca_while_umap_is_computed(visit):
    app = visit("map", word=WORD)
    assert "PCA is shown meanwhile" in app.words
    assert app._components("provisional") == [True]


def test_the_address_holds_a_selection_until_the_layout_changes(visit):
    app = visit("map", word=WORD, picked="b", projection="pca")
    assert "3 meanings selected" in app.words
    assert "selected" not in app.number_input(key="view-size").set_value(100).run().words


def test_search(visit, spaces):
    corpus = coco.load(spaces / "planted").corpus
    app = visit("search")
    assert "<mark" in app.markup
    app.text_input(key="view-text").set_value(corpus.text("eng", "7")).run()
    assert corpus.text("deu", "7") in app.words
    assert "No known words" in app.text_input(key="view-text").set_value("zzqx").run().words

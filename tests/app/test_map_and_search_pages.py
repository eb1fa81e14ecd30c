import pytest

import coco
from planted import spell

WORD = spell(9, "eng")


@pytest.mark.parametrize("view", [{"view": "near"}, {"view": "close"}, {"dimensions": "3"}])
def test_map_views(visit, view):
    assert spell(9, "fra") in visit("map", word=WORD, space="planted-coco", projection="pca", **view).points


def test_the_map_shows_pca_while_umap_is_computed(visit):
    app = visit("map", word=WORD)
    assert "PCA is shown meanwhile" in app.words
    assert WORD in app.points


def test_search(visit, spaces):
    corpus = coco.load(spaces / "planted").corpus
    app = visit("search")
    assert "<mark" in app.markup
    app.text_input(key="view-text").set_value(corpus.text("eng", "7")).run()
    assert corpus.text("deu", "7") in app.words
    assert "No known words" in app.text_input(key="view-text").set_value("zzqx").run().words

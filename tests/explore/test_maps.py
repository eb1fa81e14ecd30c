import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted_fields import field_texts
from sklearn.decomposition import PCA

import coco
from backend import lesson
from coco.explore import figures, maps
from coco.explore.matches import matching_words
from coco.space.linear import pca
from planted import spell


def test_pca_is_scikit_learns():
    rows = np.random.default_rng(0).normal(size=(50, 7)) * np.arange(1, 8)
    np.testing.assert_allclose(pca(rows, 3), PCA(3).fit_transform(rows), atol=1e-8)


@pytest.fixture(scope="module")
def fields():
    return coco.train(coco.Corpus.from_texts(field_texts()), dimensions=64)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_each_field_has_regions_of_its_own_named_in_every_edition(fields, dimensions):
    layout = maps.word_map(fields, method="pca", dimensions=dimensions)
    for edition, rows in layout.groupby("edition"):
        field = {spell(n, edition): n // 12 for n in range(72)}
        assert sorted(rows.word) == sorted(field)
        for name, words in rows.groupby("region").word:
            assert len({field[word] for word in [*words, *name.split(" · ")]}) == 1
    figure = figures.word_map_figure(layout, "de")
    labels = (figure.layout.scene if dimensions == 3 else figure.layout).annotations
    assert set() < {label.text for label in labels} <= set(layout.region[layout.edition == "deu"])


def test_a_meaning_has_its_word_in_every_edition(space):
    layout = maps.word_map(space, size=50, method="pca")
    near = maps.nearest_on_map(space, layout, spell(9, "fra"), "fra", 4)
    assert near.itself.tolist() == [True, False, False, False]
    words = layout[layout.meaning == near.meaning.iloc[0]]
    assert words.word.tolist() == [spell(9, edition) for edition in space.editions]
    assert len(words[["x", "y"]].drop_duplicates()) == 1


def test_a_word_that_is_not_drawn_is_placed_by_its_field(fields):
    layout = maps.word_map(fields, size=60, method="pca")
    for n in (n for n in range(72) if spell(n, "eng") not in set(layout.word)):
        near = maps.nearest_on_map(fields, layout, spell(n, "deu"), "deu", 1)
        assert not near.itself.any()
        assert near.word.iloc[0] in {spell(n // 12 * 12 + other, "eng") for other in range(12)}


@pytest.mark.parametrize(("size", "dimensions"), list(itertools.product([1, 2, 3], [2, 3])))
def test_a_map_of_a_few_words_is_a_simple_layout(space, size, dimensions):
    layout = maps.word_map(space, ["eng"], size, dimensions=dimensions)
    assert len(layout) == size
    assert np.isfinite(layout[list("xyz"[:dimensions])]).all(axis=None)
    assert len(figures.word_map_figure(layout, "eng").data[0].x) == size


def test_a_search_marks_the_words_that_answer_to_the_query(space):
    tokens = space.corpus.tokens("eng", "7")
    rarest = max(tokens, key=space.words("eng").index)
    spans = matching_words(space, rarest, "eng", "7", ["deu"])
    assert rarest in {tokens[start] for start, _ in spans["eng"]}
    marked = {space.corpus.tokens("deu", "7")[start] for start, _ in spans["deu"]}
    assert space.translate(rarest, "eng", "deu").word[0] in marked
    assert len(marked) < len(set(tokens)) / 2


@given(st.integers(0, 1000))
def test_labels_keep_apart(seed):
    points = np.random.default_rng(seed).random((80, 2))
    kept = points[figures.readable(points, ["eightish"] * 80)] * [720, 540]
    assert len(kept) > 5
    assert all(abs(a[0] - b[0]) > 64 or abs(a[1] - b[1]) > 20 for a, b in itertools.combinations(kept, 2))


def test_the_lessons_translations_draw_together():
    corpus = lesson.small_corpus(lesson.SENTENCES)
    groups = lesson.occurrences(corpus, ["1", "2", "3"]).set_index("ids")
    assert groups.loc[[("1", "3")]].values.tolist() == [[["drink"], ["trinken"], ["beben"]]]
    steps = lesson.drawing_together(corpus, coco.induce_concepts(corpus, samples=200, min_editions=3))
    places = steps.pivot(index="epochs", columns="word", values=["x", "y"]).swaplevel(axis=1)

    def gap(first, second):
        return np.linalg.norm(places[first] - places[second], axis=1)

    assert gap("water", "agua")[-1] < 0.3 * min(gap("water", "agua")[0], gap("water", "pescado")[-1])

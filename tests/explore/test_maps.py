import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA

import coco
import planted
from backend import lesson
from coco.explore import figures, maps
from planted import spell


def test_pca_is_scikit_learns():
    rows = np.random.default_rng(0).normal(size=(50, 7)) * np.arange(1, 8)
    np.testing.assert_allclose(maps.pca(rows, 3), PCA(3).fit_transform(rows), atol=1e-8)


def test_a_words_translations_are_nearest_on_the_map(space):
    layout = maps.word_map(space, size=200, method="pca")
    assert layout.edition.value_counts().tolist() == [50] * 4
    near = maps.nearest_on_map(space, layout, spell(9, "eng"), "eng", 4)
    assert set(near.word) == {spell(9, edition) for edition in space.editions}
    figure = figures.word_map_figure(layout, "eng", near, zoom=3)
    assert sorted(index for trace in figure.data[:4] for index in trace.customdata) == list(range(200))
    assert figure.layout.annotations[0].text == spell(9, "eng")


@pytest.mark.parametrize(("size", "dimensions"), list(itertools.product([1, 2, 3], [2, 3])))
def test_a_map_of_a_few_words_is_a_simple_layout(space, size, dimensions):
    layout = maps.word_map(space, ["eng"], size, dimensions=dimensions)
    assert len(layout) == size
    assert np.isfinite(layout[list("xyz"[:dimensions])]).all(axis=None)
    assert len(figures.word_map_figure(layout, "eng").data[0].x) == size


def test_no_two_words_of_a_neighbourhood_share_a_place(space):
    words = maps.neighbourhood(space, spell(9, "eng"), "eng")
    assert words.word[0] == spell(9, "eng")
    assert spell(9, "deu") in set(words.word)
    assert not words.duplicated(["x", "y"]).any()


@given(st.integers(0, 1000))
def test_labels_keep_apart(seed):
    points = np.random.default_rng(seed).random((80, 2))
    kept = points[figures.readable(points, ["eightish"] * 80)] * [720, 540]
    assert len(kept) > 5
    assert all(abs(a[0] - b[0]) > 64 or abs(a[1] - b[1]) > 20 for a, b in itertools.combinations(kept, 2))


def test_editions_that_merge_the_same_meanings_lie_together():
    texts = planted.cipher_texts(6, 400)
    kin = {"eng": "deu", "fra": "spa", "ita": "nld"}
    for shift, pair in enumerate(kin.items(), 1):
        for edition, meaning in itertools.product(pair, range(0, 60, 4)):
            merged, kept = spell(meaning + shift, edition), spell(meaning, edition)
            texts[edition] = [line.replace(merged, kept) for line in texts[edition]]
    layout = maps.language_map(coco.train(coco.Corpus.from_texts(texts)))
    nearest = dict(zip(layout.edition, layout.nearest.str[0], strict=True))
    assert nearest == kin | {second: first for first, second in kin.items()}


def test_the_lessons_translations_draw_together():
    corpus = lesson.small_corpus(lesson.SENTENCES)
    groups = lesson.occurrences(corpus, ["1", "2", "3"]).set_index("ids")
    assert groups.loc[[("1", "3")]].values.tolist() == [[["drink"], ["trinken"], ["beben"]]]
    steps = lesson.drawing_together(corpus, coco.induce_concepts(corpus, samples=200, min_editions=3))
    places = steps.pivot(index="epochs", columns="word", values=["x", "y"]).swaplevel(axis=1)

    def gap(first, second):
        return np.linalg.norm(places[first] - places[second], axis=1)

    assert gap("water", "agua")[-1] < 0.3 * min(gap("water", "agua")[0], gap("water", "pescado")[-1])

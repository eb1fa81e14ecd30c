"""Meaning vectors and teachers, on a text whose sentences each keep to one field of words."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted_fields import field_texts
from scipy.sparse import random_array

import coco
from coco.space.linear import strongest
from coco.space.meaning import nearest_meanings
from coco.space.mixtures import Mixtures
from coco.space.vectors import Duals, encode, unit
from planted import spell

TEXTS = field_texts()
CORPUS = coco.Corpus.from_texts(TEXTS)
# The teacher groups the words in another way than the text does: by their number modulo 12, not by twelves.
_rng = np.random.default_rng(0)
KINDS = _rng.normal(size=(12, 32))
TEACHER = {spell(n, "eng"): KINDS[n % 12] + 0.2 * _rng.normal(size=32) for n in range(72)} | {
    "zebra": KINDS[5]
}


@pytest.fixture(scope="module")
def plain():
    return coco.train(CORPUS.select(["eng", "deu", "fra"]), dimensions=64)


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    corpus = CORPUS.select(["eng", "deu", "fra"])
    return coco.train(
        corpus, dimensions=64, teacher=TEACHER, output=tmp_path_factory.mktemp("taught") / "space"
    )


def share_alike(space, edition, group):
    numbers = {spell(n, edition): n for n in range(72)}
    near = {word: space.neighbours(word, edition, 4, edition).word for word in numbers}
    return np.mean([group(numbers[other]) == group(numbers[word]) for word in near for other in near[word]])


@pytest.mark.parametrize("edition", ["eng", "deu"])
def test_neighbours_are_of_the_same_field(plain, edition):
    assert share_alike(plain, edition, lambda n: n // 12) > 0.95


def test_translations_are_nearer_still(plain):
    assert set(plain.neighbours(spell(9, "eng"), "eng", 2).word) == {spell(9, "deu"), spell(9, "fra")}


def test_every_edition_learns_from_the_teacher_an_added_one_too(taught):
    larger = coco.add_edition(taught, CORPUS.select(["spa"]))
    assert all(share_alike(larger, edition, lambda n: n % 12) > 0.95 for edition in ("eng", "deu", "spa"))


def test_the_teacher_moves_no_word_vector(plain, taught):
    assert np.array_equal(plain.vectors("deu"), taught.vectors("deu"))


def test_a_word_that_only_the_teacher_knows_is_read_as_its_nearest_meanings(plain, taught):
    kin = {edition: {spell(n, edition) for n in range(5, 72, 12)} for edition in ("eng", "deu")}
    assert set() < set(nearest_meanings(taught, "Zebra", "eng")) <= kin["eng"]
    assert set(taught.neighbours("zebra", "eng", 6, "deu").word) == kin["deu"]
    found = taught.search("zebra", "eng", "deu", k=5)
    assert all(kin["deu"] & set(text.split()) for text in found.text)
    assert (found.read_as[0].startswith("zebra: "), found.guessed[0]) == (True, "")
    assert nearest_meanings(taught, "zebra", "deu") == nearest_meanings(plain, "zebra", "eng") == {}
    with pytest.raises(coco.CocoError, match="zebra"):
        plain.neighbours("zebra", "eng")


def test_a_taught_space_pickles(taught):
    twin = pickle.loads(pickle.dumps(taught))
    assert twin.neighbours("zebra", "eng").equals(taught.neighbours("zebra", "eng"))
    assert np.array_equal(twin.vectors("fra"), taught.vectors("fra"))


def test_a_file_teaches_as_a_mapping_does_where_english_has_gaps(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("".join(f"{word} {' '.join(map(str, row))}\n" for word, row in TEACHER.items()))
    texts = TEXTS | {"eng": [""] * 200 + TEXTS["eng"][200:]}
    space = coco.train(coco.Corpus.from_texts(texts), dimensions=64, teacher=path)
    assert space.settings["teacher"] == "vectors.txt"
    assert share_alike(space, "deu", lambda n: n % 12) > 0.95
    assert nearest_meanings(space, "zebra", "eng")
    assert space.search(TEXTS["fra"][7], "fra", "deu", k=1).text[0] == TEXTS["deu"][7]


def test_a_teacher_needs_english():
    with pytest.raises(coco.CocoError, match="needs an English edition"):
        coco.train(CORPUS.select(["deu", "fra"]), teacher=TEACHER)


def test_without_the_hub_minilm_is_refused_and_auto_says_so(monkeypatch):
    def offline(*arguments, **settings):
        raise OSError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    corpus = CORPUS.select(["eng", "deu"])
    with pytest.raises(coco.CocoError, match="Could not download"):
        coco.train(corpus, teacher="minilm")
    space = coco.train(corpus, dimensions=16, teacher="auto")
    assert "teacher" not in space.settings
    assert "no teacher" in set(space.left_out.problem)


@given(st.integers(0, 100), st.sampled_from([1, 40]), st.sampled_from([3, 40]))
def test_mixtures_are_the_dense_product(seed, queries, rows):
    rng = np.random.default_rng(seed)
    weights = random_array((rows, 20), density=0.2, format="csr", rng=rng)
    basis, asked = encode(rng.normal(size=(20, 64)), np.int8), unit(rng.normal(size=(queries, 64)))
    mixtures, dense = (
        Mixtures.from_arrays(Mixtures.of(weights, basis).to_arrays(), basis),
        unit(weights @ basis),
    )
    assert np.allclose(mixtures.vectors(np.arange(rows)), dense, atol=2e-3)
    assert np.allclose(mixtures.cosines(asked), asked @ dense.T, atol=2e-3)


@given(st.integers(0, 100), st.integers(1, 6))
def test_strongest_keeps_each_rows_largest(seed, k):
    matrix = random_array((8, 12), density=0.5, format="csr", rng=seed) * 100
    dense = matrix.toarray()
    assert np.array_equal(strongest(matrix, k).toarray(), dense * (dense >= np.sort(dense)[:, [-k]]))


@pytest.mark.parametrize("dimensions", [101, 512])
def test_four_bits_keep_the_coefficients(dimensions):
    coefficients = np.random.default_rng(0).standard_normal((50, dimensions), np.float32)
    duals = Duals.of(np.arange(50), coefficients)
    assert np.std(duals.levels(dimensions) * duals.scales[:, None] - coefficients) < 0.13

import gzip
import zipfile

import numpy as np
import pytest
from gensim import downloader
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model

import coco
import planted
from coco import CocoError
from coco.methods.joint.pretrained import pretrained_vectors

GLOVE = "Water 9 9 9\nwater 1 2 3\n. . . 0 0 1\nat\u00a0home 0 1 0\nJesus 4 5 6.5\nétoile -1 0 1e-1\n"
WORDS = ["water", "jesus", "étoile", "home", "absent"]
EXPECTED = {"water": [1, 2, 3], "jesus": [4, 5, 6.5], "étoile": [-1, 0, 0.1]}


def assert_expected(origin):
    found = pretrained_vectors(origin, WORDS)
    assert found.keys() == EXPECTED.keys()
    assert all(np.allclose(found[word], vector) for word, vector in EXPECTED.items())


@pytest.mark.parametrize("regularizer", ["l2", "l1"])
def test_every_edition_receives_the_pretrained_vectors(regularizer):
    truth = np.random.default_rng(0).normal(size=(150, 37))
    vectors = {planted.spell(meaning, "deu"): row for meaning, row in enumerate(truth)}
    space = coco.train(
        planted.cipher_corpus(3), "joint-aux", vectors=vectors, hub="deu", regularizer=regularizer
    )
    for edition, least in ("deu", 0.999), ("fra", 0.9):
        found = np.array(
            [space.query(planted.spell(meaning, edition), edition).vector for meaning in range(60)]
        )
        assert ((found * truth[:60]).sum(axis=1) / np.linalg.norm(truth[:60], axis=1)).min() > least
    assert space.word_vectors("deu").weights[0] == pytest.approx(
        np.linalg.norm(vectors[space.words("deu")[0]]), rel=0.02
    )


def test_vectors_of_another_language_are_refused():
    with pytest.raises(CocoError, match="cover 0% of the text of eng"):
        coco.train(planted.cipher_corpus(2), "joint-aux", vectors={"wasser": [1.0, 2.0]})


@pytest.mark.parametrize(
    "text",
    [GLOVE, "6 3\n" + GLOVE.replace("\n", " \n"), "\ufeff6 3\r\n" + GLOVE.replace("\n", "\r\n") + "\r\n"],
)
def test_text_files_plain_or_packed(tmp_path, text):
    (tmp_path / "v.txt").write_bytes(text.encode())
    (tmp_path / "v.vec.gz").write_bytes(gzip.compress(text.encode()))
    with zipfile.ZipFile(tmp_path / "v.zip", "w") as archive:
        archive.writestr("v.txt", text)
    for path in tmp_path.iterdir():
        assert_expected(path)


def test_binary_word2vec_as_gensim_writes_it(tmp_path):
    keyed = KeyedVectors(3)
    keyed.add_vectors(list(EXPECTED), list(EXPECTED.values()))
    keyed.save_word2vec_format(tmp_path / "v.bin", binary=True)
    assert_expected(tmp_path / "v.bin")
    assert_expected(keyed)
    (tmp_path / "v.bin").write_bytes((tmp_path / "v.bin").read_bytes()[:-5])
    with pytest.raises(CocoError, match="not a whole"):
        pretrained_vectors(tmp_path / "v.bin", WORDS)


def test_a_fasttext_model_gives_unseen_words_a_vector(tmp_path):
    model = FastText([["water", "wine"]], vector_size=4, min_count=1, bucket=50, epochs=1, workers=1)
    save_facebook_model(model, str(tmp_path / "v.bin"))
    assert np.allclose(pretrained_vectors(tmp_path / "v.bin", ["waters"])["waters"], model.wv["waters"])


def test_a_gensim_data_name_is_fetched_as_a_file(tmp_path, monkeypatch):
    (tmp_path / "v").write_text(GLOVE, encoding="utf-8")
    known = {("glove-twitter-25", True): str(tmp_path / "v")}
    monkeypatch.setattr(downloader, "load", lambda name, return_path: known[name, return_path])
    assert_expected("glove-twitter-25")
    with pytest.raises(CocoError, match="Could not get glove-none"):
        pretrained_vectors("glove-none", WORDS)


@pytest.mark.parametrize(
    "content", ["", "some plain prose\n", "water 1 2 3\njesus 1\n", "9 2\nwater 1 2\n", "water nan 1"]
)
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "v.txt").write_text(content)
    with pytest.raises(CocoError, match=r"not a whole|finite"):
        pretrained_vectors(tmp_path / "v.txt", WORDS)


def test_a_missing_file_is_named():
    with pytest.raises(CocoError, match=r"no file glove\.txt"):
        pretrained_vectors("glove.txt", WORDS)

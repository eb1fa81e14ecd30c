import numpy as np
import pytest

import coco
import planted
from coco import CocoError, Corpus
from coco.concepts.anymalign import perfect_alignments
from coco.methods.coco import word2vec
from coco.methods.coco.method import training_lines

THREE = {
    "eng": ["The cat sleeps", "The dog sleeps", "The cat eats the fish"],
    "fra": ["Le chat dort", "Le chien dort", "Le chat mange le poisson"],
}


@pytest.fixture(scope="module")
def corpus():
    return planted.cipher_corpus(editions=3, sentences=300, meanings=100)


@pytest.mark.parametrize("method", ["sid", "cid", "coco"])
def test_defaults_find_the_planted_translations(corpus, method):
    assert planted.accuracy(coco.train(corpus, method), meanings=range(60)) >= 0.95


def test_gensim_finds_them_too(corpus):
    space = coco.train(corpus, "coco", trainer="gensim", samples=300, epochs=30)
    assert planted.accuracy(space, meanings=range(30)) >= 0.9


@pytest.mark.parametrize("method", ["sid", "cid", "coco"])
@pytest.mark.parametrize("seed", range(3))
def test_three_sentences_are_enough(method, seed):
    space = coco.train(Corpus.from_texts(THREE), method, seed)
    for word, translation in [("cat", "chat"), ("dog", "chien"), ("sleeps", "dort"), ("the", "le")]:
        assert space.translate(word, "eng", k=1).word[0] == translation


def test_hundreds_of_editions():
    hidden = ["a b c", "a d", "b d e", "c e f", "f a", "b f"]
    texts = {
        f"x{n}": [" ".join(f"{word}{n}" for word in line.split()) for line in hidden] for n in range(300)
    }
    space = coco.train(Corpus.from_texts(texts), "coco", samples=50, epochs=10)
    assert space.settings["min_editions"] == 39
    assert space.translate("d0", "x0", "x299", k=1).word[0] == "d299"


def test_only_sentence_lines_have_a_frequency_threshold():
    corpus = Corpus.from_texts(THREE)
    concepts = perfect_alignments(corpus, ["1", "2"], max_ngram=1)
    words = {
        "sid": coco.train(corpus, "sid", min_count=2).words("eng"),
        "cid": coco.train(corpus, "cid", concepts=concepts).words("eng"),
        "coco": coco.train(corpus, "coco", concepts=concepts, min_count=2).words("eng"),
    }
    assert words == {
        "sid": ["the", "cat", "sleeps"],
        "cid": ["cat", "dog"],
        "coco": ["the", "cat", "sleeps", "dog"],
    }


def test_training_lines_are_the_papers():
    corpus = Corpus.from_texts(THREE)
    lines = training_lines(corpus, perfect_alignments(corpus, ["1", "2"]))
    by_id = {name: sorted(rows.word) for name, rows in lines.groupby("id")}
    assert by_id["3"] == sorted(corpus.tokens("eng", "3") + corpus.tokens("fra", "3"))
    assert sorted([by_id.pop("C:0"), by_id.pop("C:1")]) == [["cat", "chat"], ["chien", "dog"]]
    assert list(by_id) == corpus.ids


def test_gensim_runs_the_literal_recipe(monkeypatch):
    corpus, calls = Corpus.from_texts(THREE), []
    concepts = coco.induce_concepts(corpus)

    def record(matrix, **settings):
        calls.append((matrix, settings))
        return np.ones((matrix.shape[0], 100), np.float32)

    monkeypatch.setattr(word2vec, "word2vec", record)
    coco.train(corpus, "coco", concepts=concepts, trainer="gensim", min_count=2)
    ((matrix, settings),) = calls
    assert settings == {"dimensions": 100, "epochs": 100, "rate": 0.025, "seed": 0}
    assert matrix.shape[1] == len(corpus) + len(concepts)
    assert matrix.sum() == len(training_lines(corpus, concepts, min_count=2))


def test_concepts_are_reused_and_saved(corpus, tmp_path):
    concepts = coco.induce_concepts(corpus, samples=500, seed=3)
    fresh = coco.train(corpus, "coco", seed=3, samples=500, epochs=2)
    fresh.save(tmp_path / "space")
    loaded = coco.load(tmp_path / "space").concepts
    assert loaded.to_frame().equals(concepts.to_frame())
    for given in (concepts, loaded):
        reused = coco.train(corpus, "coco", seed=3, concepts=given, epochs=2)
        assert np.array_equal(fresh.vectors("deu"), reused.vectors("deu"))


def test_concepts_of_a_larger_corpus_add_no_words(corpus):
    part = corpus.select(["eng", "fra"]).keep(corpus.ids[:20])
    space = coco.train(part, "coco", concepts=coco.induce_concepts(corpus, samples=500))
    assert space.words("fra") == part["fra"].words


def test_an_edition_with_one_sentence_keeps_its_words():
    texts = THREE | {"deu": ["Die Katze schläft", "", ""]}
    assert len(coco.train(Corpus.from_texts(texts), "sid", min_count=2).words("deu")) == 3


def test_without_concepts_coco_trains_and_cid_says_why():
    corpus = Corpus.from_texts({"eng": ["a b c d"], "deu": ["e f g h"]})
    assert len(coco.train(corpus, "coco").words("deu")) == 4
    with pytest.raises(CocoError, match="No concept has a word of eng"):
        coco.train(corpus, "cid")


def test_bad_input(corpus):
    foreign = coco.induce_concepts(Corpus.from_texts({"swh": ["paka"], "tur": ["kedi"]}))
    with pytest.raises(CocoError, match="other editions"):
        coco.train(corpus, "coco", concepts=foreign)
    with pytest.raises(CocoError, match="induce_concepts"):
        coco.train(corpus, "coco", concepts="concepts.csv")
    with pytest.raises(CocoError, match="not both"):
        coco.train(corpus, "coco", concepts=foreign, samples=10)
    with pytest.raises(CocoError, match="diverged"):
        coco.train(corpus, "sid", rate=1e4, epochs=5)

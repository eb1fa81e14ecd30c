import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coco
import planted
from coco.corpus import assembly, edition, packing
from coco.corpus.edition import gather, tokenize_edition


@given(st.lists(st.text("aé語 ", max_size=5), max_size=12), st.data())
def test_packed_text_reads_as_plain_text_does(sentences, data):
    plain = tokenize_edition("eng", sentences)
    rows = np.array(data.draw(st.lists(st.integers(-1, len(sentences) - 1))), np.int64)
    expected = [sentences[row].strip() if row >= 0 else "" for row in rows]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(packing, "_BLOCK", 3)
        packed = pickle.loads(pickle.dumps(plain.packed()))
        assert packed.texts(rows).to_pylist() == plain.texts(rows).to_pylist() == expected
        assert packed.take(rows).is_packed
        assert packed.take(rows).text.to_pylist() == expected
        assert packed.text.equals(plain.text)


@given(st.lists(st.lists(st.integers(0, 9), max_size=3), min_size=1, max_size=6), st.data())
def test_gathering_and_counting_in_batches(lists, data):
    rows = data.draw(st.lists(st.integers(-1, len(lists) - 1)))
    values, offsets = np.array(sum(lists, []), np.int32), np.cumsum([0, *map(len, lists)])  # noqa: RUF017
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(edition, "_BATCH", 2)
        patch.setattr(edition, "_COUNTED", 2)
        picked, ends = gather(values, offsets, np.array(rows, np.int64))
        assert np.array_equal(edition._count(values, 10), np.bincount(values, minlength=10))
    assert [part.tolist() for part in np.split(picked, ends[1:])[:-1]] == [[*lists, []][row] for row in rows]


@pytest.mark.parametrize("method", ["coco", "consensus"])
def test_a_large_corpus_trains_alike_with_its_text_packed(tmp_path, monkeypatch, method):
    texts = planted.cipher_texts(editions=3, sentences=120, meanings=80)
    texts["deu"][:20] = texts["eng"][:20]  # untranslated, so training makes a new edition
    (tmp_path / "in").mkdir()
    for name, sentences in texts.items():
        (tmp_path / "in" / f"{name}.txt").write_text("\n".join(sentences), encoding="utf-8")
    plain = coco.train(coco.read_corpus(tmp_path / "in"), method, output=tmp_path / "plain")
    monkeypatch.setattr(assembly, "_PACKED", 0)
    monkeypatch.setattr("coco.corpus.packing._IN_MEMORY", 100)
    corpus = coco.read_corpus(tmp_path / "in")
    packed = coco.train(corpus, method, output=tmp_path / "packed")
    assert all(part.is_packed and "text" not in vars(part) for part in corpus.parts.values())
    for name in texts:
        assert packed.corpus[name].text.equals(plain.corpus[name].text)
        assert np.array_equal(packed.vectors(name), plain.vectors(name))
        assert pickle.loads(pickle.dumps(corpus[name])).text.to_pylist() == texts[name]

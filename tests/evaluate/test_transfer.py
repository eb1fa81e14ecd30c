import runpy

import pandas as pd
import pytest
from planted_labels import labelled

import planted
from coco import CocoError, Corpus, evaluate
from coco.plumbing.paths import bundled


def test_transfer_counts_an_unread_document_as_wrong():
    texts = {edition: labelled(edition, 90)[0] for edition in ("eng", "deu", "fra")}
    texts["deu"][-3:], texts["fra"][60:] = ["zzqx"] * 3, [""] * 30
    corpus = Corpus.from_texts(texts)
    split = ["train"] * 45 + ["dev"] * 15 + ["test"] * 30
    labels = pd.DataFrame(
        {"id": corpus.ids, "document": corpus.ids, "label": labelled("eng", 90)[1], "split": split}
    )
    model = evaluate.train_on(planted.cipher_corpus(3), corpus, labels, "eng")
    german, french = evaluate.transfer(model, corpus, labels).to_dict("records")
    assert (german["score"], german["coverage"], german["items"]) == (90, 90, 30)
    assert 70 < german["low"] < 90 < german["high"] <= 100
    assert french["items"] == 0 and pd.isna(french["score"])


def test_chapters_have_naves_topics_and_stay_in_one_split():
    ids = [f"19{psalm:03}{verse:03}" for psalm in range(1, 151) for verse in (1, 2)]
    labels = evaluate.topic_chapters(Corpus.from_texts({"eng": ["word"] * len(ids)}, ids))
    assert {"prayer", "sin"} <= set(labels.label[labels.id == "19051001"].item())
    assert (labels.groupby("document").split.nunique() == 1).all()
    assert labels.split.value_counts(normalize=True)["test"] == pytest.approx(0.25, abs=0.03)
    with pytest.raises(CocoError, match="Bible verse IDs"):
        evaluate.topic_chapters(planted.cipher_corpus(2, 20))


def test_a_chapter_needs_four_cited_verses():
    cited = runpy.run_path(str(bundled("data") / "derive_nave_topics.py"))["cited_chapters"]
    references = "Gen.1.1-Gen.1.3 Gen.1.3 Gen.2.1-Gen.2.3 Gen.2.9 Ps.23 Matt.5.1-Matt.7.2 Tob.1"
    entry = " ".join(f'<ref osisRef="{reference}">' for reference in references.split())
    assert cited(entry) == {"01002", "19023", "40005", "40006"}

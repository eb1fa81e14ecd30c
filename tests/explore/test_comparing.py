import pytest

import coco
import planted
from coco import explore
from planted import spell

TEXTS = planted.cipher_texts(3)


@pytest.fixture(scope="module")
def common():
    return coco.train(coco.Corpus.from_texts(TEXTS), "sid", min_count=60)


def test_columns_carry_the_names_of_the_spaces(common):
    table = explore.side_by_side(common, common, spell(3, "eng"), "eng", names=("old", "new"))
    assert list(table.translation) == list(table.nearest_old) == [spell(3, "deu"), spell(3, "fra")]
    assert table.agree.all() and table.success_new.all()


def test_a_space_without_a_vector_or_the_word_has_no_answers(common):
    word, everything = spell(40, "eng"), coco.train(coco.Corpus.from_texts(TEXTS))
    other = coco.train(coco.Corpus.from_texts({"eng": ["a b", "a c"], "deu": ["x y", "x z"]}))
    for lacking in common, other:
        row = explore.side_by_side(lacking, everything, word, "eng").iloc[0]
        assert row.translation == row.nearest_b == spell(40, "deu")
        assert row.isna().nearest_a and not row.success_a and not row.agree
    with pytest.raises(coco.CocoError, match="No known words"):
        explore.side_by_side(common, everything, "zzqx", "eng")

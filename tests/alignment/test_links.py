import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coco
from coco.alignment.aligner import best_links, choose_pivots, link_counts, token_links
from planted import cipher_corpus, cipher_texts, spell

PLANTED = {spell(meaning, "eng"): spell(meaning, "deu") for meaning in range(150)}


def share_right(corpus, tokens=slice(None)):
    source, target = corpus["eng"], corpus["deu"]
    linked = zip(source.tokens[tokens], best_links(source, target)[tokens], strict=True)
    return np.mean(
        [at >= 0 and target.words[target.tokens[at]] == PLANTED[source.words[word]] for word, at in linked]
    )


def test_tokens_are_linked_to_their_planted_translations():
    assert share_right(cipher_corpus(2)) > 0.9


def test_a_sentence_of_many_thousand_tokens_is_aligned_whole():
    texts = cipher_texts(2, 1400)
    corpus = coco.Corpus.from_texts({name: [" ".join(lines)] for name, lines in texts.items()})
    assert len(corpus["eng"].tokens) > 10_000
    assert share_right(corpus, slice(-1000, None)) > 0.5


def test_links_are_the_same_in_both_directions():
    corpus = cipher_corpus(2, 200)
    there, back = link_counts(corpus["eng"], corpus["deu"]), link_counts(corpus["deu"], corpus["eng"])
    assert there.toarray() == pytest.approx(back.T.toarray(), abs=0.05)


@given(st.lists(st.tuples(*[st.lists(st.sampled_from("abcd"), max_size=6).map(" ".join)] * 2), min_size=1))
def test_a_token_has_at_most_one_link_and_only_in_its_own_sentence(pairs):
    corpus = coco.Corpus.from_texts(dict(zip(("eng", "deu"), zip(*pairs, strict=True), strict=True)))
    source, target = corpus["eng"], corpus["deu"]
    links = token_links(source, target)
    assert (links.toarray().sum(axis=0) <= 1.001).all()
    assert (links.toarray().sum(axis=1) <= 1.001).all()
    here, there = (
        source.offsets.searchsorted(links.row, "right"),
        target.offsets.searchsorted(links.col, "right"),
    )
    assert np.array_equal(here, there)


def test_pivots_are_full_editions_with_few_word_forms():
    corpus = coco.Corpus.from_texts({"fin": ["a b", "c d"], "eng": ["a b", "a b"], "deu": ["a a a", ""]})
    assert choose_pivots(corpus, 9) == ["eng", "fin", "deu"]

import re

import numpy as np
import pytest
from rapidfuzz.distance import LCSseq
from scipy.sparse import csr_array

from coco.alignment.links import Links
from coco.corpus.corpus import Corpus
from coco.lexicon.lexemes import lexeme_table, lexemes_of
from coco.lexicon.pairs import candidate_pairs, spellings_of, strongest_partners
from planted import cipher_texts, spell

PARADIGMS = {
    "suffixes": ["{}", "{}n", "{}ssa", "{}lle"],
    "prefixes": ["{}", "ku{}", "wana{}", "ali{}"],
    "both ends": ["{}", "al{}", "{}hum", "wa{}at"],
}


def inflected(paradigm, change=lambda text: text):
    """Links in which fin gives each word one of the paradigm's forms at random, and each form's stem."""
    texts, rng, stems = cipher_texts(4, 900), np.random.default_rng(0), {}

    def form(stem):
        word = change(rng.choice(paradigm, p=[0.4, 0.2, 0.2, 0.2]).format(stem))
        stems[word] = change(stem)
        return word

    texts["fin"] = [" ".join(map(form, line.split())) for line in texts.pop("spa")]
    return Links(Corpus.from_texts(texts)), stems


@pytest.mark.parametrize("kind", PARADIGMS)
def test_forms_are_grouped_under_their_bare_stem(kind):
    links, stems = inflected(PARADIGMS[kind])
    table = lexeme_table(links, "fin").assign(stem=lambda table: table.form.map(stems))
    assert (table.groupby("lexeme").stem.nunique() == 1).mean() > 0.97
    assert (table.groupby("stem").lexeme.nunique() == 1).mean() > 0.9
    assert (table.lexeme == table.stem).mean() > 0.8


def test_a_syllabary_is_grouped_as_an_alphabet_is():
    def hangul(text):
        return re.sub("[a-z]{2}", lambda pair: chr(0xAC00 + int(pair[0], 36) * 97 % 11172), text)

    links, stems = inflected(["{}", "{}을", "{}이", "{}에서"], hangul)
    table = lexeme_table(links, "fin").assign(stem=lambda table: table.form.map(stems))
    assert (table.groupby("lexeme").stem.nunique() == 1).mean() > 0.97
    assert (table.groupby("stem").lexeme.nunique() == 1).mean() > 0.9


def test_words_that_only_look_alike_stay_apart():
    texts = cipher_texts(4, 900)
    for meaning, word in enumerate(["ear", "hear", "god", "go", "word", "world"], 10):
        texts["eng"] = [line.replace(spell(meaning, "eng"), word) for line in texts["eng"]]
    table = lexeme_table(Links(Corpus.from_texts(texts)), "eng")
    assert table.lexeme.is_unique


def test_lexemes_run_from_the_commonest_and_hold_their_headwords():
    links, _ = inflected(PARADIGMS["suffixes"])
    part, found = links.corpus["fin"], lexemes_of(links, "fin")
    assert (np.diff(np.bincount(found.of_form, part.counts)) <= 0).all()
    own = found.of_form[[part.words.index(word) for word in found.headwords]]
    assert own.tolist() == list(range(found.of_form.max() + 1))


@pytest.mark.parametrize(
    "texts",
    [
        {"eng": ["a"], "deu": ["b"]},
        {"eng": ["the dog", "dogs"], "deu": ["", ""]},
        {"eng": ["the dog", "dogs"]},
        {"eng": ["x" * 200 + " " + "x" * 199, "\u0301"], "deu": ["hund", "hunde"]},
    ],
)
def test_every_form_of_an_odd_corpus_gets_a_lexeme(texts):
    links = Links(Corpus.from_texts(texts, keep_tokens=True))
    for edition in texts:
        assert lexeme_table(links, edition).form.tolist() == links.corpus[edition].words


def test_the_overlap_of_two_forms_is_their_longest_common_subsequence():
    rng = np.random.default_rng(0)
    words = sorted({"".join(rng.choice(list("abcde"), rng.integers(3, 40))) for _ in range(200)})
    partners = strongest_partners(csr_array(rng.random((len(words), 12))))
    pairs = candidate_pairs(spellings_of(words), partners, np.ones(len(words)))
    assert len(pairs.overlap) > 500
    expected = [
        LCSseq.similarity(words[one], words[two]) / min(len(words[one]), len(words[two]))
        for one, two in pairs.forms.T
    ]
    assert pairs.overlap == pytest.approx(expected)

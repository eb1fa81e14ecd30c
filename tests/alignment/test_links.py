import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coco
from coco.alignment.aligner import link_counts
from coco.alignment.links import Links
from coco.alignment.pivots import choose_pivots, link_pivots
from planted import cipher_corpus, cipher_texts, spell


def hidden_text(sentences=500, meanings=400, seed=0):
    """Sentences of meanings, many of them rare, and none twice in a sentence."""
    rng, weights = np.random.default_rng(seed), 1 / np.arange(3, meanings + 3)
    sizes = rng.integers(6, 14, sentences)
    return [rng.choice(meanings, size, replace=False, p=weights / weights.sum()).tolist() for size in sizes]


def plain(edition):
    return lambda line: [(spell(meaning, edition), meaning) for meaning in line]


def planted_score(hidden, write, space=" "):
    """F1 of the links from English to the edition that `write` spells, as tokens with their meanings."""
    written = {name: list(map(how, hidden)) for name, how in {"eng": plain("eng"), "xxx": write}.items()}
    texts = {
        name: [(space if name == "xxx" else " ").join(token for token, _ in line) for line in lines]
        for name, lines in written.items()
    }
    gold = {
        (str(row + 1), hidden[row].index(meaning), j)
        for row, line in enumerate(written["xxx"])
        for j, (_, meaning) in enumerate(line)
        if meaning is not None
    }
    links = coco.align(coco.Corpus.from_texts(texts), "eng", "xxx")
    found = set(zip(links["id"], links["source"], links["target"], strict=True))
    return 2 * len(found & gold) / (len(found) + len(gold))


def inflected(pattern, seed=1):
    """Each token gets two of many affixes, so that most forms occur once, and word order tells nothing."""
    rng = np.random.default_rng(seed)

    def write(line):
        order = rng.permutation(line)
        affixes = (
            [spell(n, "affix")[:size] for n, size in zip(rng.integers(12, size=2), (2, 3), strict=True)]
            for _ in line
        )
        return [
            (pattern.format(*pair, stem=spell(m, "xxx")), m) for m, pair in zip(order, affixes, strict=True)
        ]

    return write


@pytest.mark.parametrize("pattern", ["{0}{1}{stem}", "{stem}{0}{1}", "{0}{stem}{1}"])
def test_forms_share_their_counts_wherever_the_stem_stands(pattern):
    assert planted_score(hidden_text(1500, 150), inflected(pattern)) > 0.85


def test_a_word_order_that_runs_the_other_way_is_learnt():
    assert planted_score(hidden_text(meanings=1500), lambda line: plain("xxx")(line)[::-1]) > 0.95


def test_a_verb_that_moves_to_the_end_and_particles_with_no_partner():
    def write(line):
        subject, verb, *rest = plain("xxx")(line)
        return [subject, ("ga", None), *rest[::-1], ("o", None), verb]

    assert planted_score(hidden_text(), write) > 0.93


def test_an_unspaced_script():
    first = ord("㐀")  # of a block of rare characters, which ICU's dictionary never joins
    assert planted_score(hidden_text(), lambda line: [(chr(first + m), m) for m in line], "") > 0.97


def test_one_word_links_to_both_halves_of_its_translation():
    def write(line):
        halves = ([spell(m, "xxx"), spell(m, "yyy")] if m % 5 == 0 else [spell(m, "xxx")] for m in line)
        return [(token, m) for m, tokens in zip(line, halves, strict=True) for token in tokens]

    assert planted_score(hidden_text(800, 100), write) > 0.95


def test_names_that_occur_once_are_linked_by_their_spelling():
    rng = np.random.default_rng(0)
    hidden = [[*line, 1000 + 2 * row, 1001 + 2 * row] for row, line in enumerate(hidden_text(400, 50))]

    def write(line):
        return [(spell(m, "eng") + "n" if m >= 1000 else spell(m, "xxx"), m) for m in rng.permutation(line)]

    assert planted_score(hidden, write) > 0.95


def test_a_third_edition_links_two_that_share_few_sentences():
    rng, hidden = np.random.default_rng(0), hidden_text(1200, 150)
    rows = {"eng": range(605), "deu": range(1200), "fin": range(595, 1200)}
    texts = {
        name: [
            " ".join(spell(meaning, name) for meaning in rng.permutation(line)) if row in rows[name] else ""
            for row, line in enumerate(hidden)
        ]
        for name in rows
    }
    planted = {(spell(meaning, "eng"), spell(meaning, "fin")) for meaning in range(150)}

    def share_right(corpus):
        links = coco.readable_links(corpus, coco.align(corpus, "eng", "fin"), "eng", "fin")
        pairs = zip(links["source_word"], links["target_word"], strict=True)
        return sum(pair in planted for pair in pairs) / sum(map(len, hidden[595:605]))

    corpus = coco.Corpus.from_texts(texts)
    assert share_right(corpus.select(["eng", "fin"])) < 0.7
    assert share_right(corpus) > 0.9


def test_a_list_of_single_words_is_linked():
    texts = {name: [spell(meaning, name) for meaning in range(50)] for name in ("eng", "deu")}
    assert len(coco.align(coco.Corpus.from_texts(texts), "eng", "deu")) == 50


def test_a_sentence_of_many_thousand_tokens_is_aligned_whole():
    corpus = coco.Corpus.from_texts(
        {name: [" ".join(lines)] for name, lines in cipher_texts(2, 1400).items()}
    )
    english, german = corpus.tokens("eng", "1"), corpus.tokens("deu", "1")
    planted = {spell(meaning, "eng"): spell(meaning, "deu") for meaning in range(150)}
    last = coco.align(corpus, "eng", "deu").query("source > 10_000")
    assert sum(
        planted[english[i]] == german[j] for i, j in zip(last["source"], last["target"], strict=True)
    ) > 0.7 * (len(english) - 10_000)


def test_links_are_the_same_in_both_directions_and_on_any_number_of_threads(monkeypatch):
    corpus = cipher_corpus(6, 200)
    monkeypatch.setattr("coco.alignment.batches.CELLS", 5000)
    there = Links(corpus).between("ita", "nld")
    monkeypatch.setenv("COCO_THREADS", "1")
    back = Links(corpus).between("nld", "ita")
    assert len(there.row) > 1000
    assert set(zip(there.source, there.target, strict=True)) == set(
        zip(back.target, back.source, strict=True)
    )


def test_a_long_corpus_is_linked_better_for_what_its_first_batches_teach(monkeypatch):
    hidden, rng = hidden_text(2000), np.random.default_rng(0)
    shuffled = {tuple(line): rng.permutation(line).tolist() for line in hidden}

    def score():
        return planted_score(hidden, lambda line: plain("deu")(shuffled[tuple(line)]))

    monkeypatch.setattr("coco.alignment.batches.CELLS", 15_000)
    taught = score()
    monkeypatch.setattr("coco.alignment.aligner._TEACHING_BATCHES", 1000)
    assert taught > max(score(), 0.9)


def test_counts_pair_each_word_with_its_translation():
    corpus = cipher_corpus(2)
    best = link_counts(corpus["eng"], corpus["deu"]).argmax(axis=1)
    found = dict(zip(corpus["eng"].words, np.array(corpus["deu"].words)[best], strict=True))
    assert all(found[spell(meaning, "eng")] == spell(meaning, "deu") for meaning in range(100))


@given(st.lists(st.tuples(*[st.lists(st.sampled_from("abcd"), max_size=6).map(" ".join)] * 3), min_size=1))
def test_a_link_stays_in_its_sentence(lines):
    corpus = coco.Corpus.from_texts(dict(zip(("eng", "deu", "fra"), zip(*lines, strict=True), strict=True)))
    links = Links(corpus).between("eng", "deu")
    for name, places in (("eng", links.source), ("deu", links.target)):
        assert np.array_equal(corpus[name].offsets.searchsorted(places, "right") - 1, links.row)
    assert ((links.probability > 0.5) & (links.probability <= 1)).all()


def test_a_space_gives_the_links_of_chosen_sentences():
    space = coco.train(cipher_corpus(3, 200), "sid")
    every = space.align("eng", "deu")
    assert every.equals(coco.align(space.corpus, "eng", "deu"))
    assert space.align("eng", "deu", ids="17").equals(every[every["id"] == "17"].reset_index(drop=True))
    assert space.align("eng", "deu", ids=[]).empty


def test_sentences_that_the_fullest_editions_lack_are_linked_too():
    texts = cipher_texts(6, 900)
    for name, lines in texts.items():
        keep = range(600, 900) if name in ("ita", "nld") else range(620)
        texts[name] = [line if row in keep else "" for row, line in enumerate(lines)]
    assert len(set(Links(coco.Corpus.from_texts(texts)).between("ita", "nld").row)) == 300


@pytest.mark.parametrize(("target", "cause"), [("eng", "twice"), ("deu", "no sentence in common")])
def test_what_cannot_be_aligned_is_refused(target, cause):
    with pytest.raises(coco.CocoError, match=cause):
        coco.align(coco.Corpus.from_texts({"eng": ["a b", ""], "deu": ["", "c d"]}), "eng", target)


def test_pivots_are_full_editions_with_few_word_forms():
    corpus = coco.Corpus.from_texts({"fin": ["a b", "c d"], "eng": ["a b", "a b"], "deu": ["a a a", ""]})
    assert choose_pivots(corpus, 9) == ["eng", "fin", "deu"]


def test_a_free_translation_and_a_second_english_are_no_link_pivots():
    texts, rng = cipher_texts(5), np.random.default_rng(0)
    texts["deu"] = [line + " and so" * rng.integers(9) for line in texts["deu"]]
    texts["eng-copy"] = texts["eng"]
    assert sorted(link_pivots(coco.Corpus.from_texts(texts))) == ["eng", "fra", "ita", "spa"]

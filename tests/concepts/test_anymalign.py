import pickle
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import planted
from coco import CocoError, Corpus, induce_concepts
from coco.concepts import anymalign
from coco.concepts.anymalign import BLOCK, perfect_alignments, sample_block, sample_concepts
from coco.concepts.sampling import draw, make_stream
from coco.plumbing.progress import reporting


def twin(corpus, subsamples, min_editions, max_ngram):
    """Anymalign with sets and dictionaries: members -> (count, sentences)."""
    counts, sentences = Counter(), defaultdict(set)
    text = {(edition, i): corpus.tokens(edition, i) for edition in corpus.editions for i in corpus.ids}
    for subsample in subsamples:
        lines_of, followers = defaultdict(set), defaultdict(set)
        for line in subsample:
            for edition in corpus.editions:
                for word, follower in pairwise([*text[edition, line], None]):
                    lines_of[edition, word].add(line)
                    followers[edition, word].add(follower)
        for lines in {frozenset(lines) for lines in lines_of.values()}:
            for line in lines:
                members = []
                for edition in corpus.editions:
                    tokens = text[edition, line]
                    places = [i for i, word in enumerate(tokens) if lines_of[edition, word] == lines]
                    span = tokens[places[0] : places[-1] + 1] if places else []
                    fixed = span and len(lines) > 1 and len(followers[edition, span[0]]) == 1
                    if 0 < len(span) <= max_ngram and (len(span) == len(places) or fixed):
                        members.append((edition, " ".join(span)))
                if len(members) >= min_editions:
                    counts[tuple(members)] += 1
                    sentences[tuple(members)].add(line)
    return {members: (count, sentences[members]) for members, count in counts.items()}


def described(concepts):
    return {
        tuple(zip(row["editions"], row["texts"], strict=True)): (row["count"], set(row["sentences"]))
        for row in concepts.table.to_pylist()
    }


def check_against_twin(corpus, samples, min_editions, max_ngram, seed):
    stream = make_stream(corpus)
    ids = np.array(corpus.ids)[stream.rows]
    subsamples = [ids.tolist(), *([line] for line in ids.tolist())]
    for block, start in enumerate(range(0, samples, BLOCK)):
        lines, bounds = draw(stream, min(BLOCK, samples - start), seed, block)
        subsamples += [ids[lines[a:b]].tolist() for a, b in pairwise(bounds)]
    concepts = sample_concepts(corpus, samples, None, min_editions, max_ngram, seed)
    assert described(concepts) == twin(corpus, subsamples, min_editions, max_ngram)
    assert len(described(concepts)) == len(concepts)
    return concepts


@pytest.fixture(scope="module")
def corpus():
    return planted.cipher_corpus(editions=4, sentences=120, meanings=80)


def test_twin_finds_the_same_concepts_across_blocks(corpus):
    assert len(check_against_twin(corpus, BLOCK + 50, 3, 3, seed=5)) > 100


SENTENCE = st.lists(st.sampled_from("abcdefg"), max_size=6).map(" ".join)


@given(st.lists(st.tuples(SENTENCE, SENTENCE, SENTENCE), max_size=7), st.integers(2, 3), st.integers(1, 4))
def test_twin_agrees_on_any_small_corpus(rows, min_editions, max_ngram):
    columns = zip(("a b", "c", "d"), *rows, strict=True)
    corpus = Corpus.from_texts(dict(zip(("eng", "deu", "fra"), columns, strict=True)))
    check_against_twin(corpus, 12, min_editions, max_ngram, seed=len(rows))


def test_mount_of_olives():
    corpus = Corpus.from_texts(
        {
            "eng": ["to the Mount of Olives", "from the Mount of Olives", "the city of David"],
            "fra": ["à la montagne des Oliviers", "de la montagne des Oliviers", "la ville des rois"],
        }
    )
    olives = (("eng", "mount of olives"), ("fra", "montagne des oliviers"))
    assert described(perfect_alignments(corpus, corpus.ids))[olives] == (2, {"1", "2"})
    assert olives not in described(perfect_alignments(corpus, corpus.ids, max_ngram=2))


def test_commonest_concepts_are_the_planted_meanings(corpus):
    meanings = {tuple((e, planted.spell(meaning, e)) for e in corpus.editions) for meaning in range(80)}
    assert set(list(described(induce_concepts(corpus)))[:30]) <= meanings


def test_subsample_sizes_follow_the_original_weights(corpus):
    lines, bounds = draw(make_stream(corpus), 20_000, seed=0, block=0)
    k = np.arange(2, 121)
    weights = -1 / (k * np.log(1 - k / 121))
    shares = np.bincount(np.diff(bounds), minlength=121)[2:] / 20_000
    assert np.abs(shares - weights / weights.sum()).max() < 0.01
    assert all(len(set(lines[a:b])) == b - a for a, b in pairwise(bounds))
    assert np.bincount(lines).min() > 0.85 * len(lines) / 120


def test_seed_alone_decides(corpus, monkeypatch):
    tables = []
    for threads, seed in [("1", 1), ("3", 1), ("3", 2)]:
        monkeypatch.setenv("COCO_THREADS", threads)
        tables.append(induce_concepts(corpus, samples=3500, seed=seed).table)
    assert tables[0].equals(tables[1])
    assert not tables[0].equals(tables[2])


def test_a_timed_run_can_be_repeated(corpus):
    timed = induce_concepts(corpus, seconds=0.02)
    assert timed.settings["samples"] >= BLOCK
    assert induce_concepts(corpus, **timed.settings).table.equals(timed.table)


def test_sampling_stops_before_memory_runs_out(corpus, monkeypatch):
    monkeypatch.setattr(anymalign, "MAX_MEMBERS", 10)
    with pytest.warns(UserWarning, match="stopped after 1,000"):
        assert induce_concepts(corpus, samples=10**12).settings["samples"] == BLOCK


def test_the_default_budget_ends_with_enough_members(corpus, monkeypatch):
    assert induce_concepts(corpus).settings["samples"] == 2 * BLOCK
    monkeypatch.setattr(anymalign, "_ENOUGH", (10, 10))
    assert induce_concepts(corpus).settings["samples"] == BLOCK
    assert induce_concepts(corpus, samples=2500).settings["samples"] == 2500


def test_a_block_can_run_in_another_process(corpus):
    arguments = make_stream(corpus), 2, 3, 0, (4, 50)
    function, copies = pickle.loads(pickle.dumps((sample_block, arguments)))
    for here, there in zip(sample_block(*arguments), function(*copies), strict=True):
        assert len(here)
        assert np.array_equal(here, there)


def test_sampling_can_be_interrupted(corpus):
    def interrupt(label, done, total):
        if label == "Sampling concepts" and done == 2:
            raise KeyboardInterrupt

    with reporting(interrupt), pytest.raises(KeyboardInterrupt):
        induce_concepts(corpus, seconds=3600)


def test_untranslated_sentences_make_no_concepts():
    texts = planted.cipher_texts(editions=2, sentences=120, meanings=80)
    texts["deu"][:20] = texts["eng"][:20]
    members = induce_concepts(Corpus.from_texts(texts)).to_frame()
    german = set(" ".join(members.text[members.edition == "deu"]).split())
    assert german
    assert german <= {planted.spell(meaning, "deu") for meaning in range(80)}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"min_editions": 5}, "no sentence has over 4"),
        ({"min_editions": 1}, "min_editions must be at least 2"),
        ({"max_ngram": 0}, "max_ngram must be at least 1"),
        ({"max_ngram": 300}, "at most 20"),
        ({"samples": -1}, "samples"),
        ({"seconds": float("nan")}, "seconds"),
    ],
)
def test_bad_settings(corpus, settings, message):
    with pytest.raises(CocoError, match=message):
        induce_concepts(corpus, **settings)


def test_editions_with_nothing_in_common():
    with pytest.raises(CocoError, match="two editions"):
        induce_concepts(Corpus.from_texts({"eng": ["cat", ""], "deu": ["", "Hund"]}))

import unicodedata
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import planted
from coco import CocoError, Corpus
from coco.corpus import edition
from coco.corpus.languages import find_edition, language_name, language_of
from coco.corpus.tokenizer import Tokenizer

AWKWARD = "ab Il'’‘é\u0301İıΣς-.,\t\n\r\u00a0\u2028\u200b\u200d\u00adक्षא\u05b8أ猫在睡ทรู😀𐌰1"
text = st.text(AWKWARD, max_size=25) | st.text(max_size=25)
tokenizers = st.builds(
    Tokenizer, dotless_i=st.booleans(), edge_apostrophes=st.booleans(), clitics=st.sampled_from([(), ("l",)])
)


def tokens(name, sentence):
    return Corpus.from_texts({name: [sentence]}).tokens(name, "1")


@pytest.mark.parametrize(
    ("name", "sentence", "expected"),
    [
        ("hin", "नदी बहती है।", "नदी बहती है"),
        ("hin", "पत्\u200dनी", "पत्नी"),
        ("sin", "ශ්\u200dරී", "ශ්\u200dරී"),
        ("vie", unicodedata.normalize("NFD", "Bánh mì"), "bánh mì"),
        ("tur", "ILIK İzmir", "ılık izmir"),
        ("eng", "I don’t", "i don't"),
        ("eng", "'We are warm'", "we are warm"),
        ("quc", "le che' k'ax", "le che' k'ax"),
        ("fra", "L’eau qu'il boit aujourd'hui", "l' eau qu' il boit aujourd'hui"),
        ("Italian", "dell'acqua", "dell' acqua"),
        ("zho", "我们喜欢音乐。", "我们 喜欢 音乐"),
        ("heb", "מַיִם", "מים"),
    ],
)
def test_spelling_habits(name, sentence, expected):
    assert tokens(name, sentence) == expected.split()


def test_elision_is_learnt_where_the_language_is_unknown_but_a_glottal_stop_is_not_split():
    nouns = [f"a{planted.spell(n, 'x')}" for n in range(60)]
    corpus = Corpus.from_texts(
        {"draft": [f"l'{w} {w}" for w in nouns], "other": [f"ka'{w} {w}" for w in nouns]}
    )
    assert corpus.tokens("draft", "1") == ["l'", nouns[0], nouns[0]]
    assert corpus.tokens("other", "1") == [f"ka'{nouns[0]}", nouns[0]]


def test_a_query_with_hamza_finds_an_edition_that_writes_none():
    corpus = Corpus.from_texts({"arb-old": ["في الارض"] * 200, "arb-new": ["أنا في الأرض"] * 200})
    assert corpus["arb-old"].tokenizer("الأرض") == ["الارض"]
    assert corpus["arb-new"].tokenizer("الأرض") == ["الأرض"]


@given(tokenizers, text)
def test_tokens_are_whole_and_spans_point_at_them(tokenizer, sentence):
    found = tokenizer(sentence)
    assert all(token and token.split() == [token] for token in found)
    assert tokenizer(unicodedata.normalize("NFD", sentence)) == found
    assert [token for _, _, token in tokenizer.spans(unicodedata.normalize("NFC", sentence))] == found


@given(st.lists(text, max_size=7), st.booleans(), st.sampled_from(["eng", "fra", "tur"]))
def test_a_corpus_tokenises_as_a_query_does_in_batches_of_any_size(sentences, keep, name):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(edition, "_BATCH", 3)
        corpus = Corpus.from_texts({name: sentences}, keep_tokens=keep)
    part = corpus[name]
    expected = [part.tokenizer(sentence) for sentence in sentences]
    assert [corpus.tokens(name, key) for key in corpus.ids] == expected
    assert dict(zip(part.words, part.counts, strict=True)) == Counter(t for line in expected for t in line)
    assert (np.diff(part.counts) <= 0).all()


@given(st.lists(st.tuples(st.text("abc ", max_size=8), st.booleans()), max_size=8))
def test_dropping_sentences_is_like_never_having_had_them(rows):
    corpus = Corpus.from_texts({"eng": [sentence for sentence, _ in rows]})
    kept = {str(number): sentence for number, (sentence, keep) in enumerate(rows, 1) if keep}
    direct = Corpus.from_texts({"eng": list(kept.values())}, list(kept))
    assert corpus.keep(kept).fingerprint() == direct.fingerprint()
    assert corpus.drop(set(corpus.ids) - set(kept)).fingerprint() == direct.fingerprint()


def test_editions_are_found_by_name_code_or_language():
    editions = ["eng-kjv", "eng-web", "de-DE", "French", "draft"]
    asked = ["ENG-WEB", "eng", "en", "German", "deu", "ger", "fr", "Draft"]
    assert [editions.index(find_edition(name, editions)) for name in asked] == [1, 0, 0, 2, 2, 2, 3, 4]
    assert [language_of(name) for name in ("Greek", "Swahili", "English (UK)")] == ["ell", "swa", "eng"]
    assert language_name("deu-elberfelder") == "German"
    with pytest.raises(CocoError, match="eng-kjv, eng-web"):
        find_edition("spa", editions)


@pytest.mark.parametrize(
    ("asked", "editions"),
    [
        (["ar", "ara", "Arabic", "standard arabic"], ["arz-x", "arb-vandyke"]),
        (["ar", "arabic"], ["heb", "arz-x"]),
        (["arabic"], ["arb-vandyke", "ara-x"]),
        (["fa", "persian", "Farsi"], ["prs-x", "pes-old"]),
        (["sw", "swahili"], ["swc", "swh"]),
        (["no", "norwegian", "bokmål"], ["nno", "nob"]),
        (["zh", "chinese", "mandarin"], ["yue", "cmn-cuv"]),
        (["cmn", "mandarin"], ["ja", "zh_CN"]),
        (["frisian"], ["nld", "fry"]),
    ],
)
def test_a_broad_name_finds_its_standard_form(asked, editions):
    assert {find_edition(name, editions) for name in asked} == {editions[-1]}


@pytest.mark.parametrize("name", ["malay", "german", "cantonese", "arz", "nn", "frisian", ""])
def test_a_related_language_is_no_substitute(name):
    with pytest.raises(CocoError, match="no edition"):
        find_edition(name, ["ind", "gsw", "zh", "arb", "nob", "fry", "frr"])

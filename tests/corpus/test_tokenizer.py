import json
import unicodedata
from collections import Counter
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import planted
from coco import CocoError, Corpus
from coco.corpus import edition
from coco.corpus.languages import find_edition, is_language, language_name, language_of
from coco.corpus.tokenizer import Tokenizer

AWKWARD = "ʼ`˥˗:·ﬁ\u200fab Il'’‘é\u0301İıΣς-.,\t\n\r\u00a0\u2028\u200b\u200d\u00adक्षא\u05b8أ猫在睡ทรู😀𐌰1"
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
        ("heb", 'צה"ל צה״ל', 'צה"ל צה"ל'),
        ("cat", "L'il·lusió iŀlusió", "l' il·lusió il·lusió"),
        ("ell", "λόγος· και", "λόγος και"),
        ("swe", "FN:s 3:e möte: 3:16", "fn:s 3:e möte 3 16"),
        ("ceb", "Nag-ingon, nag‑ingon - 3-4 猫", "nag-ingon nag-ingon 3 4 猫"),
        ("hup", "xo:ł ta:k", "xo:ł ta:k"),
        ("spa", "dijo:ven y: sí", "dijo ven y sí"),
        ("fra", "dit-il", "dit il"),
        ("dnj", "꞊Gba ˗gba gba˗ ma˥˩ ji˜a ˜", "꞊gba ˗gba gba˗ ma˥˩ ji˜a"),
        ("ukr", "м'ясо м’ясо мʼясо м`ясо", "м'ясо м'ясо м'ясо м'ясо"),
        ("pes", "يك یک ﻳﻚ", "یک یک یک"),
        ("arb", "كريم کریم", "كريم كريم"),
        ("pus", "سړي سړی", "سړي سړی"),
        ("rus", "За́мок замо́к", "замок замок"),
        ("mkd", "ќе", "ќе"),
        ("ron", "şi și", "și și"),
        ("mal", "അവന്\u200d അവൻ", "അവൻ അവൻ"),
        ("hye", "Ինչո՞ւ", "ինչու"),
        ("eng", "ﬁsh ＦＩＳＨ", "fish fish"),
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


def test_hyphens_are_learnt_to_part_words_where_both_sides_stand_alone():
    verbs = [planted.spell(n, "x") for n in range(40)]
    texts = {"draft": [f"il {w} {w}-il" for w in verbs], "other": [f"{w} mag-{w} {w}-{w}" for w in verbs]}
    corpus = Corpus.from_texts(texts)
    assert [len(corpus.tokens(name, "1")) for name in texts] == [4, 3]


def test_a_typed_apostrophe_finds_a_glottal_stop_while_quotes_stay_quotes():
    part = Corpus.from_texts({"quc": ["‘ri jaʼ’ cheʼ riʼ"]})["quc"]
    assert part.sentence(0) == part.tokenizer("ri ja' che' ri'") == ["ri", "ja'", "che'", "ri'"]


def test_a_saved_tokenizer_comes_back_and_one_of_format_1_cuts_as_it_did():
    learnt = Corpus.from_texts({"pes": ["يك"]})["pes"].tokenizer
    assert Tokenizer.from_saved(json.loads(json.dumps(asdict(learnt)))) == learnt
    old = Tokenizer.from_saved({"keep_tokens": False, "edge_apostrophes": False, "clitics": ["l"]})
    assert old("L’il·lusió EU:n pag-ibig ji˜a мʼя́") == "l' il lusió eu n pag ibig ji a мʼя́".split()  # noqa: SIM905


def test_the_direction_follows_the_script():
    corpus = Corpus.from_texts({"a": ["מים 1 2 3"], "b": ["ماء بارد x"], "c": ["water"], "d": [""]})
    assert [part.direction for part in corpus.parts.values()] == ["rtl", "rtl", "ltr", "ltr"]


def test_a_bibles_initials_are_no_language():
    names = ["KJV", "niv", "web-2020", "TKD", "src", "ENG", "kjv-nt", "ceb"]
    assert [name for name in names if is_language(name)] == ["ENG", "kjv-nt", "ceb"]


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

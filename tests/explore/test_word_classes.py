import numpy as np
import pytest

import coco
from coco.explore.classes import class_likeness
from coco.explore.network import colexifications
from coco.lexicon.index import index_of
from planted import EDITIONS, spell

NOUNS, VERBS, ARTICLES, AUXILIARIES = range(10, 130), range(130, 250), range(3), range(3, 6)
NOUN, OTHER_NOUN, VERB = 20, 21, 140


@pytest.fixture(scope="module")
def space():
    """Nouns follow articles and verbs auxiliaries. Translators use NOUN for a noun and a verb alike."""
    rng = np.random.default_rng(0)
    slots = [ARTICLES, NOUNS, AUXILIARIES, VERBS, ARTICLES, NOUNS, AUXILIARIES, VERBS]
    hidden = np.column_stack([rng.choice(slot, 1500) for slot in slots])
    texts = {}
    for edition in EDITIONS[:5]:
        meanings = hidden.copy()
        if edition != "eng":
            meanings[(meanings == OTHER_NOUN) & (rng.random(hidden.shape) < 0.1)] = NOUN
            meanings[(meanings == VERB) & (rng.random(hidden.shape) < 0.15)] = NOUN
        texts[edition] = [" ".join(spell(meaning, edition) for meaning in line) for line in meanings.tolist()]
    return coco.train(coco.Corpus.from_texts(texts), "sid", epochs=1)


def test_words_are_more_like_those_of_their_own_class(space):
    index = index_of(space.links, "eng")
    is_noun = {spell(meaning, "eng"): meaning in NOUNS for meaning in (*NOUNS, *VERBS)}
    lexemes = np.array([n for n, word in enumerate(index.lexemes.headwords) if word in is_noun])
    nouns = np.array([is_noun[index.lexemes.headwords[n]] for n in lexemes])
    first, second = np.triu_indices(len(lexemes), 1)
    likeness, same = class_likeness(index, lexemes[first], lexemes[second]), nouns[first] == nouns[second]
    assert likeness[same].mean() > 0.8
    assert likeness[same].min() > likeness[~same].max()


def test_a_word_of_the_same_class_leads_one_that_is_mixed_a_little_more(space):
    partners = colexifications(space, "eng", word=spell(NOUN, "eng")).second
    assert partners[:2].tolist() == [spell(OTHER_NOUN, "eng"), spell(VERB, "eng")]

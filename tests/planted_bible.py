"""Two ciphered gospels with real names, numbers and key terms, and a Finnish draft of them that inflects."""

from functools import cache

import numpy as np

import coco
from planted import spell

IDS = [
    f"{book}{chapter:03}{verse:03}" for book in (40, 41) for chapter in range(1, 11) for verse in range(1, 31)
]
EDITIONS = ("eng", "nld", "fra", "fin")
# The Finnish has three cases, which the others do not mark.
WORDS = [
    ("Capernaum", "Kapernaüm", "Capharnaüm", "Kapernaum Kapernaumiin Kapernaumissa"),
    ("Peter", "Petrus", "Pierre", "Pietar Pietariin Pietarissa"),
    ("James", "Jakobus", "Jacques", "Jaakob Jaakobiin Jaakobissa"),
    ("two", "twee", "deux", "kaksi"),
    ("five", "vijf", "cinq", "viisi"),
    ("seven", "zeven", "sept", "seitsemän"),
    ("three", "drie", "trois", "kolme"),
    ("four", "vier", "quatre", "neljä"),
    ("nine", "negen", "neuf", "yhdeksän"),
    ("faith", "geloof", "foi", "usko"),
    ("unbelief", "ongeloof", "incrédulité", "epäusko"),
    ("holy spirit", "heilige geest", "esprit saint", "pyhä_henki pyhän_hengen pyhää_henkeä"),
    ("evil spirit", "boze geest", "esprit mauvais", "paha_henki pahan_hengen pahaa_henkeä"),
    ("disciple disciples", "discipel", "disciple", "oppilas"),
]


@cache
def _texts():
    rng = np.random.default_rng(0)
    weights = 1 / np.arange(3, 153)
    texts = {edition: {} for edition in EDITIONS}
    for key in IDS:
        hidden = list(rng.choice(150, rng.integers(7, 26), p=weights / weights.sum()))
        if rng.random() < 0.85:
            hidden.insert(rng.integers(1, len(hidden)), WORDS[rng.integers(len(WORDS))])
        for number, edition in enumerate(EDITIONS):
            words = []
            for meaning in hidden:
                if not isinstance(meaning, tuple):
                    inflected = edition == "fin" and meaning > 20
                    words.append(
                        _spell(meaning, edition) + (rng.choice(["", "iin", "issa"]) if inflected else "")
                    )
                elif edition == "fin" or meaning[0].startswith("disciple"):
                    words.append(rng.choice(meaning[number].split()).replace("_", " "))
                else:
                    words.append(meaning[number])
            texts[edition][key] = " ".join(words) + "."
    return texts


_spell = cache(spell)


def text(edition):
    """ID → sentence, to change at will."""
    return dict(_texts()[edition])


def having(word, edition="eng"):
    """The IDs of the sentences with a word or phrase."""
    return [key for key, sentence in _texts()[edition].items() if f" {word} " in f" {sentence[:-1]} "]


def corpus_of(sentences, name="fin"):
    return coco.Corpus.from_texts({name: list(sentences.values())}, list(sentences))


def write(sentences, path):
    path.write_text("".join(f"{key}\t{sentence}\n" for key, sentence in sentences.items()), encoding="utf-8")
    return path


@cache
def space():
    """A space of the three other editions."""
    texts = {edition: list(text(edition).values()) for edition in EDITIONS[:3]}
    return coco.train(coco.Corpus.from_texts(texts, IDS), dimensions=32)


def faulty():
    """The draft with one fault of each kind, and the ID of each under its problem."""
    draft, long = text("fin"), [key for key, sentence in text("fin").items() if len(sentence.split()) > 20]
    kinds = ["other text", "omitted", "added", "replaced", "untranslated", "missing"]
    planted = dict(zip(kinds, long[::9], strict=False))
    words, other = {kind: draft[key].split() for kind, key in planted.items()}, draft[long[-1]].split()
    draft[planted["other text"]] = draft[long[-2]]
    draft[planted["omitted"]] = " ".join(words["omitted"][:9])
    draft[planted["added"]] = " ".join(words["added"] + other[:12])
    draft[planted["replaced"]] = " ".join(words["replaced"][:6] + other[:8] + words["replaced"][14:])
    draft[planted["untranslated"]] = text("eng")[planted["untranslated"]]
    del draft[planted["missing"]]
    for kind, old, new in (("name", "Pietar", "Jaakob"), ("number", "viisi", "seitsemän")):
        planted[kind] = [key for key in having(old, "fin") if key not in planted.values()][-1]
        draft[planted[kind]] = draft[planted[kind]].replace(old, new)
    return draft, planted

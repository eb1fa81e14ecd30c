"""Recognising a form that the text lacks as an inflection of a word that it has."""

import unicodedata

from rapidfuzz.distance import Prefix

from coco.lexicon.index import Index

_STEM = 4  # the fewest letters in common; an accent or a part of a Korean syllable is a letter
_AFFIX = 5  # the most letters that either form has besides
_RECURRING = 0.01  # of the lexemes, must show the same change


def inflected_from(index: Index, token: str) -> str:
    """The form from which `token` differs as the forms of many of the edition's lexemes do, or "".

    `shepherded` is to `shepherd` as hundreds of forms are to another. `chair` is to `hair` as none is.
    """
    forms = [unicodedata.normalize("NFD", word) for word in index.part.words]
    token, lexemes = unicodedata.normalize("NFD", token), index.lexemes.of_form.tolist()
    found = []
    for step in (1, -1):  # endings, then beginnings
        word, known = token[::step], [form[::step] for form in forms]
        lexeme_of, start = dict(zip(known, lexemes, strict=True)), word[: max(_STEM, len(word) - _AFFIX)]
        for number, form in enumerate(known):
            if len(word) >= _STEM and form.startswith(start):
                stem = Prefix.similarity(word, form)
                if len(form) - stem <= _AFFIX and _is_regular(lexeme_of, word[stem:], form[stem:], index):
                    found.append((-stem, number))
    return index.part.words[min(found)[1]] if found else ""


def _is_regular(lexeme_of: dict[str, int], ending: str, other: str, index: Index) -> bool:
    """Whether many lexemes have a form with each ending, and forms that differ so are mostly one lexeme."""
    stems = (form.removesuffix(ending) for form in lexeme_of if form.endswith(ending))
    pairs = [
        (stem + ending, stem + other) for stem in stems if len(stem) >= _STEM and stem + other in lexeme_of
    ]
    joined = sum(lexeme_of[first] == lexeme_of[second] for first, second in pairs)
    return joined >= max(3, _RECURRING * len(index.counts) ** 0.8, len(pairs) / 2)

"""Other words of an edition that lie near a word in meaning."""

from coco.lexicon.index import index_of
from coco.lexicon.occurrences import find, lexemes_at
from coco.lexicon.patterns import matching
from coco.lexicon.written import written
from coco.space.space import Space

_FAMILIAR = 4  # occurrences; a rarer word is near whatever shares its sentences


def related_words(space: Space, word: str, edition: str, k: int = 6) -> list[str]:
    """The headwords of up to `k` of the word's `neighbours` in its own edition, without its own forms.

    >>> "waters" in explore.related_words(space, "water", "eng")
    False
    """
    if not space.query(word, edition).vector.any():
        return []
    index = index_of(space.links, edition)
    own = {lexeme for lexemes in lexemes_at(index, find(space.links, word, edition)) for lexeme in lexemes}
    near = space.neighbours(word, edition, 10 * k, editions=[edition])["word"]
    lexemes = dict.fromkeys(
        index.lexemes.of_form[form] for text in near for form in matching(index.part, text)
    )
    others = [lexeme for lexeme in lexemes if lexeme not in own and index.counts[lexeme] >= _FAMILIAR]
    return [written(index, index.places([index.headword(lexeme)])) for lexeme in others[:k]]

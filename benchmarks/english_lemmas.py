"""English lemmas by rule, from which `lexemes.py` learns how a language with few endings behaves.

The rules and the list are model-labelled.
"""

import re

_IRREGULAR = """
be am is are was were been being|have has had|do does did done|go went gone|say said|make made|come came
take took taken|give gave given|see saw seen|know knew known|speak spoke spoken|write wrote written
hear heard|tell told|send sent|bring brought|find found|stand stood|sit sat|eat ate eaten|drink drank drunk
fall fell fallen|keep kept|leave left|lead led|lay laid|hold held|think thought|teach taught|seek sought
buy bought|sell sold|build built|rise rose risen|arise arose arisen|become became|begin began begun
bear bore borne|break broke broken|bind bound|choose chose chosen|draw drew drawn|drive drove driven
feed fed|flee fled|forgive forgave forgiven|get got gotten|grow grew grown|hide hid hidden|lose lost
meet met|pay paid|run ran|sleep slept|strike struck|swear swore sworn|throw threw thrown
understand understood|weep wept|catch caught|fight fought|sing sang|shine shone|steal stole|tear tore torn
wear wore|show shown|sow sown|overcome overcame|die dying|lie lying|spend spent|man men|woman women
child children|wife wives|foot feet|tooth teeth|loaf loaves|thief thieves|wolf wolves|ox oxen
this these|that those|who whom whose|a an|yourself yourselves
"""
_ENDINGS = [
    ("(s)'|'s", r"\1"),
    ("ie[sd]", "y"),
    ("(?<!s)s", ""),
    ("(?<=[sxzho])es", ""),
    ("ed|ing", "e"),
    ("ed|ing", ""),
    (r"(.)\1(?:ed|ing)", r"\1"),
]
_WHOLE = re.compile("as|is|his|its|us|this|has|was|(th|k|br|s|r|spr|w|even)ing|(se|ne|fe|r|b|we|de)ed|news")


def english_lemmas(words: list[str]) -> dict[str, str]:
    """The lemma of each word, where the text has that lemma too."""
    known = set(words)
    listed = {form: forms[0] for forms in map(str.split, re.split(r"[|\n]", _IRREGULAR)) for form in forms}

    def lemma(word: str) -> str:
        if word in listed or _WHOLE.fullmatch(word):
            return listed.get(word, word)
        stems = (re.sub(f"(?:{ending})$", instead, word) for ending, instead in _ENDINGS)
        return next((lemma(stem) for stem in stems if stem != word and len(stem) > 1 and stem in known), word)

    found = {word: lemma(word) for word in words}
    return {
        word: base
        for word, base in found.items()
        if _WHOLE.fullmatch(base) or not re.search("(ed|ing|[^s]s)$", base)
    }

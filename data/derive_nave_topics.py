"""Derive nave-topics.tsv from Nave's Topical Bible (Orville J. Nave; public domain), in CrossWire's edition.

    apt-get install sword-dict-naves libsword-utils
    mod2imp Nave | python data/derive_nave_topics.py > data/nave-topics.tsv

A chapter has a topic if Nave cites at least four of its verses there. The fifteen topics with most such
chapters are kept, as the TED corpus keeps its fifteen commonest keywords.
"""

import re
import sys
from collections import Counter, defaultdict

TOPICS, VERSES = 15, 4
_OSIS = """
Gen Exod Lev Num Deut Josh Judg Ruth 1Sam 2Sam 1Kgs 2Kgs 1Chr 2Chr Ezra Neh Esth Job Ps Prov Eccl Song Isa Jer
Lam Ezek Dan Hos Joel Amos Obad Jonah Mic Nah Hab Zeph Hag Zech Mal Matt Mark Luke John Acts Rom 1Cor 2Cor Gal
Eph Phil Col 1Thess 2Thess 1Tim 2Tim Titus Phlm Heb Jas 1Pet 2Pet 1John 2John 3John Jude Rev
"""
BOOKS = {name: number for number, name in enumerate(_OSIS.split(), 1)}
_REFERENCE = re.compile(r'osisRef="(\w+)\.(\d+)(?:\.(\d+))?(?:-\1\.(\d+)(?:\.(\d+))?)?"')
_LAST_VERSE = 176  # of the longest chapter; stands for the end of any


def cited_chapters(entry: str) -> set[str]:
    """The chapters, as five digits, of which an entry cites enough verses."""
    verses = defaultdict(set)
    for book, first, start, last, end in _REFERENCE.findall(entry):
        for chapter in range(int(first), int(last or first) + 1) if book in BOOKS else ():
            low = int(start or 1) if chapter == int(first) else 1
            high = (
                int((end if last else start) or _LAST_VERSE) if chapter == int(last or first) else _LAST_VERSE
            )
            verses[f"{BOOKS[book]:02}{chapter:03}"].update(range(low, high + 1))
    return {chapter for chapter, cited in verses.items() if len(cited) >= VERSES}


def main() -> None:
    entries = (entry.partition("\n") for entry in sys.stdin.buffer.read().decode().split("$$$"))
    chapters = {topic.lower(): cited_chapters(text) for topic, _, text in entries}
    common = sorted(
        topic for topic, _ in Counter({t: len(c) for t, c in chapters.items()}).most_common(TOPICS)
    )
    print("chapter\ttopics")
    for chapter in sorted(set().union(*(chapters[topic] for topic in common))):
        print(chapter, "; ".join(topic for topic in common if chapter in chapters[topic]), sep="\t")


if __name__ == "__main__":
    main()

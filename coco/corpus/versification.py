"""From the Hebrew Bible's verse numbers, which eBible uses, to the English ones of the other formats."""

import re
from bisect import bisect_right

from coco.corpus.verses import BOOK_NUMBERS, verse_id

# "32:2=32:1": from 32:2 to the chapter's end, or to its next entry, the English numbers count on from 32:1.
_MOVES = """
GEN 32:1=31:55 32:2=32:1
EXO 7:26=8:1 8:1=8:5 21:37=22:1 22:1=22:2
LEV 5:20=6:1 6:1=6:8
NUM 17:1=16:36 17:16=17:1 25:19=26:1 30:1=29:40 30:2=30:1
DEU 13:1=12:32 13:2=13:1 23:1=22:30 23:2=23:1 28:69=29:1 29:1=29:2
1SA 21:1=20:42 21:2=21:1 24:1=23:29 24:2=24:1
2SA 19:1=18:33 19:2=19:1
1KI 5:1=4:21 5:15=5:1 22:44=22:43
2KI 12:1=11:21 12:2=12:1
1CH 5:27=6:1 6:1=6:16 12:5=12:4
2CH 1:18=2:1 2:1=2:2 13:23=14:1 14:1=14:2
NEH 3:33=4:1 4:1=4:7 7:68=7:69 10:1=9:38 10:2=10:1
JOB 40:25=41:1 41:1=41:9
ECC 4:17=5:1 5:1=5:2
SNG 7:1=6:13 7:2=7:1
ISA 8:23=9:1 9:1=9:2 64:1=64:2
JER 8:23=9:1 9:1=9:2
EZK 21:1=20:45 21:6=21:1
DAN 3:31=4:1 4:1=4:4 6:1=5:31 6:2=6:1
HOS 2:1=1:10 2:3=2:1 12:1=11:12 12:2=12:1 14:1=13:16 14:2=14:1
JOL 3:1=2:28 4:1=3:1
JON 2:1=1:17 2:2=2:1
MIC 4:14=5:1 5:1=5:2
NAM 2:1=1:15 2:2=2:1
ZEC 2:1=1:18 2:5=2:1
MAL 3:19=4:1
"""
# Psalms whose heading is verse 1 in Hebrew, and those where it is verses 1 and 2.
_SHORT_HEADINGS = """
3 4 5 6 7 8 9 12 13 18 19 20 21 22 30 31 34 36 38 39 40 41 42 44 45 46 47 48 49 53 55 56 57 58 59 61 62 63
64 65 67 68 69 70 75 76 77 80 81 83 84 85 88 89 92 102 108 140 142
"""
_LONG_HEADINGS = "51 52 54 60"
_ONLY_IN_HEBREW_NUMBERING = "39003024"  # Malachi 3:24


def english_numbers(ids: list[str]) -> list[str]:
    """The English ID for each verse of a list, or "" for a psalm's heading. An English list is unchanged."""
    if _ONLY_IN_HEBREW_NUMBERING not in ids:
        return ids
    moves = {}
    for book, entries in (line.split(" ", 1) for line in _MOVES.strip().splitlines()):
        for numbers in re.findall(r"(\d+):(\d+)=(\d+):(\d+)", entries):
            chapter, verse, new_chapter, new_verse = map(int, numbers)
            moves[verse_id(BOOK_NUMBERS[book], chapter, verse)] = (new_chapter, new_verse - verse)
    for step, psalms in [(-1, _SHORT_HEADINGS), (-2, _LONG_HEADINGS)]:
        moves |= {
            verse_id(BOOK_NUMBERS["PSA"], psalm, 1): (psalm, step) for psalm in map(int, psalms.split())
        }
    starts = sorted(moves)

    def move(verse: str) -> str:
        start = starts[bisect_right(starts, verse) - 1]
        if start[:5] != verse[:5]:
            return verse
        chapter, step = moves[start]
        number = int(verse[5:]) + step
        return verse_id(int(verse[:2]), chapter, number) if number > 0 else ""

    return [move(verse) for verse in ids]

"""Anymalign's inner loop: draw subsamples, and find the perfect alignments in each.

Each line has a random 32-bit mark, and a word's signature in a subsample is the XOR of the marks of its
lines. Words with equal signatures occur in the same lines, so a subsample takes time linear in its tokens.

The steps are short loops without branches, which no processor could predict here: a list is filtered by
writing each item and advancing only past those to keep. Indices are unsigned, so numba need not wrap them.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from coco.corpus.corpus import Corpus

END = 0  # the token after each edition's part of a line

# A word's signature in a subsample, and 1 + the token that has always followed it there, else 1 + END.
_WORD = np.dtype([("signature", "u4"), ("follower", "i4")], align=True)
_EDITION = 1 << 32  # a place is a token's position in its line, plus this for each edition before it
_GAP, _START = (
    1 << 7,
    8,
)  # a member is one number: its length, a bit for a gap in it, and above those its start


class Stream(NamedTuple):
    """A corpus line by line: line `i` is `tokens[offsets[i]:offsets[i + 1]]`, one edition after another."""

    tokens: np.ndarray  # int32
    offsets: np.ndarray
    bases: np.ndarray  # word `w` of edition `e` is the token `bases[e] + w`
    rows: np.ndarray  # the corpus's row for each line
    sizes: np.ndarray  # the chance that a subsample has at most 2, 3, ... lines


class Found(NamedTuple):
    """Distinct alignments, and each time that one was found."""

    keys: np.ndarray  # a 64-bit hash of each alignment's members
    sizes: np.ndarray  # members of each alignment
    starts: np.ndarray  # of each member, in the stream's tokens
    lengths: np.ndarray  # of each member
    hit_keys: np.ndarray
    hit_lines: np.ndarray


def make_stream(corpus: Corpus) -> Stream:
    """Lay out the sentences that two or more editions have."""
    parts = list(corpus.parts.values())
    rows = np.flatnonzero(sum(part.lengths > 0 for part in parts) >= 2)
    lengths = sum(part.lengths[rows] + 1 for part in parts)
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    bases = np.cumsum([END + 1, *(len(part.vocabulary) for part in parts)])
    tokens, cursors = np.full(offsets[-1], END, np.int32), offsets[:-1].copy()
    for part, base in zip(parts, bases, strict=False):
        _interleave(part.tokens + np.int32(base), part.offsets[rows], part.offsets[rows + 1], tokens, cursors)
    k = np.arange(2, max(len(rows), 2) + 1)
    sizes = np.cumsum(-1 / (k * np.log1p(-k / (k[-1] + 1))))  # Lardilleux and Lepage's weights
    return Stream(tokens, offsets, bases, rows, sizes / sizes[-1])


@njit(cache=True, nogil=True)
def _interleave(
    source: np.ndarray, starts: np.ndarray, ends: np.ndarray, out: np.ndarray, at: np.ndarray
) -> None:
    for line in range(len(starts)):
        for place in range(starts[line], ends[line]):
            out[at[line]] = source[place]
            at[line] += 1
        at[line] += 1


def draw(stream: Stream, samples: int, seed: int, block: int) -> tuple[np.ndarray, np.ndarray]:
    """A block of subsamples: subsample `i` is `lines[bounds[i]:bounds[i + 1]]`."""
    count = len(stream.rows)
    for_sizes, for_lines = np.random.default_rng([seed, block]).spawn(2)
    sizes = np.minimum(np.searchsorted(stream.sizes, for_sizes.random(samples)) + 2, count)
    bounds = np.concatenate([[0], np.cumsum(sizes)])
    lines = np.empty(bounds[-1], np.int64)
    _choose(np.arange(count), bounds, for_lines.random(len(lines)), lines)
    return lines, bounds


@njit(cache=True, nogil=True)
def _choose(deck: np.ndarray, bounds: np.ndarray, uniform: np.ndarray, lines: np.ndarray) -> None:
    """Fill `lines` by a partial Fisher–Yates shuffle of `deck` for each subsample."""
    for sample in range(len(bounds) - 1):
        for i in range(bounds[sample + 1] - bounds[sample]):
            j = i + int(uniform[bounds[sample] + i] * (len(deck) - i))
            deck[i], deck[j] = deck[j], deck[i]
            lines[bounds[sample] + i] = deck[i]


def align(stream: Stream, lines: np.ndarray, bounds: np.ndarray, min_editions: int, max_ngram: int) -> Found:
    """The perfect alignments of the subsamples `lines[bounds[i]:bounds[i + 1]]`."""
    longest = int((stream.offsets[lines + 1] - stream.offsets[lines]).max(initial=1))
    words = np.zeros(stream.bases[-1], _WORD)
    hits, members = _align(
        stream.tokens, stream.offsets, lines, bounds, min_editions, max_ngram, words, longest
    )
    keys, hit_lines, sizes = hits.reshape(-1, 3).T
    new, lengths = sizes > 0, (members % _GAP).astype(np.uint8)
    return Found(keys[new], sizes[new], members >> _START, lengths, keys.copy(), hit_lines.copy())


@njit(inline="always")
def _mix(value: int) -> Any:
    """The SplitMix64 hash."""
    x = np.uint64(value) + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(x ^ x >> np.uint64(31))


@njit(cache=True, nogil=True)
def _align(
    tokens: np.ndarray,
    offsets: np.ndarray,
    lines: np.ndarray,
    bounds: np.ndarray,
    min_editions: int,
    max_ngram: int,
    words: np.ndarray,
    longest: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Hits as triples (key, line, members or 0 if seen before), and the members of the new ones."""
    hits, members, seen = [0][:0], [0][:0], {np.int64(0)}
    candidates = [0][:0]  # for each: its line, its number of members, and those
    group, places, ordered, ends, found = np.empty((5, longest + 1), np.int64)
    signatures, ordered_signatures = np.empty((2, longest), np.uint32)
    table = np.empty(4 * longest, np.int32)
    for sample in range(len(bounds) - 1):
        chosen = lines[bounds[sample] : bounds[sample + 1]]
        for line in chosen:
            _sign(tokens[offsets[line] : offsets[line + 1]], np.uint32(_mix(line)), words, signatures)
        for line in chosen:
            text = tokens[offsets[line] : offsets[line + 1]]
            size, count = _split(text, np.uint32(_mix(line)), words, group, places, signatures)
            size = _members(group, size, max_ngram, False, found)
            if size >= min_editions:
                _propose(line, offsets[line], found[:size], candidates)
            count, mask = _frequent(places, signatures, count, min_editions, table)
            _follow(text, places, count, words)
            start = 0
            for slot in range(
                _order(places, signatures, count, table, mask, ordered, ordered_signatures, ends)
            ):
                end = ends[slot]
                while end - start >= min_editions:
                    size = _take_group(ordered, ordered_signatures, start, end, group)
                    end -= size
                    size = _members(group, size, max_ngram, True, found)
                    if size >= min_editions:
                        _propose(line, offsets[line], found[:size], candidates)
                start = ends[slot]
        _confirm(tokens, candidates, min_editions, words, seen, hits, members)
        for line in chosen:
            for place in range(np.uint64(offsets[line]), np.uint64(offsets[line + 1])):
                word = words[np.uint32(tokens[place])]
                word.signature = word.follower = 0
    return np.array(hits), np.array(members)


@njit(cache=True, nogil=True)
def _sign(text: np.ndarray, mark: np.uint32, words: np.ndarray, before: np.ndarray) -> None:
    """Add a line's mark to its words. All are read before any is written, so a repeated word gets it once."""
    for place in range(len(text)):
        before[place] = words[np.uint32(text[place])].signature
    for place in range(len(text)):
        words[np.uint32(text[place])].signature = before[place] ^ mark


@njit(cache=True, nogil=True)
def _split(
    text: np.ndarray,
    mark: np.uint32,
    words: np.ndarray,
    own: np.ndarray,
    places: np.ndarray,
    signatures: np.ndarray,
) -> tuple[int, int]:
    """List and count the places of the words in this line alone, and the others with their signatures."""
    owned = others = place = 0
    for i in range(len(text)):
        signature, end = words[np.uint32(text[i])].signature, text[i] == END
        own[np.uint64(owned)] = places[np.uint64(others)] = place
        signatures[np.uint64(others)] = signature
        owned += (signature == mark) & ~end
        others += (signature != mark) & ~end
        place += 1 + end * _EDITION
    return owned, others


@njit(cache=True, nogil=True)
def _frequent(
    places: np.ndarray, signatures: np.ndarray, count: int, least: int, table: np.ndarray
) -> tuple[int, int]:
    """Count signatures in the slots of a hash table, and keep the places whose slot has `least` or more.

    Returns how many are kept, and the mask that gives a signature's slot.
    """
    size, kept = 1, 0
    while size < 2 * count:
        size *= 2
    for slot in range(size):
        table[slot] = 0
    for i in range(count):
        table[np.uint32(signatures[i] & size - 1)] += 1
    for i in range(count):
        signature = signatures[i]
        places[np.uint64(kept)], signatures[np.uint64(kept)] = places[i], signature
        kept += table[np.uint32(signature & size - 1)] >= least
    return kept, size - 1


@njit(cache=True, nogil=True)
def _follow(text: np.ndarray, places: np.ndarray, count: int, words: np.ndarray) -> None:
    """Note what follows these places. A group with enough words for a concept is kept in all its lines."""
    for i in range(count):
        word, follower = words[np.uint32(text[np.uint32(places[i])])], text[np.uint32(places[i] + 1)]
        word.follower = 1 + follower * ((word.follower == 0) | (word.follower == 1 + follower))


@njit(cache=True, nogil=True)
def _order(
    places: np.ndarray,
    signatures: np.ndarray,
    count: int,
    table: np.ndarray,
    mask: int,
    ordered: np.ndarray,
    ordered_signatures: np.ndarray,
    ends: np.ndarray,
) -> int:
    """A counting sort by slot, whose count becomes its negated cursor. Lists and counts the slots' `ends`."""
    slots = end = 0
    for i in range(count):
        slot = np.uint32(signatures[i] & mask)
        cursor = -table[slot]
        if cursor < 0:
            cursor, end = end, end - cursor
            ends[slots] = end
            slots += 1
        ordered[np.uint32(cursor)], ordered_signatures[np.uint32(cursor)] = places[i], signatures[i]
        table[slot] = -cursor - 1
    return slots


@njit(cache=True, nogil=True)
def _take_group(places: np.ndarray, signatures: np.ndarray, start: int, end: int, group: np.ndarray) -> int:
    """Move to `group`, and count, the places from `start` to `end` that have the first one's signature."""
    wanted, size, left = signatures[start], 0, start
    for i in range(np.uint64(start), np.uint64(end)):
        signature = signatures[i]
        group[np.uint64(size)] = places[np.uint64(left)] = places[i]
        signatures[np.uint64(left)] = signature
        size += signature == wanted
        left += signature != wanted
    return size


@njit(cache=True, nogil=True)
def _members(group: np.ndarray, count: int, max_ngram: int, recurs: bool, found: np.ndarray) -> int:
    """List a group's member in each edition, and count them.

    A member runs from the group's first word to its last. Other words may lie between, as in "mount of
    olives", only if the group `recurs` in another line and the first word always has the same follower.
    """
    editions, size, latest = 0, 0, -1
    for i in range(count):
        found[np.uint64(editions)] = i
        editions += group[i] // _EDITION != latest
        latest = group[i] // _EDITION
    found[editions] = count
    for edition in range(editions):
        start, end = found[edition], found[edition + 1]
        first = group[np.uint64(start)]
        length = group[np.uint64(end - 1)] + 1 - first
        gap = length != end - start
        found[np.uint64(size)] = (first % _EDITION << _START) + gap * _GAP + length
        size += (length <= max_ngram) & (recurs | ~gap)
    return size


@njit(cache=True, nogil=True)
def _propose(line: int, offset: int, found: np.ndarray, candidates: list[int]) -> None:
    candidates.append(line)
    candidates.append(len(found))
    for member in found:
        candidates.append(member + (offset << _START))


@njit(cache=True, nogil=True)
def _confirm(
    tokens: np.ndarray,
    candidates: list[int],
    min_editions: int,
    words: np.ndarray,
    seen: set[Any],
    hits: list[int],
    members: list[int],
) -> None:
    """Empty `candidates` into `hits` and `members`, now that every line has shown its words' followers."""
    at = 0
    while at < len(candidates):
        line, first = candidates[at], at + 2
        at, size, key = first + candidates[at + 1], 0, 0
        for i in range(first, at):
            member = candidates[i]
            start = member >> _START
            if not member & _GAP or words[tokens[start]].follower != 1 + END:
                key += hash_tokens(tokens, start, start + member % _GAP)
                candidates[first + size] = member
                size += 1
        if size >= min_editions:
            size *= key not in seen
            seen.add(key)
            for value in (key, line, size):
                hits.append(value)
            for i in range(first, first + size):
                members.append(candidates[i])
    candidates.clear()


@njit(inline="always")
def hash_tokens(tokens: np.ndarray, start: int, end: int) -> int:
    value = 0
    for place in range(start, end):
        value = _mix(value + tokens[place])
    return value

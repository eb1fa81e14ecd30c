"""Anymalign's inner loop: draw subsamples, and find the perfect alignments in each.

Each line has a random 64-bit mark, and a word's signature in a subsample is the XOR of the marks of its
lines. Words with equal signatures occur in the same lines, so a subsample takes time linear in its tokens.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from coco.corpus.corpus import Corpus

END = 0  # the token after each edition's part of a line

# A word's signature so far, the last visit to a line that had it, and the token that has always followed it
# (else END). Nothing is ever cleared: an entry from an earlier subsample counts as blank.
_WORD = np.dtype([("signature", "i8"), ("visit", "i4"), ("follower", "i4")], align=True)
# The words of a line that share a signature. `first` and `last` are the ticks of those in the latest edition,
# and `short` counts the editions in which they lie close enough together.
_GROUP = np.dtype([("signature", "i8"), ("first", "i8"), ("last", "i8"), ("short", "i8")], align=True)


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
    scratch = np.zeros(stream.bases[-1], _WORD), np.zeros(2 << longest.bit_length(), _GROUP)
    hits, members = _align(
        stream.tokens, stream.offsets, lines, bounds, min_editions, max_ngram, *scratch, 63
    )
    keys, hit_lines, sizes = hits.reshape(-1, 3).T
    starts, lengths = members.reshape(-1, 2).T
    new = sizes > 0
    return Found(
        keys[new], sizes[new], starts.copy(), lengths.astype(np.uint8), keys.copy(), hit_lines.copy()
    )


@njit(inline="always")
def _less(a: int, b: int, top: int) -> int:
    """-1, or all bits set, if a < b, else 0. Such masks stand for branches that no processor could predict.

    `top` is always 63. Given a constant, the compiler would see through the mask and put the branch back.
    """
    return a - b >> top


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
    groups: np.ndarray,
    top: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Hits as triples (key, line, members or 0 if seen before), and new members as pairs (start, length)."""
    hits, members, seen = [0][:0], [0][:0], {0}
    used = np.empty(len(groups) // 2, np.int64)
    firsts, lengths = np.empty_like(used), np.empty_like(used)
    chain = np.empty((len(used), 2), np.int64)
    clock: Any = np.int64(1)  # a tick for each token read
    for sample in range(len(bounds) - 1):
        _sign(tokens, offsets, lines, bounds[sample], bounds[sample + 1], words, top)
        for line in lines[bounds[sample] : bounds[sample + 1]]:
            text = tokens[offsets[line] : offsets[line + 1]]
            for slot in used[: _group(text, clock, max_ngram, words, groups, used, chain, top)]:
                if groups[slot].short < min_editions:
                    continue
                recurs = groups[slot].signature != _mix(line)
                size = _members(
                    text, words, chain, groups[slot].last - clock, max_ngram, recurs, firsts, lengths
                )
                if size < min_editions:
                    continue
                key = 0
                for member in range(size):
                    key += hash_tokens(text, firsts[member], firsts[member] + lengths[member])
                size *= key not in seen
                seen.add(key)
                for value in (key, line, size):
                    hits.append(value)
                for member in range(size - 1, -1, -1):
                    members.append(offsets[line] + firsts[member])
                    members.append(lengths[member])
            clock += len(text)
    return np.array(hits), np.array(members)


@njit(cache=True, nogil=True)
def _sign(
    tokens: np.ndarray,
    offsets: np.ndarray,
    lines: np.ndarray,
    start: int,
    end: int,
    words: np.ndarray,
    top: int,
) -> None:
    """Write to `words` the signature of each word of `lines[start:end]`."""
    for visit in range(start + 1, end + 1):
        line = lines[visit - 1]
        mark = _mix(line)
        text = tokens[offsets[line] : offsets[line + 1]]
        for place in range(len(text) - 1):
            word, follower = words[np.uint32(text[place])], text[place + 1]
            known = _less(start, word.visit, top)
            word.signature = word.signature & known ^ mark & _less(word.visit, visit, top)
            word.follower = follower & ~(known & _less(0, word.follower ^ follower, top))
            word.visit = visit


@njit(cache=True, nogil=True)
def _group(
    text: np.ndarray,
    clock: int,
    max_ngram: int,
    words: np.ndarray,
    groups: np.ndarray,
    used: np.ndarray,
    chain: np.ndarray,
    top: int,
) -> int:
    """Group a line's words by signature in the hash table `groups`. List its slots in `used`, and count them.

    `chain` gets, for each place, the place of the group's previous word, and where the edition begins.
    """
    mask = len(groups) - 1
    count, edition = 0, clock
    for place in range(len(text)):
        tick = clock + place
        if text[place] == END:
            edition = tick
            continue
        signature = words[np.uint32(text[place])].signature
        slot = np.uint32(signature & mask)
        while (groups[slot].signature ^ signature) & ~_less(groups[slot].last, clock, top):  # another's slot
            slot = np.uint32(slot + 1 & mask)
        group = groups[slot]
        fresh, opens = _less(group.last, clock, top), _less(group.last, edition, top)
        used[np.uint32(count)] = slot
        count -= fresh
        first = group.first & ~opens | tick & opens
        outgrows = _less(group.last, first + max_ngram, top) & ~_less(tick, first + max_ngram, top)
        chain[place, 0], chain[place, 1] = group.last - clock, edition - clock
        group.short = (group.short & ~fresh) - opens + outgrows
        group.signature, group.first, group.last = signature, first, tick
    return count


@njit(cache=True, nogil=True)
def _members(
    text: np.ndarray,
    words: np.ndarray,
    chain: np.ndarray,
    place: int,
    max_ngram: int,
    recurs: bool,
    firsts: np.ndarray,
    lengths: np.ndarray,
) -> int:
    """List a group's member in each edition, last first, and count them.

    A member runs from the group's first word to its last. Other words may lie between, as in "mount of
    olives", only if the group recurs in another line and the first word always has the same follower.
    """
    size = 0
    while place >= 0:
        last, count = place, 1
        while chain[place, 0] >= chain[place, 1]:
            place, count = chain[place, 0], count + 1
        firsts[size], lengths[size] = place, last + 1 - place
        if lengths[size] <= max_ngram:
            size += lengths[size] == count or (recurs and words[text[place]].follower != END)
        place = chain[place, 0]
    return size


@njit(inline="always")
def hash_tokens(tokens: np.ndarray, start: int, end: int) -> int:
    value = 0
    for place in range(start, end):
        value = _mix(value + tokens[place])
    return value

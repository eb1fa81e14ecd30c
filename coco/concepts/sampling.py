"""Anymalign's inner loop: draw subsamples, and find the perfect alignments in each.

Each line has a random 64-bit mark, and a word's signature in a subsample is the XOR of the marks of its
lines. Words with equal signatures occur in the same lines, so a subsample takes time linear in its tokens.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from coco.corpus.corpus import Corpus

END = 0  # the token after each edition's part of a line

# What a subsample has shown of a word. `agreed` is the length of the n-gram that starts at every one of its
# occurrences, and 0 while there has been only one.
_WORD = np.dtype([("signature", "u8"), ("first", "i8"), ("visit", "i4"), ("agreed", "i4")])
# The words of one line that share a signature, and the chain of their spans, one span an edition.
_GROUP = np.dtype([("signature", "u8"), ("visit", "i4"), ("spans", "i4"), ("latest", "i8")])
_SPAN = np.dtype([("first", "i8"), ("last", "i8"), ("words", "i4"), ("previous", "i4")])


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
    scratch = (
        np.zeros(stream.bases[-1], _WORD),
        np.zeros(2 << longest.bit_length(), _GROUP),
        np.zeros(longest, _SPAN),
    )
    hits, members = _align(stream.tokens, stream.offsets, lines, bounds, min_editions, max_ngram, *scratch)
    keys, hit_lines, sizes = hits.reshape(-1, 3).T
    starts, lengths = members.reshape(-1, 2).T
    new = sizes > 0
    return Found(
        keys[new], sizes[new], starts.copy(), lengths.astype(np.uint8), keys.copy(), hit_lines.copy()
    )


@njit(inline="always")
def _mix(x: np.uint64) -> np.uint64:
    """The SplitMix64 hash."""
    x = np.uint64(x) + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return x ^ x >> np.uint64(31)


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
    spans: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Hits as triples (key, line, members or 0 if seen before), and new members as pairs (start, length)."""
    hits, members = [0][:0], [0][:0]
    seen = {0}
    used, chosen = np.empty(len(spans), np.int64), np.empty(len(spans), np.int64)
    for sample in range(len(bounds) - 1):
        _sign(tokens, offsets, lines, bounds[sample], bounds[sample + 1], max_ngram, words)
        for visit in range(bounds[sample], bounds[sample + 1]):
            line = lines[visit]
            for g in range(
                _group(tokens, offsets[line], offsets[line + 1], visit + 1, words, groups, spans, used)
            ):
                if groups[used[g]].spans < min_editions:
                    continue
                size = _members(tokens, groups[used[g]].latest, max_ngram, words, spans, chosen)
                if size < min_editions:
                    continue
                key = 0
                for m in range(size):
                    key += hash_tokens(tokens, spans[chosen[m]].first, spans[chosen[m]].last + 1)
                new = key not in seen
                seen.add(key)
                for value in (key, line, size * new):
                    hits.append(value)
                for m in range(size * new - 1, -1, -1):
                    members.append(spans[chosen[m]].first)
                    members.append(spans[chosen[m]].last + 1 - spans[chosen[m]].first)
    return np.array(hits), np.array(members)


@njit(cache=True, nogil=True)
def _sign(
    tokens: np.ndarray,
    offsets: np.ndarray,
    lines: np.ndarray,
    start: int,
    end: int,
    max_ngram: int,
    words: np.ndarray,
) -> None:
    """Describe in `words` each word of `lines[start:end]`. Entries from earlier visits count as blank."""
    for visit in range(start, end):
        mark = _mix(lines[visit])
        for place in range(offsets[lines[visit]], offsets[lines[visit] + 1]):
            word = words[np.uint32(tokens[place])]
            if word.visit <= start:
                word.signature, word.first, word.agreed = mark, place, 0
            else:
                word.signature ^= mark * np.uint64(word.visit != visit + 1)
                if word.agreed != 1:
                    limit, n = word.agreed or max_ngram, 0
                    while n < limit and tokens[place + n] == tokens[word.first + n] != END:
                        n += 1
                    word.agreed = max(n, 1)
            word.visit = visit + 1


@njit(cache=True, nogil=True)
def _group(
    tokens: np.ndarray,
    start: int,
    end: int,
    visit: int,
    words: np.ndarray,
    groups: np.ndarray,
    spans: np.ndarray,
    used: np.ndarray,
) -> int:
    """Group a line's words by signature in the hash table `groups`. List its slots in `used`; count them."""
    mask = np.uint64(len(groups) - 1)
    group_count = span_count = edition_start = 0  # spans from `edition_start` on are this edition's
    for place in range(start, end):
        if tokens[place] == END:
            edition_start = span_count
            continue
        signature = words[np.uint32(tokens[place])].signature
        slot = signature & mask
        while groups[slot].visit == visit and groups[slot].signature != signature:
            slot = slot + np.uint64(1) & mask
        group = groups[slot]
        if group.visit != visit:
            group.signature, group.visit, group.spans, group.latest = signature, visit, 0, -1
            used[group_count] = slot
            group_count += 1
        if group.latest < edition_start:
            span = spans[span_count]
            span.first, span.words, span.previous = place, 0, group.latest
            group.latest = span_count
            group.spans += 1
            span_count += 1
        spans[group.latest].last = place
        spans[group.latest].words += 1
    return group_count


@njit(cache=True, nogil=True)
def _members(
    tokens: np.ndarray, link: int, max_ngram: int, words: np.ndarray, spans: np.ndarray, chosen: np.ndarray
) -> int:
    """List in `chosen` the spans of a chain that are short enough and whole, and count them.

    A span with other words inside is whole if it recurs wherever its first word does: "mount of olives".
    """
    size = 0
    while link >= 0:
        span = spans[link]
        length = span.last + 1 - span.first
        if length <= max_ngram and (span.words == length or words[tokens[span.first]].agreed >= length):
            chosen[size] = link
            size += 1
        link = span.previous
    return size


@njit(inline="always")
def hash_tokens(tokens: np.ndarray, start: int, end: int) -> int:
    value = np.uint64(0)
    for place in range(start, end):
        value = _mix(value + np.uint64(tokens[place]))
    return np.int64(value)

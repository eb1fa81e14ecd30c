"""How well each token of an edition is supported by a reference edition, and the reverse.

An aligner links something even in a wrong sentence, because it learnt from that sentence too. So a token is
judged only by what its lexeme is linked to in the other sentences.
"""

from typing import NamedTuple

import numba
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from coco.alignment.links import Links
from coco.corpus.edition import Edition
from coco.corpus.languages import language_of
from coco.lexicon.lexemes import lexemes_of

_PRIOR = 2.0  # occurrences without support that every lexeme starts with
_MOST_ODDS = 4.0  # the most that one token says for its sentence, in nats
_START = 4  # letters that two words must share, accents aside, to be spelled alike
_ENOUGH = 0.2
_SHORTEST = 8  # tokens; a shorter sentence is given the chance matches of one this long


class Side(NamedTuple):
    """A value for each token of one of two editions. It is 0 in the sentences that were not compared."""

    odds: np.ndarray  # log odds that the token translates the other sentence, and is not foreign to it
    absence: np.ndarray  # from 0 to 1: its lexeme is usually translated, and no such translation is here


class Support(NamedTuple):
    """An edition beside one reference edition."""

    reference: str
    shared: np.ndarray  # for each sentence: whether they were compared in it
    ours: Side
    theirs: Side
    source: np.ndarray  # the links, as places in the edition's tokens
    target: np.ndarray  # and in the reference's


def token_rows(offsets: np.ndarray) -> np.ndarray:
    """The sentence of each token."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def ranked_references(links: Links, edition: str) -> list[str]:
    """The editions to compare with. First come those that cover `edition`, the most typical of each language.

    An edition is typical if its sentence lengths go with the pivots'. A paraphrase's do not, nor do those of
    an edition that divides its verses in its own way.
    """
    corpus, present = links.corpus, links.corpus[edition].lengths > 0
    usual = np.mean([np.log1p(corpus[name].lengths[present]) for name in links.pivots], axis=0)
    covered, typical = {}, {}
    for name in (name for name in corpus.editions if name != edition):
        lengths = corpus[name].lengths[present]
        if count := int(np.count_nonzero(lengths)):
            covered[name], typical[name] = count, np.var((np.log1p(lengths) - usual)[lengths > 0])
    enough = 0.9 * max(covered.values(), default=0)
    ranked = sorted(
        covered, key=lambda name: (max(enough - covered[name], 0), name not in links.pivots, typical[name])
    )
    first = set({language_of(name): name for name in reversed(ranked)}.values())
    ranked.sort(key=lambda name: (covered[name] < enough, name not in first))
    return ranked


def token_lexemes(links: Links, edition: str) -> np.ndarray:
    """The lexeme of each token."""
    return lexemes_of(links, edition).of_form[links.corpus[edition].tokens]


def support(links: Links, edition: str, reference: str, shared: np.ndarray) -> Support:
    """Compare two editions in the `shared` sentences, which both must have."""
    found = links.between(edition, reference, np.flatnonzero(shared))
    order = np.argsort(found.probability, kind="stable")  # so that a token's surest link is written last
    source, target = found.source[order], found.target[order]
    ours = _side(links, edition, reference, source, target, shared)
    return Support(
        reference, shared, ours, _side(links, reference, edition, target, source, shared), source, target
    )


def _spelled_alike(part: Edition, other: Edition) -> np.ndarray:
    """The odds that spelling gives each token. A rare name or loan has no other sentence to speak for it."""
    both = pc.dictionary_encode(pa.concat_arrays([_beginnings(part), _beginnings(other)]))
    ours, theirs = np.split(both.indices.to_numpy(), [len(part.vocabulary)])
    here, there = (
        np.flatnonzero(np.isin(ours, theirs)[part.tokens]),
        np.flatnonzero(np.isin(theirs, ours)[other.tokens]),
    )
    ours, theirs, size = ours[part.tokens[here]], theirs[other.tokens[there]], len(both.dictionary)
    rows = token_rows(part.offsets)[here]
    found = np.isin(rows * size + ours, token_rows(other.offsets)[there] * size + theirs, kind="sort")
    chance = np.bincount(theirs)[ours[found]] * other.lengths[rows[found]] / len(other.tokens)
    odds = np.zeros(len(part.tokens))
    odds[here[found]] = -np.log(chance) - 1
    return odds


def _beginnings(part: Edition) -> pa.Array:
    bare = pc.replace_substring_regex(pc.utf8_normalize(part.vocabulary, "NFD"), r"\p{Mn}", "")
    return pc.utf8_slice_codeunits(bare, 0, _START).cast(pa.string())


def _side(
    links: Links, edition: str, reference: str, here: np.ndarray, there: np.ndarray, shared: np.ndarray
) -> Side:
    """IBM model 1 against a unigram model. A lexeme that often goes unexplained loses little by it."""
    part, other = links.corpus[edition], links.corpus[reference]
    lexemes, others = token_lexemes(links, edition), token_lexemes(links, reference)
    rows, other_offsets = token_rows(part.offsets), other.offsets
    judged = shared[rows]
    partners = np.full(len(lexemes), -1)
    partners[here] = others[there]
    places = np.flatnonzero(judged)
    places = places[np.argsort(lexemes[places], kind="stable")]
    other_counts = np.bincount(others, shared[token_rows(other_offsets)])
    expected, absence = _leave_one_out(places, lexemes, rows, partners, others, other_offsets, other_counts)

    counts = np.maximum(np.bincount(lexemes, judged)[lexemes], 1)
    chance = counts * np.maximum(np.diff(other_offsets)[rows], _SHORTEST) / max(len(places), 1)
    ratio = expected / chance
    explained = ratio / (ratio + 0.5)
    unexplained = 1 - (np.bincount(lexemes, explained)[lexemes] - explained) / (counts - 1 + _PRIOR)
    spelling = _spelled_alike(part, other)
    odds = np.log(ratio + unexplained)
    odds = np.minimum(np.where(spelling > 0, np.maximum(odds, spelling), odds), _MOST_ODDS)
    return Side((odds * judged).astype(np.float32), absence.astype(np.float32))


@numba.njit(cache=True, nogil=True)
def _leave_one_out(
    places: np.ndarray,
    lexemes: np.ndarray,
    rows: np.ndarray,
    partners: np.ndarray,
    others: np.ndarray,
    other_offsets: np.ndarray,
    other_counts: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Two values for each token at `places`, which are sorted by lexeme and then by sentence.

    With c(b) the links of the token's lexeme to lexeme b outside its sentence:
    expected = Σ c(b) / other_counts[b], over the tokens b of the other sentence;
    absence = the share of the lexeme's tokens outside the sentence that have a link, falling to 0 as the
    lexemes b of the other sentence come to hold `_ENOUGH` of those links.
    """
    expected, absence = np.zeros(len(lexemes)), np.zeros(len(lexemes))
    links, seen = np.zeros(len(other_counts)), np.full(len(other_counts), -1)
    start = 0
    while start < len(places):
        end = _run_end(places, lexemes, start, len(places))
        total = _tally(links, partners, places[start:end], 1)
        first = start
        while first < end:
            last, row = _run_end(places, rows, first, end), rows[places[first]]
            own = _tally(links, partners, places[first:last], -1)
            weighted, distinct = 0.0, 0.0
            for other in others[other_offsets[row] : other_offsets[row + 1]]:
                weighted += links[other] / other_counts[other]
                if seen[other] != first:
                    seen[other] = first
                    distinct += float(links[other])
            usually = (total - own) / (end - start - (last - first) + 0.5)
            for place in places[first:last]:
                expected[place] = weighted
                absence[place] = usually * max(1 - distinct / max(total - own, 1) / _ENOUGH, 0)
            _tally(links, partners, places[first:last], 1)
            first = last
        _tally(links, partners, places[start:end], -1)
        start = end
    return expected, absence


@numba.njit(cache=True, nogil=True)
def _run_end(places: np.ndarray, keys: np.ndarray, start: int, stop: int) -> int:
    """Where the run of `places` with the same key as the one at `start` ends."""
    end = start
    while end < stop and keys[places[end]] == keys[places[start]]:
        end += 1
    return end


@numba.njit(cache=True, nogil=True)
def _tally(links: np.ndarray, partners: np.ndarray, places: np.ndarray, step: int) -> int:
    """Add `step` to `links` at the partner of each of `places`, and count those that have one."""
    linked = 0
    for place in places:
        if partners[place] >= 0:
            links[partners[place]] += step
            linked += 1
    return linked


@numba.njit(cache=True, nogil=True)
def weakest_runs(odds: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each sentence, the run of tokens with the lowest sum of `odds`: minus that sum, and its bounds."""
    sums, bounds = np.zeros(len(offsets) - 1), np.zeros((len(offsets) - 1, 2), np.int64)
    for row in range(len(sums)):
        total, first = 0.0, offsets[row]
        for place in range(offsets[row], offsets[row + 1]):
            if total < 0:
                total, first = 0.0, place
            total -= odds[place]
            if total > 0 and total >= sums[row]:
                sums[row], bounds[row, 0], bounds[row, 1] = total, first, place + 1
    return sums, bounds

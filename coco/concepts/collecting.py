"""From the alignments of many blocks of subsamples to one table of concepts."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numba import njit

from coco.concepts.concepts import Concepts, make_concepts
from coco.concepts.sampling import Found, Stream, hash_tokens
from coco.corpus.corpus import Corpus
from coco.corpus.edition import gather

_CLAIMS = 4  # families that a member can vote for


class Collection:
    """Gathers alignments as they arrive, and keeps the members of each distinct one once."""

    def __init__(self, corpus: Corpus, stream: Stream) -> None:
        self.corpus, self.stream = corpus, stream
        self.numbers: dict[int, int] = {}  # of each alignment's key, in order of arrival
        self.parts: list[tuple[np.ndarray, ...]] = []
        self.keys: list[pa.Array] = []  # a hash of each member
        self.members = 0

    def add(self, found: Found) -> None:
        known = len(self.numbers)
        numbers = [self.numbers.setdefault(key, len(self.numbers)) for key in found.hit_keys.tolist()]
        new = np.array([self.numbers[key] >= known for key in found.keys.tolist()], bool)
        keep = np.repeat(new, found.sizes)
        hits = np.array(numbers, np.int64) * len(self.corpus) + self.stream.rows[found.hit_lines]
        starts, lengths = found.starts[keep], found.lengths[keep]
        keys = np.empty(len(starts), np.int64)
        _hash_members(self.stream.tokens, starts, lengths, keys)
        self.parts.append((found.sizes[new], starts, lengths, hits))
        self.keys.append(pa.array(keys))
        self.members += len(keys)

    def concepts(self, settings: dict[str, Any]) -> Concepts:
        """The table, with the most often found concepts first, and the widest first among equals."""
        sizes, starts, lengths, hits = map(np.concatenate, zip(*self.parts, strict=True))
        self.parts.clear()
        members, editions, texts = self._number_members(starts, lengths)
        del starts, lengths
        counts = np.bincount(hits // len(self.corpus), minlength=len(sizes))
        order = np.lexsort((-sizes, -counts))
        members, offsets = gather(members, np.concatenate([[0], np.cumsum(sizes)]), order)
        hits.sort()
        owners, rows = np.divmod(hits[np.diff(hits, prepend=-1) > 0], len(self.corpus))
        rows, row_offsets = gather(rows, np.searchsorted(owners, np.arange(len(sizes) + 1)), order)
        families = np.arange(len(sizes), dtype=np.int32)
        _find_families(
            members, offsets, np.full((len(texts), _CLAIMS), -1, np.int32), np.zeros_like(families), families
        )
        spellings = texts.dictionary_encode()
        return make_concepts(
            settings,
            self.corpus.editions,
            count=counts[order],
            family=families,
            editions=_lists(offsets, editions[members], self.corpus.editions),
            texts=_lists(offsets, spellings.indices.to_numpy()[members], spellings.dictionary),
            sentences=_lists(row_offsets, rows, self.corpus.ids),
        )

    def _number_members(
        self, starts: np.ndarray, lengths: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, pa.Array]:
        """Number the distinct members. Returns each member's number, and each number's edition and text."""
        encoded = pa.chunked_array(self.keys).dictionary_encode()
        self.keys.clear()
        encoded = encoded.combine_chunks()
        numbers = encoded.indices.to_numpy()
        examples = np.empty(len(encoded.dictionary), np.int32)
        examples[numbers] = np.arange(len(numbers), dtype=np.int32)
        starts, lengths = starts[examples], lengths[examples].astype(np.int64)
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        tokens = self.stream.tokens[np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])]
        vocabulary = pa.concat_arrays(
            [part.vocabulary.cast(pa.string()) for part in self.corpus.parts.values()]
        )
        words = pa.ListArray.from_arrays(offsets, vocabulary.take(tokens - self.stream.bases[0]))
        editions = np.searchsorted(self.stream.bases, self.stream.tokens[starts], side="right") - 1
        return numbers, editions.astype(np.int32), pc.binary_join(words, " ")


def _lists(offsets: np.ndarray, codes: np.ndarray, names: list[str] | pa.Array) -> pa.ListArray:
    values = pa.DictionaryArray.from_arrays(codes.astype(np.int32, copy=False), pa.array(names, pa.string()))
    return pa.ListArray.from_arrays(offsets, values)


@njit(cache=True, nogil=True)
def _hash_members(tokens: np.ndarray, starts: np.ndarray, lengths: np.ndarray, keys: np.ndarray) -> None:
    for member in range(len(starts)):
        keys[member] = hash_tokens(tokens, starts[member], starts[member] + lengths[member])


@njit(cache=True, nogil=True)
def _find_families(
    members: np.ndarray, offsets: np.ndarray, claims: np.ndarray, votes: np.ndarray, families: np.ndarray
) -> None:
    """Put each concept in the earlier family that has over half of its members, or leave it to head its own.

    `claims` lists the first few families of each member, which keeps the time linear.
    """
    for concept in range(len(families)):
        own = members[offsets[concept] : offsets[concept + 1]]
        most = len(own) // 2
        for member in own:
            for family in claims[member]:
                if family >= 0:
                    votes[family] += 1
                    if votes[family] > most:
                        most, families[concept] = votes[family], family
        for member in own:
            placed = False
            for claim in range(_CLAIMS):
                family = claims[member, claim]
                if family >= 0:
                    votes[family] = 0
                    placed |= family == families[concept]
                elif not placed:
                    claims[member, claim], placed = families[concept], True

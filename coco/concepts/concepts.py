"""Concepts: sets of words and phrases, across editions, that occur in the same sentences."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from coco.corpus.languages import find_edition
from coco.plumbing.errors import CocoError, require_at_least

if TYPE_CHECKING:
    import pandas as pd
    from scipy.sparse import csc_array, csr_array

    from coco.corpus.corpus import Corpus

_PREVIEW = 8  # distinct spellings shown for a concept in search results
_AGREED = 0.05  # a family's member is found at least this often, as a share of its commonest member
_TOKENIZERS = 50  # editions that spell a word when the search is in all of them


@dataclass(frozen=True, eq=False, repr=False)
class Concepts:
    """One Arrow table, which a space saves as it is. A concept's number is its row; common ones come first.

    Columns: count (times found), family (the first of its near-duplicates), editions and texts (of its
    members, at most one an edition) and sentences (the IDs of those in which it was found).
    """

    table: pa.Table

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return f"<Concepts: {len(self):,} in {len(np.unique(self.families)):,} families>"

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments with which `induce_concepts` finds these concepts again."""
        return json.loads(self.table.schema.metadata[b"settings"])

    @property
    def counts(self) -> np.ndarray:
        return self.table["count"].to_numpy()

    @property
    def families(self) -> np.ndarray:
        return self.table["family"].to_numpy()

    @cached_property
    def sizes(self) -> np.ndarray:
        """The number of members, and so of editions, in each concept."""
        return pc.list_value_length(self.table["texts"]).to_numpy()

    @cached_property
    def editions(self) -> list[str]:
        return json.loads(self.table.schema.metadata[b"editions"])

    def to_frame(self) -> pd.DataFrame:
        """One row a member: concept, edition, text, count."""
        owners = np.repeat(np.arange(len(self)), self.sizes)
        names = {"edition": self._flat("editions"), "text": self._flat("texts")}
        decoded = {key: values.dictionary_decode() for key, values in names.items()}
        return pa.table({"concept": owners, **decoded, "count": self.counts[owners]}).to_pandas()

    def members(self, concept: int | Sequence[int]) -> pd.DataFrame:
        """A concept's members: edition, text.

        Of several concepts, such as a `family` from `search`, each edition's most often found member.
        """
        editions, texts = self._members(self._numbers(concept))
        return pa.table({"edition": editions, "text": texts}).to_pandas()

    def sentences(self, concept: int | Sequence[int]) -> list[str]:
        """The IDs of the sentences in which one or several concepts were found, in the corpus's order."""
        return self._flat("sentences").dictionary.take(self._rows(self._numbers(concept))).to_pylist()

    def matrix(self, edition: str) -> tuple[pa.Array, csr_array]:
        """An edition's distinct members, and members × concepts with a 1 where they belong."""
        from scipy.sparse import csr_array

        code = self.editions.index(find_edition(edition, self.editions))
        span = slice(*self._by_edition.indptr[code : code + 2])
        codes, rows = np.unique(self._by_edition.data[span], return_inverse=True)
        entries = np.ones(len(rows), np.float32), (rows.astype(np.int32), self._by_edition.indices[span])
        return self._flat("texts").dictionary.take(codes), csr_array(entries, (len(codes), len(self)))

    def search(
        self,
        word: str = "",
        edition: str | None = None,
        *,
        corpus: Corpus | None = None,
        min_editions: int = 2,
        min_count: int = 1,
        max_ngram: int | None = None,
        including: Iterable[str] = (),
        variants: bool = False,
        limit: int | None = 100,
    ) -> pd.DataFrame:
        """The concepts that have `word`, alone or within a phrase, in `edition` or in any; commonest first.

        With the `corpus`, the word is spelt by the edition's tokeniser; without, it is only put in lower
        case. `max_ngram` limits the matching member, and `including` names editions that must have one.
        A family of near-duplicates takes one row, unless `variants` is set.

        Columns: concept and count (the row's commonest match, and the times it was found), text (its matching
        member), family (the concepts that the row stands for), and their preview (members), editions and
        sentences. Last come variants (the matches in the family) and total (the times they were found).
        """
        require_at_least(1, limit=limit, max_ngram=max_ngram)
        if word.strip() or edition is not None or max_ngram is not None:
            places = self._matches(word, edition, corpus, max_ngram)
        else:
            places = self._offsets[:-1]  # every concept, by its first member
        found, first = np.unique(self._owners(places), return_index=True)
        keep = (self.sizes[found] >= min_editions) & (self.counts[found] >= min_count)
        for name in [including] if isinstance(including, str) else including:
            keep &= np.isin(found, self._owners(np.flatnonzero(self._in_edition(name))), kind="table")
        found, places = found[keep], places[first[keep]]
        _, heads, family = np.unique(self.families[found], return_index=True, return_inverse=True)
        totals = np.bincount(family, self.counts[found]).astype(int)
        shown = (np.arange(len(found)) if variants else heads[np.lexsort((heads, -totals))])[:limit]
        groups = [found[[row]] if variants else found[family == family[row]] for row in shown]
        members = [self._members(group)[1] for group in groups]
        columns = {
            "concept": found[shown],
            "text": self._flat("texts").take(places[shown]).dictionary_decode(),
            "preview": pa.array(map(_preview, members), pa.string()),
            "editions": np.array([len(texts) for texts in members], int),
            "sentences": np.array([len(self._rows(group)) for group in groups], int),
            "count": self.counts[found[shown]],
            "variants": np.bincount(family)[family[shown]],
            "total": totals[family[shown]],
            "family": pa.array(groups, pa.list_(pa.int64())),
        }
        return pa.table(columns).to_pandas()

    def _matches(
        self, word: str, edition: str | None, corpus: Corpus | None, max_ngram: int | None
    ) -> np.ndarray:
        """The places, among all members, of those that match."""
        places, codes, padded = self._searched(edition)
        wanted = np.ones(len(padded), bool)
        if word.strip():
            spellings = {" ".join(word.split()), " ".join(word.lower().split())}
            if corpus is not None:
                names = corpus.editions[:_TOKENIZERS] if edition is None else [edition]
                spellings |= {" ".join(corpus[name].tokenizer(word)) for name in names}
            wanted = np.any([pc.match_substring(padded, f" {text} ") for text in spellings], axis=0)
        if max_ngram is not None:
            wanted &= pc.count_substring(padded, " ").to_numpy() <= max_ngram + 1
        return np.flatnonzero(wanted[codes]) if places is None else places[wanted[codes]]

    def _searched(self, edition: str | None) -> tuple[np.ndarray | None, np.ndarray, pa.Array]:
        """An edition's members, or all: their places, their codes, and each code's text between spaces."""
        if edition not in self._indexes:
            texts = self._flat("texts")
            places, codes, distinct = None, texts.indices.to_numpy(), texts.dictionary
            if edition is not None:
                places = np.flatnonzero(self._in_edition(edition))
                used, codes = np.unique(codes[places], return_inverse=True)
                distinct = distinct.take(used)
            self._indexes[edition] = places, codes, pc.binary_join_element_wise("", distinct, "", " ")
        return self._indexes[edition]

    def _in_edition(self, name: str) -> np.ndarray:
        code = self.editions.index(find_edition(name, self.editions))
        return self._flat("editions").indices.to_numpy() == code

    def _owners(self, places: np.ndarray) -> np.ndarray:
        return np.searchsorted(self._offsets, places.astype(self._offsets.dtype), side="right") - 1

    def _numbers(self, concept: int | Sequence[int]) -> np.ndarray:
        numbers = np.atleast_1d(concept).astype(int)
        for number in numbers[(numbers < 0) | (numbers >= len(self))]:
            raise CocoError(f"There is no concept {number}. There are {len(self):,}, numbered from 0.")
        return numbers

    def _members(self, concepts: np.ndarray) -> tuple[pa.Array, pa.Array]:
        """The editions and texts of the members that these concepts agree on, one an edition."""
        editions, texts = (self._columns[name].take(concepts).flatten() for name in ("editions", "texts"))
        codes = editions.indices.to_numpy().astype(np.int64)
        pairs = codes * len(texts.dictionary) + texts.indices.to_numpy()
        _, first, pair = np.unique(pairs, return_index=True, return_inverse=True)
        times = np.bincount(pair, np.repeat(self.counts[concepts], self.sizes[concepts]))
        usual = first[np.argsort(-times, kind="stable")][: np.sum(times >= _AGREED * times.max(initial=0))]
        best = usual[np.unique(codes[usual], return_index=True)[1]]
        best = np.sort(best) if len(concepts) == 1 else best
        return editions.take(best).dictionary_decode(), texts.take(best).dictionary_decode()

    def _rows(self, concepts: np.ndarray) -> np.ndarray:
        return np.unique(self._columns["sentences"].take(concepts).flatten().indices.to_numpy())

    def _flat(self, column: str) -> pa.DictionaryArray:
        return self._columns[column].flatten()

    @cached_property
    def _columns(self) -> dict[str, pa.ListArray]:
        return {name: self.table[name].combine_chunks() for name in ("editions", "texts", "sentences")}

    @property
    def _offsets(self) -> np.ndarray:
        return self._columns["texts"].offsets.to_numpy()

    @cached_property
    def _by_edition(self) -> csc_array:
        """Concepts × editions, holding the code of each member's text."""
        from scipy.sparse import csr_array

        texts, editions = (self._flat(column).indices.to_numpy() for column in ("texts", "editions"))
        return csr_array((texts, editions, self._offsets), (len(self), len(self.editions))).tocsc()

    @cached_property
    def _indexes(self) -> dict[str | None, tuple[np.ndarray | None, np.ndarray, pa.Array]]:
        return {}


def _preview(members: pa.Array) -> str:
    texts = members.unique()
    return " · ".join(texts[:_PREVIEW].to_pylist()) + " …" * (len(texts) > _PREVIEW)


def make_concepts(settings: dict[str, Any], names: list[str], **columns: np.ndarray | pa.Array) -> Concepts:
    """`names` are the corpus's editions, including any that no concept has."""
    return Concepts(
        pa.table(columns, metadata={"settings": json.dumps(settings), "editions": json.dumps(names)})
    )

"""From what the readers found to a corpus: tokenise edition by edition, then line the editions up."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from threading import Semaphore
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from coco.corpus.corpus import Corpus, Note
from coco.corpus.edition import Edition, tokenize_edition
from coco.corpus.formats.source import Source, Text
from coco.corpus.languages import find_edition
from coco.corpus.passages import join_ranges
from coco.corpus.verses import is_verse
from coco.corpus.versification import english_id, likeliest_schemes
from coco.plumbing.errors import CocoError
from coco.plumbing.limits import require_memory, threads_within_memory
from coco.plumbing.memory import release_memory
from coco.plumbing.parallel import thread_map

_MEMORY = 2  # bytes for each byte of text: the text itself, and its tokens
_READING = 4  # bytes for each byte of an edition, while it is tokenised
_PACKED = 250_000_000  # bytes of text, from which it is held compressed


class _Read(NamedTuple):
    origin: str
    edition: Edition
    filled: np.ndarray  # whether each sentence has text
    ids: pa.Array | None  # null for a sentence that is left out
    notes: list[Note]


def choose(names: Iterable[str], editions: Sequence[str] | None) -> list[str]:
    """The full names of the wanted editions, in the order given; all of `names` by default."""
    known = dict.fromkeys(names)
    return list(known if editions is None else dict.fromkeys(find_edition(name, known) for name in editions))


def assemble(sources: Iterable[Source], editions: Sequence[str] | None, keep_tokens: bool) -> Corpus:
    by_name = defaultdict(list)
    for source in sources:
        by_name[source.edition].append(source)
    names = choose(by_name, editions)
    sizes = [sum(source.size for source in by_name[name]) for name in names]
    size, room = sum(sizes), Semaphore(threads_within_memory(_READING * max(sizes, default=0) + 1))
    require_memory(_MEMORY * size, "Reading this corpus", "Choose fewer editions, or shorten the files")

    def read_one(name: str) -> _Read:
        with room:
            return _read(by_name[name], keep_tokens, size >= _PACKED)

    found = dict(zip(names, thread_map(read_one, names, "Reading"), strict=True))
    joined = _join_ranges(found)
    notes = tuple(note for read in found.values() for note in read.notes)

    keyed = [read for read in found.values() if read.ids is not None]
    aligned = [read for read in found.values() if read.ids is None and len(read.edition.tokens)]
    if keyed and aligned:
        raise CocoError(
            f"{aligned[0].origin} has no sentence IDs, so it cannot be lined up with {keyed[0].origin}. "
            "Move one of them away, or choose with the `editions` option."
        )
    _check_verse_ids(keyed)
    ids = _all_ids(keyed) if keyed else pa.array(np.arange(1, _line_count(aligned) + 1)).cast(pa.string())
    del keyed, aligned  # so that each edition is freed once its lined-up copy exists
    parts = dict(zip(names, thread_map(lambda name: _line_up(found.pop(name), ids), names), strict=True))
    release_memory()
    return Corpus(ids.to_pylist(), parts, (*notes, *joined))


def _read(sources: list[Source], keep_tokens: bool, packed: bool) -> _Read:
    name, origin = sources[0].edition, sources[0].origin
    texts = [source.read() for source in sources]
    if len(texts) > 1 and any(text.ids is None for text in texts):
        raise CocoError(f"{origin} and {sources[1].origin} would both be the edition {name!r}. Rename one.")
    text = texts[0] if texts[0].ids is None else _join(texts)
    edition = tokenize_edition(name, text.sentences, keep_tokens)
    filled = pc.binary_length(edition.text).to_numpy() > 0
    edition = edition.packed() if packed else edition
    if text.ids is None:
        return _Read(origin, edition, filled, None, [Note(name, *note) for note in text.notes])
    ids = pa.array(_english_ids(text, filled), pa.string())
    unused = pc.equal(ids, "").to_numpy(zero_copy_only=False) | (~filled & text.sparse)
    ids = pc.if_else(unused, None, ids)
    return _Read(origin, edition, filled, ids, [Note(name, *note) for note in text.notes])


def _english_ids(text: Text, filled: np.ndarray) -> Sequence[str]:
    """The IDs with verses in English numbering, and "" for a psalm's heading. Changes are noted in `text`."""
    ids = text.ids or []
    if not any(map(is_verse, ids[:100])):
        return ids
    schemes = {key[:2]: text.scheme for key in ids} if text.scheme else likeliest_schemes(ids)
    new = [english_id(key, schemes[key[:2]]) if key[:2] in schemes and is_verse(key) else key for key in ids]
    if not text.scheme:  # an inference is too little to join the other editions' verses on
        new = [key if len(old) > 8 else key[:8] for old, key in zip(ids, new, strict=True)]
    moved = [row for row, key in enumerate(ids) if new[row] != key and filled[row]]
    names = " and ".join(dict.fromkeys(schemes[ids[row][:2]].name for row in moved))
    why = "as its settings say" if text.scheme else "as its chapter lengths show"
    what = f"Verses numbered in the {names} way, {why}, were given the English numbers"
    text.note("renumbered", what, [ids[row] for row in moved if new[row]])
    text.note(
        "not read", "Psalm headings that are numbered as verses", [ids[row] for row in moved if not new[row]]
    )
    return new


def _join_ranges(found: dict[str, _Read]) -> list[Note]:
    """Give the verses that an edition translates as one a single ID, in every edition of `found`."""
    keyed = {name: read.ids for name, read in found.items() if read.ids is not None}
    if not any(pc.any(pc.match_substring_regex(ids, "^[0-9]{8}-")).as_py() for ids in keyed.values()):
        return []
    changes, notes = join_ranges(
        {name: ids.filter(found[name].filled).drop_null().to_pylist() for name, ids in keyed.items()},
        pc.unique(pa.chunked_array(keyed.values())).drop_null().to_pylist(),
    )
    old, new = pa.array(changes, pa.string()), pa.array(changes.values(), pa.string())
    for name, ids in keyed.items():
        places = pc.index_in(ids, old)
        found[name] = found[name]._replace(ids=pc.if_else(places.is_null(), ids, new.take(places)))
    return notes


def _join(texts: list[Text]) -> Text:
    """One text with each ID once. Of the sentences that share an ID, the first that has text is kept."""
    ids = list(chain.from_iterable(text.ids or () for text in texts))
    sentences = chain.from_iterable(text.sentences for text in texts)
    notes = [note for text in texts for note in text.notes]
    joined = Text(sentences, ids, notes, texts[0].scheme, texts[0].sparse)
    if len(set(ids)) == len(ids):
        return joined
    first: dict[str, str] = {}
    for key, sentence in zip(ids, sentences, strict=True):
        first[key] = first.get(key, "").strip() or sentence
    repeated = [key for key, count in Counter(ids).items() if count > 1]
    joined.sentences, joined.ids = first.values(), list(first)
    return joined.note("repeated IDs", "The first text was kept", repeated)


def _line_count(aligned: list[_Read]) -> int:
    """The length of line-aligned files, which may differ by blank lines at their ends only."""
    if not aligned:
        return 0
    shortest = min(aligned, key=lambda read: len(read.edition.offsets))
    count = len(shortest.filled)
    for read in aligned:
        if read.filled[count:].any():
            raise CocoError(
                f"Line-aligned files must be equally long, but {read.origin} has {len(read.filled):,} "
                f"lines and {shortest.origin} has {count:,}."
            )
    return max(int(np.flatnonzero(read.filled)[-1]) + 1 for read in aligned)


def _check_verse_ids(keyed: list[_Read]) -> None:
    """Refuse an edition that stands beside Bibles but spells its IDs so that none matches any other's."""
    filled = [(read.origin, ids) for read in keyed if read.ids and (ids := read.ids.drop_null())]
    bible = next((origin for origin, ids in filled if is_verse(ids[0].as_py())), None)
    for place, (origin, ids) in enumerate(filled):
        if bible and not is_verse(ids[0].as_py()):
            others = (other for _, other in filled[:place] + filled[place + 1 :])
            if not any(pc.any(pc.is_in(ids, other)).as_py() for other in others):
                raise CocoError(
                    f"{origin} has IDs such as {ids[0].as_py()!r}, which match none of {bible}. "
                    "Write verses as 40001001 or MAT 1:1, or leave the file out with the `editions` option."
                )


def _all_ids(keyed: list[_Read]) -> pa.Array:
    """Every ID, in order of appearance. Numbers are sorted, so that verses stand in their order."""
    ids = pc.unique(pa.chunked_array([read.ids for read in keyed])).drop_null()
    if pc.all(pc.match_substring_regex(ids, r"^[0-9]{1,18}$|^[0-9]{8}-[0-9]{8}$")).as_py():
        return ids.take(pc.sort_indices(pc.replace_substring_regex(ids, "-.*", "").cast(pa.int64())))
    return ids


def _line_up(read: _Read, ids: pa.Array) -> Edition:
    size = len(read.filled)
    if read.ids is None:
        rows = np.where(np.arange(len(ids)) < size, np.arange(len(ids)), -1)
    elif pc.count_distinct(read.ids).as_py() < pc.count(read.ids).as_py():
        return read.edition.join(pc.index_in(read.ids, ids).fill_null(-1).to_numpy(), len(ids))
    else:
        rows = pc.index_in(ids, read.ids).fill_null(-1).to_numpy()
    return read.edition if np.array_equal(rows, np.arange(size)) else read.edition.take(rows)

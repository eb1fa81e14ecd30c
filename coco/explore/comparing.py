"""Two spaces on one query."""

import pandas as pd

from coco.plumbing.errors import CocoError
from coco.space.space import Space
from coco.space.trained import Editions


def side_by_side(
    first: Space, second: Space, word: str, source: str, editions: Editions = None
) -> pd.DataFrame:
    """Each space's best translation of `word` and where it leads back to, a row for each shared edition.

    Columns: edition, agree, and word, confidence, back and success, each ending in _a for `first` and _b for
    `second`. A space that lacks the word has no answers.
    """
    source = first.edition(source)
    chosen = [edition for edition in first.others(source, editions) if edition in second.by_edition]
    if not chosen or source not in second.by_edition:
        raise CocoError(f"The two spaces do not share {source} and another of the chosen editions.")
    table = pd.DataFrame(index=pd.Index(chosen, name="edition"))
    for space, side in ((first, "_a"), (second, "_b")):
        try:
            out = space.translate(word, source, chosen, k=1).set_index("edition")
            back = space.roundtrip(word, source, chosen).set_index("edition")
            answers = out[["word", "confidence"]].join(back[["back", "success"]]).reindex(chosen)
        except CocoError:
            answers = table.reindex(columns=["word", "confidence", "back", "success"])
        table = table.join(answers.assign(success=answers.success.eq(True)).add_suffix(side))
    return table.assign(agree=table.word_a.astype(object).eq(table.word_b.astype(object))).reset_index()

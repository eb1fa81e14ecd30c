"""Concepts: sets of words and phrases, across editions, that occur in the same sentences."""

from dataclasses import dataclass

import pyarrow as pa


@dataclass(frozen=True, eq=False)
class Concepts:
    """One Arrow table, a row a concept, which a space saves as it is."""

    table: pa.Table

"""Vectors with names, as users query and export them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from fastsense.common.arrays import Counts, Floats, Ids
from fastsense.common.caching import cached_property
from fastsense.common.strings import Strings
from fastsense.embedding.geometry import chunks, lengths
from fastsense.embedding.neighbours import nearest

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

Neighbours = list[tuple[str, float]]


@dataclass(frozen=True, eq=False)
class Table:
    names: Strings
    name_of_row: Ids
    vectors: Floats
    counts: Counts

    @cached_property
    def lengths(self) -> Floats:
        return lengths(self.vectors)

    def most_similar(self, queries: Floats, own_rows: Sequence[int], count: int) -> Iterator[Neighbours]:
        """The neighbours of each query, without its own row (-1 if it has none here)."""
        found = nearest(self.vectors, self.lengths, queries, count + 1)
        for (rows, cosines), own in zip(found, own_rows, strict=True):
            others = np.flatnonzero(rows != own)[:count]
            yield list(
                zip(self.names.take(self.name_of_row[rows[others]]), cosines[others].tolist(), strict=True)
            )

    def to_gensim(self) -> "KeyedVectors":
        from gensim.models import KeyedVectors

        keyed = KeyedVectors(self.vectors.shape[1])
        keyed.add_vectors(self.names.take(self.name_of_row), self.vectors)
        keyed.expandos["count"] = self.counts.copy()
        return keyed

    def write_word2vec(self, stream: BinaryIO, binary: bool) -> None:
        """gensim's writer formats each number in Python, which takes longer than training did."""
        import orjson

        keys = _without_spaces(self.names.take(self.name_of_row))
        stream.write(b"%d %d\n" % self.vectors.shape)
        for chunk in chunks(len(keys)):
            vectors = np.ascontiguousarray(self.vectors[chunk], "<f4")
            if binary:
                rows = [vector.tobytes() for vector in vectors]
            else:
                nested = orjson.dumps(vectors, option=orjson.OPT_SERIALIZE_NUMPY)
                rows = nested[2:-2].replace(b",", b" ").split(b"] [")
            stream.writelines(
                b"%b %b\n" % (key.encode(), row) for key, row in zip(keys[chunk], rows, strict=True)
            )


def _without_spaces(keys: list[str]) -> list[str]:
    """White space ends a key in word2vec's format, so it becomes `_`, with more to keep keys distinct."""
    taken = set(keys)
    for position, key in enumerate(keys):
        if key.split() != [key]:
            joined = "_".join(key.split()) or "_"
            while joined in taken:
                joined += "_"
            taken.add(joined)
            keys[position] = joined
    return keys

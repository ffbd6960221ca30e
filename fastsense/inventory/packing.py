"""Two savings that halve an inventory on disk: 16-bit ids, and names stored as a lemma and a shared tail."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fastsense._native.join import join
from fastsense.common.arrays import ArrayFolder, Arrays, Ids
from fastsense.common.strings import Strings


def _id_type(table: Strings) -> DTypeLike:
    return np.uint16 if len(table) <= 2**16 else np.int32


def narrowed(ids: Ids, table: Strings) -> NDArray[Any]:
    return ids.astype(_id_type(table))


def read_narrowed(folder: ArrayFolder, name: str, count: int | None, table: Strings) -> NDArray[Any]:
    return folder.read_ids(name, _id_type(table), count, below=len(table))


@dataclass(frozen=True, eq=False)
class Tails:
    """What follows the lemma in each of some names: `%1:17:01::` in a key, `.n.01` in a synset name."""

    distinct: Strings
    ids: NDArray[Any]  # per name, into `distinct`

    @classmethod
    def of(cls, tails: Sequence[str]) -> Self:
        distinct = Strings.of(sorted(set(tails)))
        return cls(distinct, narrowed(distinct.find_all(Strings.of(tails)), distinct))

    @classmethod
    def read(cls, folder: ArrayFolder, name: str, count: int) -> Self:
        distinct = Strings.read(folder, name)
        return cls(distinct, read_narrowed(folder, f"{name}_ids", count, distinct))

    def arrays(self, name: str) -> Arrays:
        return {**self.distinct.arrays(name), f"{name}_ids": self.ids}

    def after(self, lemmas: Strings, lemma_ids: Ids) -> Strings:
        """The whole names. A name whose lemma id is -1 is its tail alone."""
        return Strings(*join(lemmas, lemma_ids, self.distinct, self.ids.astype(np.int32)))

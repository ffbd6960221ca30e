"""The vocabulary and its vectors."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fastsense.common.arrays import ArrayFolder, Arrays, Counts, Floats, Ids
from fastsense.common.caching import cached_property
from fastsense.common.strings import Strings
from fastsense.embedding.table import Table


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The words that have vectors, most frequent first. A word's position is its row in every table."""

    strings: Strings
    counts: Counts

    @classmethod
    def count(cls, forms: Strings, form_counts: Counts, min_count: int) -> Self:
        """Equal forms are counted as one word."""
        counts = np.zeros(len(forms), np.int64)
        np.add.at(counts, forms.find_all(forms), form_counts)
        kept = np.flatnonzero(counts >= min_count)
        kept = kept[np.argsort(-counts[kept], kind="stable")]
        return cls(forms.subset(kept), counts[kept])

    def __len__(self) -> int:
        return len(self.counts)

    def rows_of(self, forms: Strings) -> Ids:
        """The row of each form as it is written, or else in lower case, or else -1."""
        exact = self.strings.find_all(forms)
        return np.where(exact >= 0, exact, self.strings.find_all(forms.lowered))


@dataclass(frozen=True, eq=False)
class WordVectors:
    vocabulary: Vocabulary
    vectors: Floats  # (words, dim); during training, a view of the trainer's padded rows

    @classmethod
    def read(cls, folder: ArrayFolder) -> Self:
        strings = Strings.read(folder, "words")
        vectors = folder.read("vectors", np.float32, len(strings), None)
        if not vectors.size:
            raise folder.damaged("vectors", "it is empty")
        return cls(Vocabulary(strings, folder.read("counts", np.int64, len(strings))), vectors)

    def arrays(self) -> Arrays:
        vocabulary = self.vocabulary
        return {**vocabulary.strings.arrays("words"), "counts": vocabulary.counts, "vectors": self.vectors}

    @property
    def dim(self) -> int:
        return int(self.vectors.shape[1])

    @cached_property
    def table(self) -> Table:
        rows = np.arange(len(self.vectors), dtype=np.int32)
        return Table(self.vocabulary.strings, rows, self.vectors, self.vocabulary.counts)

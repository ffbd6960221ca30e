"""Exact nearest neighbours by cosine."""

from collections.abc import Iterator

import numpy as np

from fastsense.arrays import Floats, Offsets
from fastsense.embedding.geometry import lengths

BATCH_SCORES = 1 << 24  # bounds the memory of one matrix product
GROUP = 256


def nearest(
    vectors: Floats, row_lengths: Floats, queries: Floats, count: int
) -> Iterator[tuple[Offsets, Floats]]:
    """For each query, the `count` nearest rows and their cosines, nearest first."""
    units = queries / lengths(queries)[:, None]
    step = max(1, BATCH_SCORES // max(1, len(vectors)))
    for start in range(0, len(units), step):
        for cosines in units[start : start + step] @ vectors.T:
            cosines /= row_lengths
            rows = _contenders(cosines, count)
            rows = rows[np.argsort(-cosines[rows], kind="stable")[:count]]
            yield rows, cosines[rows]


def _contenders(cosines: Floats, count: int) -> Offsets:
    """A few rows that include the best ones. Two vectorised passes beat partitioning the whole row."""
    if len(cosines) <= count * GROUP:
        return np.arange(len(cosines))
    maxima = np.maximum.reduceat(cosines, np.arange(0, len(cosines), GROUP))
    return np.flatnonzero(cosines >= np.partition(maxima, -count)[-count])

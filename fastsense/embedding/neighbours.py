"""Exact nearest neighbours by cosine."""

from collections.abc import Iterator

import numpy as np

from fastsense.common.arrays import Floats, Offsets
from fastsense.embedding.geometry import lengths

BATCH_SCORES = 1 << 24  # bounds the memory of one matrix product
GROUP = 256


def nearest(
    vectors: Floats, row_lengths: Floats, queries: Floats, count: int
) -> Iterator[tuple[Offsets, Floats]]:
    """For each query, the `count` nearest rows and their cosines, nearest first."""
    units = queries / lengths(queries)[:, None]
    step = max(1, BATCH_SCORES // max(1, len(vectors)))
    products = np.empty((min(step, len(units)), len(vectors)), np.float32)  # fresh pages would be slow
    for start in range(0, len(units), step):
        batch = units[start : start + step]
        for cosines in np.matmul(batch, vectors.T, out=products[: len(batch)]):
            cosines /= row_lengths
            rows = _contenders(cosines, count)
            rows = rows[np.argsort(-cosines[rows], kind="stable")[:count]]
            yield rows, cosines[rows]


def _contenders(cosines: Floats, count: int) -> Offsets:
    """A few rows that include the best ones. They lie in the groups with the highest maxima."""
    if len(cosines) <= count * GROUP:
        return np.arange(len(cosines))
    maxima = np.maximum.reduceat(cosines, np.arange(0, len(cosines), GROUP))
    bar = np.partition(maxima, -count)[-count]
    rows: Offsets = (GROUP * np.flatnonzero(maxima >= bar)[:, None] + np.arange(GROUP)).ravel()
    rows = rows[rows < len(cosines)]
    contenders: Offsets = rows[cosines[rows] >= bar]
    return contenders

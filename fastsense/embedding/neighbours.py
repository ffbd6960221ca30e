"""Exact nearest neighbours by cosine."""

from collections.abc import Iterator

import numpy as np

from fastsense._native import nearest as native
from fastsense.common.arrays import Floats, Offsets
from fastsense.embedding.geometry import lengths

BATCH_QUERIES = 1024
TILE_PRODUCTS = 1 << 21  # few enough to stay in the cache


def nearest(
    vectors: Floats, row_lengths: Floats, queries: Floats, count: int
) -> Iterator[tuple[Offsets, Floats]]:
    """For each query, the `count` nearest rows and their cosines, nearest first."""
    units, count = queries / lengths(queries)[:, None], min(count, len(vectors))
    step = max(1, min(BATCH_QUERIES, TILE_PRODUCTS // max(1, count)))
    for start in range(0, len(units), step):
        yield from zip(*_nearest(vectors, row_lengths, units[start : start + step], count), strict=True)


def _nearest(vectors: Floats, row_lengths: Floats, units: Floats, count: int) -> tuple[Offsets, Floats]:
    rows, cosines = np.zeros((len(units), count), np.int64), np.full((len(units), count), -np.inf, np.float32)
    width = min(TILE_PRODUCTS // len(units), max(1, len(vectors)))
    tile = np.empty(len(units) * width, np.float32)  # fresh pages would be slow
    for first in range(0, len(vectors), width):
        part = vectors[first : first + width]
        products = np.matmul(units, part.T, out=tile[: len(units) * len(part)].reshape(len(units), -1))
        native.offer(rows, cosines, products, row_lengths, first)
    picked = np.arange(len(units))[:, None], np.lexsort((rows, -cosines))
    return rows[picked], cosines[picked]

"""Operations on tables of vectors that need no second copy of the table."""

from collections.abc import Iterator

import numpy as np

from fastsense.common.arrays import Floats

CHUNK_ROWS = 8192
TINY = 1e-20  # stands in for a length of zero, so that a zero vector has a cosine of zero


def chunks(rows: int) -> Iterator[slice]:
    return (slice(start, min(start + CHUNK_ROWS, rows)) for start in range(0, rows, CHUNK_ROWS))


def dots(left: Floats, right: Floats) -> Floats:
    """Row by row."""
    products: Floats = np.einsum("...d,...d->...", left, right)
    return products


def lengths(vectors: Floats) -> Floats:
    found: Floats = np.maximum(np.sqrt(dots(vectors, vectors)), TINY)
    return found


def normalise(vectors: Floats) -> Floats:
    """Scales each row to length one, in place. Zero rows stay zero."""
    vectors /= lengths(vectors)[..., None]
    return vectors

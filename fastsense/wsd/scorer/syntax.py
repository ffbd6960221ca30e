"""Vectors of the words that stand right beside a word, slot by slot.

Skip-gram forgets word order, so it puts "river" near "flows". These put it near "stream" and "road".
"""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from fastsense.common.arrays import Floats, Ids

NEIGHBOUR_WORDS = 3000  # only the most frequent words count as neighbours
SLOT_WEIGHTS = {-2: 0.7, -1: 1.0, 1: 1.0, 2: 0.7}
RARE_SHARE = 1e-4  # neighbours that are rarer than this weigh no more for it
FITTED_WORDS = 30_000  # the rows of rarer words are mostly noise
SPARE_DIM = 32  # a randomised SVD finds its leading directions better with some to spare
POWER_ITERATIONS = 4


def syntax_vectors(texts: Iterable[Ids], words: int, dim: int) -> Floats:
    """At most `dim` numbers a word. Each text gives the word of each of its tokens, or -1."""
    columns = min(words, NEIGHBOUR_WORDS)
    counts = {slot: sparse.csr_array((words, columns), dtype=np.int64) for slot in SLOT_WEIGHTS}
    for text in texts:
        for slot in counts:
            counts[slot] += _neighbours(text, slot, words, columns)
    profiles = sparse.hstack([SLOT_WEIGHTS[slot] * _profiles(counts[slot]) for slot in counts], format="csr")
    vectors: Floats = profiles @ _leading_directions(profiles[:FITTED_WORDS], dim)
    return vectors


def _neighbours(text: Ids, slot: int, words: int, columns: int) -> sparse.csr_array:
    before, after = text[: -abs(slot)], text[abs(slot) :]
    word, neighbour = (before, after) if slot > 0 else (after, before)
    counted = (word >= 0) & (neighbour >= 0) & (neighbour < columns)
    pairs, counts = np.unique(word[counted] * np.int64(columns) + neighbour[counted], return_counts=True)
    return sparse.csr_array((counts, np.divmod(pairs, columns)), shape=(words, columns))


def _profiles(counts: sparse.csr_array) -> sparse.csr_array:
    """The root of each word's distribution of neighbours, with the common neighbours toned down."""
    cells = counts.tocoo()
    shares = counts.sum(axis=0) / max(counts.sum(), 1)
    values = np.sqrt(cells.data / counts.sum(axis=1)[cells.row]) * (shares[cells.col] + RARE_SHARE) ** -0.25
    return sparse.csr_array((values.astype(np.float32), (cells.row, cells.col)), shape=counts.shape)


def _leading_directions(matrix: sparse.csr_array, dim: int) -> Floats:
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], dim + SPARE_DIM), np.float32)
    for _ in range(POWER_ITERATIONS):
        basis = np.linalg.qr(matrix.T @ (matrix @ basis)).Q
    reduced = matrix @ basis
    directions: Floats = basis @ np.linalg.eigh(reduced.T @ reduced).eigenvectors[:, ::-1][:, :dim]
    return directions

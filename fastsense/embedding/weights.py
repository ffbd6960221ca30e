"""The tables that skip-gram trains, laid out for the kernel."""

import mmap
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastsense._native import skipgram as native
from fastsense.common.arrays import Counts, Floats, Ids, Offsets
from fastsense.common.caching import cached_property
from fastsense.common.parallel import ordered_map
from fastsense.embedding.settings import SkipGramSettings
from fastsense.errors import TrainingError

Result = TypeVar("Result")

LINE_FLOATS = 16  # rows start on cache lines, so two threads never share a line for different rows
HUGE_PAGE_BYTES = 2 << 20
# word2vec starts outputs at zero, a saddle point that takes a while to leave. Random outputs get it moving,
# and unlike larger random inputs they leave no noise in the vectors of rare words.
OUTPUT_NORM = 1.0
MAX_ROWS = 1 << 29  # steps in a Huffman tree are 32-bit


def padded(dim: int) -> int:
    return -(-dim // LINE_FLOATS) * LINE_FLOATS


def table_bytes(rows: int, dim: int) -> int:
    """The memory that the input and output vectors of so many words and senses take while they train."""
    return 2 * rows * padded(dim) * 4


class Tree(NamedTuple):
    """A Huffman tree; see csrc/embedding/huffman.h."""

    starts: Offsets
    steps: Ids
    node_counts: NDArray[np.float64]  # descending


class Weights:
    """An input and an output row for each word, or for each sense, most frequent first."""

    def __init__(
        self,
        counts: Counts,
        settings: SkipGramSettings,
        threads: int,
        inputs: Floats | None = None,
        outputs: Floats | None = None,
    ) -> None:
        """Both tables start at random; but if `inputs` is given, outputs start at `outputs` or zero."""
        shape = len(counts), settings.dim
        if len(counts) > MAX_ROWS:
            raise TrainingError(f"At most {MAX_ROWS:,} vectors can be trained. Raise min_count.")
        if (counts[1:] > counts[:-1]).any() or (counts < 0).any():
            raise ValueError("counts must descend, and not below zero")
        if any(given is not None and given.shape != shape for given in (inputs, outputs)):
            raise ValueError(f"starting vectors must have the shape {shape}")
        self.counts = np.maximum(counts, 1.0)
        self.threads = threads
        self.inputs, self.outputs = _allocate(*shape), _allocate(*shape)

        dim, seed = settings.dim, 2 * int(settings.seed)

        def fill(rows: slice) -> None:
            if inputs is None:
                native.randomise(self.inputs, dim, rows.start, rows.stop, 1 / dim, seed)
                native.randomise(
                    self.outputs, dim, rows.start, rows.stop, OUTPUT_NORM * (3 / dim) ** 0.5, seed + 1
                )
            else:
                self.inputs[rows, :dim] = inputs[rows]
                self.outputs[rows, :dim] = 0 if outputs is None else outputs[rows]

        # A page lands on the memory node of the thread that touches it first, so this spreads the tables.
        self._map_pages(fill)

    @cached_property
    def tree(self) -> Tree:
        return Tree(*native.huffman_tree(self.counts))

    def all_below(self, limit: float) -> bool:
        """Whether every value is a number, and smaller in size than the limit."""

        def check(rows: slice) -> bool:
            parts = self.inputs[rows], self.outputs[rows]
            return all(-limit < part.min() and part.max() < limit for part in parts)

        return all(self._map_pages(check))

    def _map_pages(self, work: Callable[[slice], Result]) -> list[Result]:
        count, stride = self.inputs.shape
        step = HUGE_PAGE_BYTES // (4 * stride)
        pages = [slice(first, min(first + step, count)) for first in range(0, count, step)]
        return list(ordered_map(work, pages, max(1, min(self.threads, len(pages)))))


def _allocate(rows: int, dim: int) -> Floats:
    """Zeros that no thread has touched. Rows are read at random, so huge pages save most TLB misses."""
    size = rows * padded(dim) * 4
    try:
        memory = mmap.mmap(-1, size + HUGE_PAGE_BYTES, flags=mmap.MAP_PRIVATE)
    except OSError as error:
        raise TrainingError(
            f"{rows:,} vectors of {dim} dimensions need {table_bytes(rows, dim) / 1e9:,.1f} GB of memory, "
            "which is not there. Raise min_count or lower dim."
        ) from error
    if size >= HUGE_PAGE_BYTES and hasattr(mmap, "MADV_HUGEPAGE"):
        with suppress(OSError):  # Linux can be built without them
            memory.madvise(mmap.MADV_HUGEPAGE)
    whole = np.frombuffer(memory, np.uint8)
    start = -whole.ctypes.data % HUGE_PAGE_BYTES
    return whole[start : start + size].view(np.float32).reshape(rows, padded(dim))

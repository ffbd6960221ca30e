"""Which rows each thread copies, and when it merges them. csrc/embedding/rows.h has the mechanism."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsense.common.arrays import Ids
from fastsense.embedding.weights import Weights

ROUND_ITEMS = 2048
USES_A_MERGE = 16
# Of each copy in an epoch, so that threads learn from one another. The more they damp, the more they need.
MIN_MERGES = 128
HOT_BYTES = 2 << 20  # of each table, so that the copies stay in a core's share of the cache
MAX_OVERSHOOT = 0.75  # when all threads make the same correction; from 1 up, errors would grow


class Sharing(NamedTuple):
    input_periods: list[Ids]  # per table and hot row, the rounds from one merge to the next
    output_periods: list[Ids]
    damping: float
    round_items: int


def plan_sharing(
    tables: list[Weights], keep_chances: NDArray[np.float64], token_count: int, threads: int, hs: bool
) -> Sharing:
    words = tables[0]
    uses = [keep_chances * words.counts, *(table.counts for table in tables[1:])]
    counted_rounds = sum(map(np.sum, uses)) / ROUND_ITEMS
    # The counts may be those of another text, as when one topic is trained.
    thread_rounds = counted_rounds * token_count / words.counts.sum() / threads
    damping = 1 - MAX_OVERSHOOT / max(1, threads - 1)
    longest = max(1, thread_rounds / (MIN_MERGES * damping))
    room = HOT_BYTES // words.inputs.strides[0] if threads > 1 else 0

    def periods(row_uses: NDArray[np.float64]) -> Ids:
        rounds = np.exp2(np.log2(USES_A_MERGE * counted_rounds / row_uses[:room]).round().clip(0, 30))
        hot: Ids = rounds[rounds <= longest].astype(np.int32)
        return hot

    inputs = [periods(row_uses) for row_uses in uses]
    outputs = [periods(table.tree.node_counts) for table in tables] if hs else inputs
    return Sharing(inputs, outputs, damping, ROUND_ITEMS)

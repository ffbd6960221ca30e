import numpy as np
from numpy.typing import NDArray

from fastsense.common.arrays import Ids
from fastsense.common.strings import Strings

def join_columns(rows: int, picks: list[tuple[Strings, Ids]]) -> tuple[bytes, NDArray[np.uint32]]:
    """The rows end to end, and where each starts. A single position stands for all rows."""

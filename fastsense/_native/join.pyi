import numpy as np
from numpy.typing import NDArray

from fastsense.common.arrays import Bytes, Ids
from fastsense.common.strings import Strings

def join(
    heads: Strings, head_ids: Ids, tails: Strings, tail_ids: Ids
) -> tuple[Bytes, NDArray[np.uint32]]: ...

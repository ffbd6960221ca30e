import numpy as np
from numpy.typing import NDArray

from fastsense.common.arrays import Bytes, Floats, Ids, Offsets
from fastsense.common.strings import Strings
from fastsense.inventory.inventory import Inventory

WEIGHTS_SHAPE: tuple[int, int]
UNLABELLED: int

class Lexicon:
    def __init__(
        self,
        inventory: Inventory,
        counts: NDArray[np.uint16],
        kinds: Bytes,
        words: Strings,
        word_kinds: Bytes,
    ) -> None: ...

class Forms:
    def __init__(
        self,
        written: Strings,
        lowered: Strings,
        weights: NDArray[np.int8],
        of_tagger: Lexicon,
        wanted: Lexicon,
    ) -> None: ...
    def analyze(self, ids: Ids, sentence_starts: Offsets) -> tuple[Bytes, Ids, Bytes]: ...
    def learn(
        self,
        ids: Ids,
        starts: Offsets,
        ends: Offsets,
        tags: NDArray[np.uint16],
        entries: Ids,
        widths: Bytes,
        weights: Floats,
        squared_gradients: Floats,
        rate: float,
        dropout: float,
        seed: int,
    ) -> None: ...

import numpy as np
from numpy.typing import NDArray

from fastsense.common.arrays import Bytes, Floats, Ids, Offsets
from fastsense.text.tokens import Analysis
from fastsense.topics.topics import Mixture
from fastsense.wsd.experts.features import Keys, Targets
from fastsense.wsd.experts.weights import Experts

class FeatureText:
    def __init__(
        self, analysis: Analysis, lemmas: Ids, reaches: Offsets, relations: NDArray[np.uint64] | None
    ) -> None: ...
    def extract(self, targets: Targets) -> tuple[Offsets, Keys]: ...

def context_vectors(
    isa: int, analysis: Analysis, targets: Targets, row_of_form: Ids, words: Floats, mixture: Mixture | None
) -> Floats: ...
def apply(
    isa: int,
    experts: Experts,
    starts: Offsets,
    features: Keys,
    contexts: Floats,
    chosen: Offsets,
    bounds: Offsets,
    candidates: Ids,
    margins: Floats,
) -> None: ...
def fit(
    isa: int,
    starts: Offsets,
    columns: Keys,
    contexts: Floats,
    column_count: int,
    right: Bytes,
    cost: float,
    tolerance: float,
    most_passes: int,
) -> tuple[Floats, Floats]: ...

"""See csrc/wsd/scorer/scorer.h."""

import numpy as np
from numpy.typing import NDArray

from fastsense.common.arrays import Floats, Ids
from fastsense.text.tokens import Analysis, Tokens
from fastsense.wsd.base import Candidates
from fastsense.wsd.scorer.knowledge import Knowledge
from fastsense.wsd.scorer.scorer import Scorer

TOPIC_DIM: int
SYNTAX_DIM: int
HIDDEN_DIM: int
CUES: int
INPUT_DIM: int
INPUT_STEPS: int
CODES: int
PAIRED_CODES: int
ENTRY_CODE: int
CLASSES: int
FIRST_WORD_CLASS: int
VIEW: np.dtype[np.void]

def describe(
    isa: int, knowledge: Knowledge, analysis: Analysis, rows: Ids, candidates: Candidates
) -> tuple[NDArray[np.void], Floats]: ...
def score(isa: int, scorer: Scorer, analysis: Analysis, rows: Ids, candidates: Candidates) -> Floats: ...
def agree(
    tokens: Tokens, candidates: Candidates, pull: float, sense_count: int, probabilities: Floats
) -> None: ...

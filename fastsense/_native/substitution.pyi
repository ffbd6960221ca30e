from fastsense.common.arrays import Floats, Ids
from fastsense.text.tokens import Analysis
from fastsense.wsd.base import Candidates
from fastsense.wsd.substitution import Substitution

def substitute(
    isa: int, method: Substitution, analysis: Analysis, rows: Ids, candidates: Candidates, temperature: float
) -> tuple[Floats, Ids]: ...

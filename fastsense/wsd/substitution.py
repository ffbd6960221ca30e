"""L2R and S2C (Chen, Liu and Sun 2014, section 2.3). The algorithm is in csrc/wsd/substitution.simd.c."""

from dataclasses import dataclass

from fastsense import isa
from fastsense._native import substitution as native
from fastsense.common.arrays import Ids
from fastsense.embedding.senses import SenseVectors
from fastsense.embedding.words import WordVectors
from fastsense.text.tokens import Analysis
from fastsense.wsd.base import Candidates, Choices

# Probabilities are a softmax of the cosines divided by this.
TEMPERATURE = 0.1


@dataclass(frozen=True)
class Substitution:
    words: WordVectors
    senses: SenseVectors
    fewest_first: bool = True  # S2C; otherwise L2R
    backoff: bool = True

    def disambiguate(self, analysis: Analysis) -> Choices:
        return self.label(analysis, self.words.vocabulary.rows_of(analysis.tokens.forms))[0]

    def label(self, analysis: Analysis, row_of_form: Ids) -> tuple[Choices, Ids]:
        """The choices, and for each target the sense that passed the margin test, or -1."""
        candidates = Candidates.of(analysis, self.senses.inventory)
        rows = row_of_form[analysis.tokens.ids]
        probabilities, confident = native.substitute(
            isa.active(), self, analysis, rows, candidates, TEMPERATURE
        )
        return Choices(candidates, probabilities), confident

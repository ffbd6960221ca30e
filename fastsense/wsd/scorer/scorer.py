"""A trained scorer, as it is saved and applied."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fastsense import isa
from fastsense._native import scorer as native
from fastsense._native.scorer import CLASSES, CODES, HIDDEN_DIM, INPUT_DIM
from fastsense.common.arrays import ArrayFolder, Arrays, Floats, Ids
from fastsense.inventory.inventory import POS_LETTERS, Inventory
from fastsense.text.tokens import Analysis
from fastsense.wsd.base import Candidates, Choices
from fastsense.wsd.scorer.knowledge import Knowledge
from fastsense.wsd.scorer.tables import Quantised, read_finite

SHARED_ROWS = len(POS_LETTERS) * CODES * CLASSES
PRIOR_WEIGHT = 0.45  # of the logarithm of a sense's count
AGREEMENT = 3.0  # how strongly the uses of a word in one document are drawn to one sense


@dataclass(frozen=True, eq=False)
class Scorer:
    """A sense's score is its prior, its evidence, and its output row times the network's hidden vector."""

    knowledge: Knowledge

    # hidden = inputs @ first + rows of `shared` and `paired`, and then += relu(hidden @ inner + bias) @ outer
    first: NDArray[np.int16]  # (inputs / 2, hidden, 2): the weights of two inputs lie side by side
    first_scale: Floats  # one number
    inner: Floats
    inner_bias: Floats
    outer: Floats
    shared: Quantised  # per part of speech and code; a code is the class of a token in one slot
    pair_starts: Ids  # per entry, into `pair_codes` and `paired`
    pair_codes: NDArray[np.uint16]  # ascending for each entry
    paired: Quantised

    outputs: Quantised  # see `Knowledge.rival_rows`
    priors: Floats  # per sense

    @classmethod
    def read(cls, folder: ArrayFolder, inventory: Inventory) -> Self:
        knowledge = Knowledge.read(folder, inventory)
        paired = Quantised.read(folder, "paired", None, HIDDEN_DIM)
        return cls(
            knowledge,
            first=folder.read("first", np.int16, INPUT_DIM // 2, HIDDEN_DIM, 2),
            first_scale=read_finite(folder, "first_scale", 1),
            inner=read_finite(folder, "inner", HIDDEN_DIM, HIDDEN_DIM),
            inner_bias=read_finite(folder, "inner_bias", HIDDEN_DIM),
            outer=read_finite(folder, "outer", HIDDEN_DIM, HIDDEN_DIM),
            shared=Quantised.read(folder, "shared", SHARED_ROWS, HIDDEN_DIM),
            pair_starts=folder.read_starts("pair_starts", np.int32, len(inventory.entry_pos), len(paired)),
            pair_codes=folder.read("pair_codes", np.uint16, len(paired)),
            paired=paired,
            outputs=Quantised.read(folder, "outputs", len(knowledge.cues), HIDDEN_DIM),
            priors=read_finite(folder, "priors", len(inventory.sense_synsets)),
        )

    def arrays(self) -> Arrays:
        plain = (
            "first",
            "first_scale",
            "inner",
            "inner_bias",
            "outer",
            "pair_starts",
            "pair_codes",
            "priors",
        )
        return {
            **self.knowledge.arrays(),
            **self.shared.arrays("shared"),
            **self.paired.arrays("paired"),
            **self.outputs.arrays("outputs"),
            **{name: getattr(self, name) for name in plain},
        }

    def disambiguate(self, analysis: Analysis) -> Choices:
        return self.choose(analysis, self.knowledge.vocabulary.rows_of(analysis.tokens.forms))

    def choose(self, analysis: Analysis, row_of_form: Ids) -> Choices:
        """`disambiguate` for one of many slices of a corpus, whose forms were looked up once."""
        candidates = Candidates.of(analysis, self.knowledge.inventory)
        rows = row_of_form.take(analysis.tokens.ids)
        probabilities = native.score(isa.active(), self, analysis, rows, candidates)
        native.agree(analysis.tokens, candidates, AGREEMENT, len(self.priors), probabilities)
        return Choices(candidates, probabilities)

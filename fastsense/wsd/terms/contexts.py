"""A term tends to keep its sense through a passage, so its repeats there lend each other their contexts."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fastsense.common.arrays import Floats, Ids, Offsets
from fastsense.embedding.geometry import dots
from fastsense.text.tokens import Tokens
from fastsense.wsd.terms.meanings import Meanings, places_of

NEIGHBOURS = 4  # repeats on either side
PASSAGE = 1000  # tokens on either side, within the document
DOUBT = 2  # n repeats weigh n / (n + DOUBT) together, so an occurrence's own context always weighs more


@dataclass(frozen=True, eq=False)
class Contexts:
    sums: Floats  # weighted sums of unit contexts
    weights: Floats  # the sums of those weights; zero if no word around has a vector

    def __getitem__(self, rows: Offsets) -> "Contexts":
        return Contexts(self.sums[rows], self.weights[rows])

    def fit(self, vectors: Floats, thresholds: Floats | int) -> Floats:
        """Row by row, by how much the contexts pass a sense's threshold."""
        fits: Floats = dots(self.sums, vectors) - self.weights * thresholds
        return fits


@dataclass(frozen=True, eq=False)
class Occurrences:
    """Sorted by term, and within a term as in the text."""

    meanings: Meanings
    tokens: Tokens
    row_of_form: Ids
    order: Offsets  # where each stood before the sort
    places: Offsets
    terms: Ids

    @classmethod
    def of(
        cls, meanings: Meanings, tokens: Tokens, positions: Offsets, widths: NDArray[Any], terms: Ids
    ) -> Self:
        order = np.argsort(terms, kind="stable")
        places = places_of(tokens, positions[order], widths[order])
        return cls(meanings, tokens, meanings.rows_of(tokens.forms), order, places, terms[order])

    def contexts(self, run: slice, neighbours: int) -> Contexts:
        """The same for an occurrence whichever run it is in."""
        wider = slice(max(run.start - neighbours, 0), run.stop + neighbours)
        places, terms = self.places[wider], self.terms[wider]
        alone = self.meanings.contexts(self.tokens, self.row_of_form, places)
        is_known = np.any(alone, axis=1).astype(np.float32)
        lent, lenders = np.zeros_like(alone), np.zeros(len(alone), np.float32)
        for step in range(1, neighbours + 1):
            documents, distances = (places[step:, :2] - places[:-step, :2]).T
            earlier = np.flatnonzero(
                (terms[step:] == terms[:-step]) & (documents == 0) & (distances <= PASSAGE)
            )
            if not len(earlier):
                break
            for taker, giver in (earlier, earlier + step), (earlier + step, earlier):
                lent[taker] += alone[giver]
                lenders[taker] += is_known[giver]
        kept, share = slice(run.start - wider.start, run.stop - wider.start), np.reciprocal(lenders + DOUBT)
        return Contexts((alone + lent * share[:, None])[kept], (is_known + lenders * share)[kept])

"""What every disambiguator takes and gives."""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from fastsense._native import candidates as native
from fastsense.common.arrays import Floats, Ids, Offsets
from fastsense.common.caching import cached_property
from fastsense.inventory.inventory import Inventory
from fastsense.text.tokens import Analysis


@dataclass(frozen=True, eq=False)
class Candidates:
    """The targets of a text, which are its inventory entries, and the senses that each may have."""

    positions: Offsets  # per target, its first token; ascending
    starts: Offsets  # into `senses`; one more than there are targets
    senses: Ids  # each target's in the inventory's order

    @classmethod
    def of(cls, analysis: Analysis, inventory: Inventory) -> Self:
        positions = np.flatnonzero(analysis.entries >= 0)
        entries = analysis.entries[positions]
        starts = np.empty(len(positions) + 1, np.int64)
        room = (inventory.entry_starts[entries + 1] - inventory.entry_starts[entries]).sum()
        senses = np.empty(room, np.int32)
        native.list_senses(
            entries,
            analysis.tags[positions],
            inventory.entry_starts,
            inventory.sense_capitals.view(np.uint8),
            starts,
            senses,
        )
        return cls(positions, starts, senses[: starts[-1]])


@dataclass(frozen=True, eq=False)
class Choices:
    """A probability for each candidate. A target whose candidates all have zero is left unanswered.

    `positions`, `senses` and `scores` describe the most probable candidate of each answered target.
    """

    candidates: Candidates
    probabilities: Floats

    def ranked(self, top: int) -> Offsets:
        """(targets, top): indices of each target's best candidates, padded with -1."""
        return native.rank(self.candidates, self.probabilities, top)

    @cached_property
    def best(self) -> Offsets:
        """Per target, the index of its best candidate, or -1."""
        return self.ranked(1)[:, 0]

    @property
    def positions(self) -> Offsets:
        positions: Offsets = self.candidates.positions[self.best >= 0]
        return positions

    @property
    def senses(self) -> Ids:
        senses: Ids = self.candidates.senses[self.best[self.best >= 0]]
        return senses

    @property
    def scores(self) -> Floats:
        scores: Floats = self.probabilities[self.best[self.best >= 0]]
        return scores


class Disambiguator(Protocol):
    def disambiguate(self, analysis: Analysis) -> Choices:
        """Safe to call from several threads. A document's result does not depend on the other documents."""

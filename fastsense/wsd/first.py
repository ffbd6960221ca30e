"""The baseline."""

from dataclasses import dataclass

from fastsense._native import candidates as native
from fastsense.inventory.inventory import Inventory
from fastsense.text.tokens import Analysis
from fastsense.wsd.base import Candidates, Choices


@dataclass(frozen=True)
class FirstSense:
    """Gives each word the sense that the inventory lists first, which in WordNet is the most frequent."""

    inventory: Inventory

    def disambiguate(self, analysis: Analysis) -> Choices:
        candidates = Candidates.of(analysis, self.inventory)
        return Choices(candidates, native.rank_priors(candidates))

"""The vectors of a glossary's senses, with what a context must reach to speak for each."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fastsense.common.arrays import ArrayFolder, Arrays, Floats
from fastsense.embedding.senses import SenseVectors
from fastsense.embedding.words import WordVectors
from fastsense.inventory.inventory import Inventory


@dataclass(frozen=True, eq=False)
class TermVectors(SenseVectors):
    # Per row. A folder that lacks them holds vectors that were fitted to single contexts, with no threshold.
    thresholds: Floats | None = None
    gloss_map: Floats | None = None  # by which its definitions were read, and so must its rivals' be

    @classmethod
    def read(cls, folder: ArrayFolder, words: WordVectors, inventory: Inventory) -> Self:
        table = super().read(folder, words, inventory)

        def optional(name: str, *shape: int) -> Floats | None:
            return folder.read(name, np.float32, *shape) if (folder.path / f"{name}.npy").exists() else None

        return replace(
            table,
            thresholds=optional("thresholds", len(table.senses)),
            gloss_map=optional("gloss_map", words.dim, words.dim),
        )

    def arrays(self) -> Arrays:
        own = {"thresholds": self.thresholds, "gloss_map": self.gloss_map}
        return {**super().arrays(), **{name: array for name, array in own.items() if array is not None}}

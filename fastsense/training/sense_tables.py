"""How glosses start the sense vectors, and how what joint training learned goes back into them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fastsense.common.arrays import ArrayFolder, Arrays, Counts, Floats, Ids
from fastsense.embedding.geometry import normalise
from fastsense.embedding.senses import SenseVectors, WordSpace
from fastsense.embedding.words import WordVectors
from fastsense.inventory.inventory import Inventory
from fastsense.training.settings import Settings
from fastsense.wsd.scorer.adaptation import Uses

LEARNED_WEIGHT = 1.0  # of a learned row, against 1 for the smoothed gloss


@dataclass(frozen=True, eq=False)
class LearnedSenses:
    """What labelling and joint training leave behind."""

    senses: Ids  # those that were labelled
    counts: Counts
    rows: Floats
    uses: Uses

    @classmethod
    def read(cls, folder: ArrayFolder, inventory: Inventory, dim: int) -> Self:
        senses = folder.read_ids("learned_senses", np.int32, None, below=len(inventory.sense_synsets))
        return cls(
            senses,
            folder.read("learned_counts", np.int64, len(senses)),
            folder.read("learned_rows", np.float32, len(senses), dim),
            folder.read("learned_uses", np.float64, len(inventory.sense_synsets)),
        )

    def arrays(self) -> Arrays:
        return {f"learned_{name}": array for name, array in vars(self).items()}


def from_glosses(
    words: WordVectors, inventory: Inventory, settings: Settings, threads: int = 1
) -> SenseVectors:
    from fastsense.embedding import gloss  # SciPy is slow to import, and --words-only never needs it

    if settings.smooth:
        space = WordSpace.centred(words)
        vectors = gloss.smoothed_glosses(words, space, inventory, settings.delta, threads=threads)
        row_of_sense = inventory.sense_synsets
    else:
        space = WordSpace.plain(words)
        vectors = gloss.mean_glosses(words, inventory, settings.delta, threads)
        row_of_sense = np.arange(len(vectors), dtype=np.int32)
    senses = np.flatnonzero(np.any(vectors, axis=1, keepdims=True)[row_of_sense]).astype(np.int32)
    rows, counts = row_of_sense[senses], np.zeros(len(senses), np.int64)
    table = gloss.table_of(lambda chunk: vectors[rows[chunk]], len(rows), words.dim, threads)
    return SenseVectors(inventory, space, senses, table, counts, settings.margin, settings.focus)


def starting_rows(senses: SenseVectors, wanted: Ids, settings: Settings) -> Floats:
    """The gloss vectors of some senses, moved back among the word vectors if they were centred."""
    rows = senses.row_of_sense[wanted]
    vectors = np.zeros((len(rows), senses.vectors.shape[1]), np.float32)
    vectors[rows >= 0] = senses.vectors[rows[rows >= 0]]
    if settings.smooth:
        vectors *= np.median(senses.space.lengths)
        vectors += senses.space.centre
    return vectors


def with_learned(senses: SenseVectors, learned: LearnedSenses, settings: Settings) -> SenseVectors:
    """Writes the learned rows into the table: as they are, or blended with smoothed glosses."""
    rows = senses.row_of_sense[learned.senses]
    rows, vectors, counts = rows[rows >= 0], learned.rows[rows >= 0], learned.counts[rows >= 0]
    if settings.smooth:
        vectors = normalise(senses.vectors[rows] + LEARNED_WEIGHT * normalise(vectors - senses.space.centre))
    senses.vectors[rows] = vectors
    senses.counts[rows] = counts
    return senses

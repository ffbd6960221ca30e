"""Sense vectors, and the space in which they are compared with words."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fastsense.common.arrays import ArrayFolder, Arrays, Counts, Floats, Ids
from fastsense.common.caching import cached_property
from fastsense.embedding.geometry import chunks, lengths
from fastsense.embedding.table import Table
from fastsense.embedding.words import WordVectors
from fastsense.inventory.inventory import Inventory

# A word that makes up this share of the corpus has half the weight of a rare one (Arora, Liang and Ma 2017).
HALF_WEIGHT_FREQUENCY = 1e-3
# The centre is the mean of this many frequent words. Rare ones hardly move from their random start.
CENTRE_WORDS = 20_000


@dataclass(frozen=True, eq=False)
class WordSpace:
    """How a word enters a gloss or a context: as `weights[w] * (vectors[w] - centre) / lengths[w]`."""

    centre: Floats
    weights: Floats
    lengths: Floats

    @classmethod
    def plain(cls, words: WordVectors) -> Self:
        """Each word as it is."""
        ones = np.ones(len(words.vectors), np.float32)
        return cls(np.zeros(words.dim, np.float32), ones, ones)

    @classmethod
    def centred(cls, words: WordVectors) -> Self:
        """Without the direction that all words share, at unit length, and weighted against frequent words."""
        vectors, counts = words.vectors, words.vocabulary.counts
        centre = vectors[:CENTRE_WORDS].mean(axis=0)
        weights = HALF_WEIGHT_FREQUENCY / (HALF_WEIGHT_FREQUENCY + counts / counts.sum())
        distances = np.concatenate([lengths(vectors[chunk] - centre) for chunk in chunks(len(vectors))])
        return cls(centre, weights.astype(np.float32), distances)

    def place(self, words: WordVectors, rows: Ids) -> Floats:
        """The vectors of some words in this space, without their weights."""
        placed: Floats = (words.vectors[rows] - self.centre) / self.lengths[rows, None]
        return placed


@dataclass(frozen=True, eq=False)
class SenseVectors:
    inventory: Inventory
    space: WordSpace
    senses: Ids  # per row, the inventory's sense; a sense none of whose words has a vector is left out
    vectors: Floats  # (rows, dim)
    counts: Counts  # per row, how often the sense was labelled in the corpus
    margin: float  # by how much a sense's cosine must beat the runner-up's to be trusted
    focus: float  # how many more times a word counts in its own context, which favours its usual senses

    @classmethod
    def read(cls, folder: ArrayFolder, words: WordVectors, inventory: Inventory) -> Self:
        space = WordSpace(
            folder.read("word_centre", np.float32, words.dim),
            folder.read("word_weights", np.float32, len(words.vectors)),
            folder.read("word_lengths", np.float32, len(words.vectors)),
        )
        senses = folder.read_ids("senses", np.int32, None, below=len(inventory.sense_synsets))
        vectors = folder.read("vectors", np.float32, len(senses), words.dim)
        counts = folder.read("counts", np.int64, len(senses))
        margin, focus = folder.read("margin_and_focus", np.float64, 2).tolist()
        return cls(inventory, space, senses, vectors, counts, margin, focus)

    def arrays(self) -> Arrays:
        return {
            "word_centre": self.space.centre,
            "word_weights": self.space.weights,
            "word_lengths": self.space.lengths,
            "senses": self.senses,
            "vectors": self.vectors,
            "counts": self.counts,
            "margin_and_focus": np.array([self.margin, self.focus], np.float64),
        }

    @cached_property
    def row_of_sense(self) -> Ids:
        rows = np.full(len(self.inventory.sense_synsets), -1, np.int32)
        rows[self.senses] = np.arange(len(self.senses))
        return rows[self.inventory.first_with_key] if self.inventory.wording else rows

    @cached_property
    def table(self) -> Table:
        return Table(self.inventory.sense_keys, self.senses, self.vectors, self.counts)

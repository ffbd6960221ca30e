"""Vectors for what surrounds a term and for what defines a sense, in one space.

A sense stands for the mean of its contexts. Those of a narrow sense agree, so their mean is long; those of a
vague one scatter. A context belongs to the nearest mean, which gives a vague sense whatever fits no other.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fastsense import isa
from fastsense._native import surroundings as native
from fastsense.common.arrays import Floats, Ids, Offsets, ranges
from fastsense.common.strings import Strings
from fastsense.embedding.geometry import TINY, chunks, dots, lengths, normalise
from fastsense.embedding.senses import HALF_WEIGHT_FREQUENCY, WordSpace
from fastsense.embedding.words import WordVectors
from fastsense.inventory.inventory import Inventory
from fastsense.text.terms import without_elisions
from fastsense.text.tokens import Tokens

REACH = 64  # tokens on either side, within the document
BY_DISTANCE = (1 / np.arange(1, REACH + 1)).astype(np.float32)
# Means are measured so that a usual definition's has length 1, and a context has this length.
CONTEXT_LENGTH = 4.0
USUAL_AGREEMENT = 1.28  # of a definition's words; 1 if they are unrelated
MOST_AGREEMENT = 2.0  # a long list of keywords is no narrower for its length


@dataclass(frozen=True, eq=False)
class Meanings:
    """Frequent words weigh little in `space`, which takes the place of a list of function words."""

    words: WordVectors
    space: WordSpace
    gloss_map: Floats | None = None  # (dim, dim): from a gloss to the word that it defines

    @classmethod
    def balanced(cls, words: WordVectors, half_weight: float = HALF_WEIGHT_FREQUENCY) -> Self:
        """In a space where ordinary text sums to zero, so that no definition is near to every context."""
        space = WordSpace.centred(words)
        frequencies = words.vocabulary.counts / words.vocabulary.counts.sum()
        weights = (half_weight / (half_weight + frequencies)).astype(np.float32)
        shares = frequencies * weights / space.lengths
        centre = (shares / shares.sum()).astype(np.float32) @ words.vectors
        return cls(words, replace(space, centre=centre, weights=weights))

    def rows_of(self, forms: Strings) -> Ids:
        rows, bare = self.words.vocabulary.rows_of(forms), without_elisions(forms)
        return rows if bare is forms else np.where(rows >= 0, rows, self.words.vocabulary.rows_of(bare))

    def contexts(self, tokens: Tokens, row_of_form: Ids, places: Offsets) -> Floats:
        """A row for each of `places_of`; zero if no word around it has a vector."""
        vectors = self.words.vectors
        return normalise(
            native.sum_surroundings(
                isa.active(), vectors, self.space, BY_DISTANCE, tokens.ids, row_of_form, places
            )
        )

    def glosses(self, inventory: Inventory, senses: Ids) -> Floats:
        """Each sense's mean as its gloss foretells it: longer, the more the gloss's words agree.

        Its own lemma is left out, which all its rivals may use too.
        """
        sums = np.zeros((len(senses), self.words.dim), np.float32)
        squares = np.zeros(len(senses), np.float32)
        for chunk in chunks(len(senses)):
            owners, items = members(inventory.gloss_starts, inventory.sense_synsets[senses[chunk]])
            rows = self.rows_of(inventory.gloss_words.subset(inventory.gloss_word_ids[items]))
            lemmas = inventory.lemmas.subset(inventory.entry_lemmas[inventory.sense_entries[senses[chunk]]])
            rows[rows == self.rows_of(lemmas)[owners]] = -1
            self.add_words(sums[chunk], owners, rows)
            np.add.at(squares[chunk], owners, (self.space.weights[rows] * (rows >= 0)) ** 2)
        agreements = np.minimum(lengths(sums) / np.sqrt(squares + TINY), MOST_AGREEMENT)
        means: Floats = normalise(sums) * (agreements / USUAL_AGREEMENT)[:, None]
        return means if self.gloss_map is None else means @ self.gloss_map

    def add_words(self, sums: Floats, owners: Offsets, rows: Ids) -> None:
        owners, rows = owners[rows >= 0], rows[rows >= 0]
        add_rows(sums, owners, self.space.place(self.words, rows) * self.space.weights[rows, None])


def thresholds_of(means: Floats) -> Floats:
    """A unit context is nearest to the mean whose dot with it is furthest above this."""
    return dots(means, means) / np.float32(2 * CONTEXT_LENGTH)


def places_of(tokens: Tokens, positions: Offsets, widths: NDArray[Any]) -> Offsets:
    """(spans, 4), as `fs_document_span`."""
    documents = tokens.sentence_starts[tokens.document_starts]
    following = np.searchsorted(documents, positions, "right")
    return np.stack([documents[following - 1], positions, positions + widths, documents[following]], axis=1)


def members(starts: NDArray[Any], groups: NDArray[Any]) -> tuple[Offsets, Offsets]:
    """For each item of the chosen groups: its group's place among them, and the item."""
    sizes = starts[groups + 1] - starts[groups]
    return np.repeat(np.arange(len(groups)), sizes), ranges(starts[groups], sizes)


def add_rows(sums: Floats, owners: NDArray[Any], rows: Floats) -> None:
    """As `np.add.at(sums, owners, rows)`, which is much slower on a table than on its flat view."""
    dim = sums.shape[1]
    np.add.at(
        sums.reshape(-1), (owners[:, None].astype(np.int64) * dim + np.arange(dim)).ravel(), rows.ravel()
    )

"""Unit vectors for what surrounds a term and for what defines a sense, in one space."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fastsense import isa
from fastsense._native import surroundings as native
from fastsense.arrays import Floats, Ids, Offsets, starts_of
from fastsense.embedding.geometry import chunks, normalise
from fastsense.embedding.senses import WordSpace
from fastsense.embedding.words import WordVectors
from fastsense.inventory.inventory import Inventory
from fastsense.strings import Strings
from fastsense.text.terms import without_elisions
from fastsense.text.tokens import Tokens

REACH = 64  # tokens on either side, within the document
BY_DISTANCE = (1 / np.arange(1, REACH + 1)).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Meanings:
    """Frequent words weigh little in `space`, which takes the place of a list of function words."""

    words: WordVectors
    space: WordSpace

    @classmethod
    def balanced(cls, words: WordVectors) -> Self:
        """In a space where ordinary text sums to zero, so that no definition is near to every context."""
        space = WordSpace.centred(words)
        shares = words.vocabulary.counts * space.weights / space.lengths
        return cls(words, replace(space, centre=(shares / shares.sum()).astype(np.float32) @ words.vectors))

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
        """The sum of each sense's gloss words, without its own lemma, which all its rivals may use too."""
        sums = np.zeros((len(senses), self.words.dim), np.float32)
        for chunk in chunks(len(senses)):
            owners, items = members(inventory.gloss_starts, inventory.sense_synsets[senses[chunk]])
            rows = self.rows_of(inventory.gloss_words.subset(inventory.gloss_word_ids[items]))
            lemmas = inventory.lemmas.subset(inventory.entry_lemmas[inventory.sense_entries[senses[chunk]]])
            rows[rows == self.rows_of(lemmas)[owners]] = -1
            self.add_words(sums[chunk], owners, rows)
        return normalise(sums)

    def add_words(self, sums: Floats, owners: Offsets, rows: Ids) -> None:
        owners, rows = owners[rows >= 0], rows[rows >= 0]
        add_rows(sums, owners, self.space.place(self.words, rows) * self.space.weights[rows, None])


def places_of(tokens: Tokens, positions: Offsets, widths: NDArray[Any]) -> Offsets:
    """(spans, 4), as `fs_place`."""
    documents = tokens.sentence_starts[tokens.document_starts]
    following = np.searchsorted(documents, positions, "right")
    return np.stack([documents[following - 1], positions, positions + widths, documents[following]], axis=1)


def members(starts: NDArray[Any], groups: NDArray[Any]) -> tuple[Offsets, Offsets]:
    """For each item of the chosen groups: its group's place among them, and the item."""
    sizes = starts[groups + 1] - starts[groups]
    owners = np.repeat(np.arange(len(groups)), sizes)
    return owners, np.arange(len(owners)) + (starts[groups] - starts_of(sizes)[:-1])[owners]


def add_rows(sums: Floats, owners: NDArray[Any], rows: Floats) -> None:
    """As `np.add.at(sums, owners, rows)`, which is much slower on a table than on its flat view."""
    dim = sums.shape[1]
    np.add.at(
        sums.reshape(-1), (owners[:, None].astype(np.int64) * dim + np.arange(dim)).ravel(), rows.ravel()
    )

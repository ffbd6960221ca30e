"""The binary features of words in their contexts. csrc/wsd/experts/features.c lists them."""

from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastsense._native.experts import FeatureText
from fastsense.common.arrays import Offsets
from fastsense.inventory.inventory import Inventory
from fastsense.text.tokens import Analysis, Tokens
from fastsense.wsd.experts.syntax import relations

Keys: TypeAlias = NDArray[np.uint32]


class Targets(NamedTuple):
    positions: Offsets
    sentences: Offsets

    @classmethod
    def at(cls, tokens: Tokens, positions: Offsets) -> Self:
        return cls(positions, np.searchsorted(tokens.sentence_starts, positions, "right") - 1)


def feature_text(analysis: Analysis, inventory: Inventory, syntax: bool) -> FeatureText:
    """Does the work that all the targets of a text share. Threads can share the result."""
    tokens, entries = analysis.tokens, analysis.entries
    lemmas = np.where(entries >= 0, inventory.entry_lemmas[entries], -1)
    documents, sizes = tokens.document_starts, np.diff(tokens.document_starts)
    sentences = np.arange(len(tokens.sentence_starts) - 1)
    before = np.maximum(sentences - 1, documents[:-1].repeat(sizes))
    after = np.minimum(sentences + 2, documents[1:].repeat(sizes))
    reaches = tokens.sentence_starts[np.stack([before, after], axis=1)]
    return FeatureText(analysis, lemmas, reaches, relations(tokens) if syntax else None)

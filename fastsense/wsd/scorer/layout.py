"""Which inputs and learned rows stand for a target, and which for a synset."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fastsense._native.scorer import CLASSES, CODES, ENTRY_CODE, PAIRED_CODES, SYNTAX_DIM
from fastsense.common.arrays import Floats, Ids, Offsets, SignedBytes
from fastsense.inventory.inventory import Inventory, Relation
from fastsense.wsd.scorer.examples import Examples
from fastsense.wsd.scorer.knowledge import Knowledge
from fastsense.wsd.scorer.scorer import SHARED_ROWS

PAIR_KEYS = ENTRY_CODE + 1  # an entry's pair has the key entry * PAIR_KEYS + code
MAX_PAIRS = 40_000  # the most frequent ones get rows
ANCESTORS = 3
LEXFILES = 256


@dataclass(frozen=True, eq=False)
class Layout:
    knowledge: Knowledge
    synset_inputs: Floats
    # Per synset, its own row, its ancestors' and its lexicographer file's. Relatives learn from one another.
    synset_rows: Ids
    pairs: Offsets  # the keys of those that have rows, ascending

    @classmethod
    def of(cls, knowledge: Knowledge, synset_inputs: Floats, labelled: Examples) -> Self:
        inventory = knowledge.inventory
        parents = np.append(_parents(inventory), np.int32(-1))  # the last item maps -1 to itself
        lineage = [np.arange(len(synset_inputs), dtype=np.int32)]
        for _ in range(ANCESTORS):
            lineage.append(parents[lineage[-1]])
        lexfiles = inventory.synset_lexfiles.astype(np.int32) + len(synset_inputs)
        pairs, counts = np.unique(_pair_keys(labelled), return_counts=True)
        kept = np.sort(pairs[np.argsort(-counts, kind="stable")[:MAX_PAIRS]])
        return cls(knowledge, synset_inputs, np.column_stack([*lineage, lexfiles]), kept)

    @property
    def context_row_count(self) -> int:
        return SHARED_ROWS + len(self.pairs)

    @property
    def synset_row_count(self) -> int:
        return len(self.synset_rows) + LEXFILES

    def inputs(self, examples: Examples, hide_target: bool) -> SignedBytes:
        """Mirrors `write_inputs` in csrc/wsd/scorer/scorer.simd.c."""
        near = self.knowledge.syntax.take(examples.views["near"], axis=0)
        if hide_target:
            near[:, 2] = 0
        inner, outer = near[:, 1:-1].reshape(len(near), -1), near[:, :, : SYNTAX_DIM // 2]
        return np.hstack([outer[:, 0], inner, outer[:, -1], examples.views["sums"]])

    def context_rows(self, examples: Examples, hide_target: bool) -> Ids:
        """Per target, its shared rows and then those of its pairs, or -1."""
        pos = self.knowledge.inventory.entry_pos[examples.entries].astype(np.int32)
        shared: Ids = pos[:, None] * (CODES * CLASSES) + examples.views["codes"]
        if hide_target:
            return shared
        keys = _pair_keys(examples)
        places = np.searchsorted(self.pairs, keys)
        paired = np.where(self.pairs.take(places, mode="clip") == keys, SHARED_ROWS + places, -1)
        return np.hstack([shared, paired], dtype=np.int32)


def _pair_keys(examples: Examples) -> Offsets:
    codes = np.full((len(examples), PAIRED_CODES + 1), ENTRY_CODE, np.int64)
    codes[:, :PAIRED_CODES] = examples.views["codes"][:, :PAIRED_CODES]
    return examples.entries[:, None] * np.int64(PAIR_KEYS) + codes


def _parents(inventory: Inventory) -> Ids:
    """Per synset, its first hypernym, or the head of its cluster of adjectives, or -1."""
    synsets = len(inventory.synset_lexfiles)
    sources = np.repeat(np.arange(synsets), np.diff(inventory.relation_starts))
    targets, kinds = inventory.relation_targets, inventory.relation_kinds
    similar = kinds == Relation.SIMILAR_TO
    satellites = np.bincount(sources[similar], minlength=synsets)
    upward = (kinds <= Relation.INSTANCE_HYPERNYM) | (similar & (satellites[targets] > satellites[sources]))
    children, firsts = np.unique(sources[upward], return_index=True)
    parents = np.full(synsets, -1, np.int32)
    parents[children] = targets[upward][firsts]
    return parents

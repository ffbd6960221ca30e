"""Analysed text with instances: the words whose senses are given, or asked for."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fastsense.common.arrays import Bytes, Ids, Offsets, starts_of
from fastsense.common.caching import cached_property
from fastsense.common.strings import Strings
from fastsense.inventory.inventory import Inventory
from fastsense.text.annotated import semcor
from fastsense.text.annotated.document import Source
from fastsense.text.tokens import Analysis, Tokens

Mask = NDArray[np.bool_]


class Prior(NamedTuple):
    """How common each sense of an inventory is."""

    counts: NDArray[np.int32]
    ranks: Ids  # its place among the senses of its entry, from 0


@dataclass(frozen=True, eq=False)
class Labelled:
    inventory: Inventory
    analysis: Analysis

    document_ids: Strings
    document_sources: Bytes  # a `Source`
    document_synsets: Ids  # the synset that the document is the gloss of, or -1

    ids: Strings  # per instance
    positions: Offsets  # per instance, its first token; ascending
    gold_starts: Offsets  # the right senses of instance i are gold[gold_starts[i]:gold_starts[i + 1]]
    gold: Ids  # each is a sense of its instance's entry

    unknown: Counter[str]  # the keys that were read and are no sense of their word in the inventory

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def entries(self) -> Ids:
        """Per instance, its entry or -1."""
        return self.analysis.entries[self.positions]

    @cached_property
    def documents(self) -> Offsets:
        """Per instance, its document."""
        tokens = self.analysis.tokens
        return np.searchsorted(tokens.sentence_starts[tokens.document_starts], self.positions, "right") - 1

    @cached_property
    def gold_instances(self) -> Offsets:
        """Per item of `gold`, its instance."""
        return np.repeat(np.arange(len(self)), np.diff(self.gold_starts))

    @cached_property
    def is_development(self) -> Mask:
        """Per document, whether it is in the part of SemCor that is held out for tuning."""
        listed = Strings.of(semcor.DEVELOPMENT).find_all(self.document_ids) >= 0
        return np.where(self.document_sources == Source.SEMCOR, listed, False)

    def select(self, documents: Mask) -> Self:
        """The documents for which the mask is true."""
        analysis, tokens = self.analysis, self.analysis.tokens
        document_starts, sentences = _keep_groups(tokens.document_starts, documents)
        sentence_starts, kept = _keep_groups(tokens.sentence_starts, sentences)
        instances = self.select_instances(kept[self.positions])
        return replace(
            instances,
            analysis=Analysis(
                Tokens(tokens.forms, tokens.ids[kept], sentence_starts, document_starts),
                analysis.tags[kept],
                analysis.entries[kept],
                analysis.widths[kept],
            ),
            document_ids=self.document_ids.subset(np.flatnonzero(documents)),
            document_sources=self.document_sources[documents],
            document_synsets=self.document_synsets[documents],
            positions=starts_of(kept)[instances.positions],
        )

    def select_instances(self, instances: Mask) -> Self:
        """The same text, with only the instances for which the mask is true."""
        gold_starts, kept = _keep_groups(self.gold_starts, instances)
        return replace(
            self,
            ids=self.ids.subset(np.flatnonzero(instances)),
            positions=self.positions[instances],
            gold_starts=gold_starts,
            gold=self.gold[kept],
        )

    def gloss_links(self) -> tuple[Ids, Ids]:
        """Two arrays of synsets: each gloss's own, beside each other synset that it is labelled with."""
        sources = self.document_synsets[self.documents[self.gold_instances]]
        targets = self.inventory.sense_synsets[self.gold]
        linked = (sources >= 0) & (sources != targets)
        return sources[linked], targets[linked]

    def prior_without(self, documents: Mask) -> Prior:
        """The inventory's counts and sense order as they would be had nobody labelled these documents.

        WordNet takes both from SemCor, so tuning on a part of SemCor would trust them too much.
        """
        inventory = self.inventory
        held_out = self.gold[documents[self.documents[self.gold_instances]]]
        taken = np.bincount(held_out, minlength=len(inventory.sense_counts))
        counts = np.maximum(inventory.sense_counts - taken, 0).astype(np.int32)
        # The old order would give the labels away. Among equal counts WordNet puts the later synset first.
        entries, senses = inventory.sense_entries, np.arange(len(counts))
        ties = np.where(np.isin(entries, entries[held_out]), -inventory.sense_synsets, senses)
        ranks = np.empty(len(counts), np.int32)
        ranks[np.lexsort((ties, -counts, entries))] = senses - inventory.entry_starts[entries]
        return Prior(counts, ranks)

    def unknown_report(self) -> str:
        """A line for the user about the labels that were left out; empty if there were none."""
        if not self.unknown:
            return ""
        examples = ", ".join(f"{key} ({count:,})" for key, count in self.unknown.most_common(3))
        return f"Left out {self.unknown.total():,} labels that the inventory lacks, such as {examples}."


def _keep_groups(starts: NDArray[Any], groups: Mask) -> tuple[Offsets, Mask]:
    """The starts of the groups that are kept, and which of the items are in them."""
    lengths = np.diff(starts)
    return starts_of(lengths[groups]), np.repeat(groups, lengths)

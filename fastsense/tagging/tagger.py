"""The path that every text takes: tokens, parts of speech and lemmas, then senses."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from fastsense.common.arrays import Floats, Ids, Offsets
from fastsense.common.checks import check_real, check_whole
from fastsense.common.parallel import ordered_map
from fastsense.inventory.inventory import Inventory
from fastsense.text.analyzer import Analyzer
from fastsense.text.blocks import Block, Documents
from fastsense.text.tokens import Analysis
from fastsense.wsd.base import Disambiguator
from fastsense.wsd.terms.layer import Layer, revised

Rendered = TypeVar("Rendered")

MAX_TOP = 100  # WordNet's most ambiguous word has 59 senses


@dataclass(frozen=True, eq=False)
class Tagged:
    """The senses of one block of documents. A row is one tagged span."""

    inventory: Inventory
    documents: Documents
    analysis: Analysis
    document_starts: Offsets  # into the rows
    positions: Offsets  # per row, its first token
    spans: Offsets  # (rows, 2), in code points of the document
    byte_spans: Offsets  # (rows, 2), in `documents.utf8`
    senses: Ids  # (rows, top), best first and padded with -1
    scores: Floats  # (rows, top)


@dataclass(frozen=True)
class Tagger:
    inventory: Inventory
    analyzer: Analyzer
    disambiguator: Disambiguator
    top: int = 1  # how many senses to keep for each span
    min_score: float = 0  # a span whose best sense scores less is left out
    glossaries: tuple[Layer, ...] = ()

    def __post_init__(self) -> None:
        check_whole("top", self.top, 1, MAX_TOP)
        check_real("min_score", self.min_score, 0, 1)

    @property
    def full_inventory(self) -> Inventory:
        """That of the results. `inventory`, without the glossaries, is that of the analyses that come in."""
        return self.glossaries[-1].inventory if self.glossaries else self.inventory

    def map(
        self, render: Callable[[Tagged], Rendered], blocks: Iterable[Block], threads: int | None
    ) -> Iterator[Rendered]:
        """Tags and renders the blocks on threads, and yields them in order."""
        return ordered_map(lambda block: render(self.tag(block.read())), blocks, threads)

    def tag(self, documents: Documents) -> Tagged:
        tokens = replace(documents.tokenize(spans=True), given=documents.given(self.inventory))
        return self.choose(documents, self.analyzer.analyze(tokens))

    def choose(self, documents: Documents, analysis: Analysis) -> Tagged:
        """Disambiguates an analysis of the documents, which must have spans."""
        tokens = analysis.tokens
        assert tokens.spans is not None and tokens.byte_spans is not None
        analysis, first, senses, scores = self.rank(analysis)
        # Indices into the flattened spans: the start of the first token and the end of the last.
        edges = np.stack([2 * first, 2 * (first + analysis.widths[first]) - 1], axis=1)
        return Tagged(
            self.full_inventory,
            documents,
            analysis,
            document_starts=np.searchsorted(first, tokens.sentence_starts[tokens.document_starts]),
            positions=first,
            spans=tokens.spans.take(edges),
            byte_spans=tokens.byte_spans.take(edges),
            senses=senses,
            scores=scores,
        )

    def rank(self, analysis: Analysis) -> tuple[Analysis, Offsets, Ids, Floats]:
        """The analysis with the glossaries' terms, and the positions, senses and scores of `Tagged`."""
        analysis, choices = revised(analysis, self.disambiguator.disambiguate(analysis), self.glossaries)
        ranked = choices.ranked(self.top)
        senses, scores = choices.candidates.senses.take(ranked), choices.probabilities.take(ranked)
        senses[ranked < 0] = -1
        (kept,) = ((ranked[:, 0] >= 0) & (scores[:, 0] >= self.min_score)).nonzero()
        return analysis, choices.candidates.positions.take(kept), senses.take(kept, 0), scores.take(kept, 0)

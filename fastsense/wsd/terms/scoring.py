"""Each sense of a term is scored by its vector against the context, and by how common it was found to be."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fastsense.arrays import Floats, Ids, Offsets, starts_of
from fastsense.caching import cached_property
from fastsense.embedding.geometry import CHUNK_ROWS, dots
from fastsense.embedding.senses import SenseVectors
from fastsense.embedding.words import WordVectors
from fastsense.inventory.inventory import Inventory
from fastsense.text.tokens import Analysis
from fastsense.wsd.base import Candidates, Choices
from fastsense.wsd.terms.meanings import Meanings, members, places_of

TEMPERATURE = 0.06


@dataclass(frozen=True, eq=False)
class TermScorer:
    """The method `best` for an inventory that is found literally."""

    words: WordVectors
    senses: SenseVectors

    @cached_property
    def meanings(self) -> Meanings:
        return Meanings(self.words, self.senses.space)

    def disambiguate(self, analysis: Analysis) -> Choices:
        tokens, positions = analysis.tokens, np.flatnonzero(analysis.entries >= 0)
        candidates = candidates_of(self.senses.inventory, positions, analysis.entries[positions])
        places = places_of(tokens, positions, analysis.widths[positions])
        row_of_form = self.meanings.rows_of(tokens.forms)
        probabilities = np.ones(len(candidates.senses), np.float32)
        for targets in batches(candidates.starts, np.flatnonzero(np.diff(candidates.starts) > 1)):
            contexts = self.meanings.contexts(tokens, row_of_form, places[targets])
            owners, items = members(candidates.starts, targets)
            probabilities[items] = shares(self.scores(contexts[owners], candidates.senses[items]), owners)
        return Choices(candidates, probabilities)

    def scores(self, contexts: Floats, senses: Ids) -> Floats:
        """Row by row, the log of a sense's odds. Zero means that nothing is known either way."""
        rows = self.senses.row_of_sense[senses]
        scores, known = np.zeros(len(rows), np.float32), rows >= 0
        rows = rows[known]
        scores[known] = dots(contexts[known], self.senses.vectors[rows]) / TEMPERATURE
        scores[known] += np.log1p(np.maximum(self.senses.counts[rows], 0))
        return scores


def candidates_of(inventory: Inventory, positions: Offsets, entries: Ids) -> Candidates:
    """No tagger has chosen a part of speech, so a lemma is offered its senses in all of them."""
    lemmas = inventory.entry_lemmas[entries]
    firsts = inventory.entry_starts[np.searchsorted(inventory.entry_lemmas, lemmas)]
    ends = inventory.entry_starts[np.searchsorted(inventory.entry_lemmas, lemmas, "right")]
    starts = starts_of(ends - firsts)
    senses = np.arange(starts[-1]) + np.repeat(firsts - starts[:-1], ends - firsts)
    return Candidates(positions, starts, senses.astype(np.int32))


def batches(starts: Offsets, targets: Offsets) -> Iterator[Offsets]:
    """The targets in runs with a bounded number of candidates, each of which needs a row in memory."""
    before = starts_of(starts[targets + 1] - starts[targets])[:-1]
    yield from filter(len, np.split(targets, np.flatnonzero(np.diff(before // CHUNK_ROWS)) + 1))


def shares(scores: Floats, owners: Offsets) -> Floats:
    """A softmax for each owner, counted from 0 in order. With all scores zero it would be a guess: zeros."""
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    odds = np.exp(scores - np.maximum.reduceat(scores, firsts)[owners])
    is_informed = np.logical_or.reduceat(scores != 0, firsts) | (np.bincount(owners) == 1)
    found: Floats = odds * (is_informed / np.add.reduceat(odds, firsts))[owners]
    return found

"""Each sense of a term is scored by its vector against the context, and by how common it was found to be."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from fastsense.common.arrays import Floats, Ids, Offsets, ranges, starts_of
from fastsense.common.caching import cached_property
from fastsense.embedding.geometry import CHUNK_ROWS, normalise
from fastsense.embedding.words import WordVectors
from fastsense.inventory.inventory import Inventory
from fastsense.text.tokens import Analysis
from fastsense.wsd.base import Candidates, Choices
from fastsense.wsd.terms.contexts import NEIGHBOURS, Contexts, Occurrences
from fastsense.wsd.terms.meanings import Meanings, members, thresholds_of
from fastsense.wsd.terms.vectors import TermVectors

TEMPERATURE = 0.06


@dataclass(frozen=True, eq=False)
class TermScorer:
    """The method `best` for an inventory that is found literally."""

    words: WordVectors
    senses: TermVectors

    @cached_property
    def meanings(self) -> Meanings:
        return Meanings(self.words, self.senses.space, self.senses.gloss_map)

    def disambiguate(self, analysis: Analysis) -> Choices:
        positions = np.flatnonzero(analysis.entries >= 0)
        candidates = candidates_of(self.senses.inventory, positions, analysis.entries[positions])
        probabilities = np.ones(len(candidates.senses), np.float32)
        contests = self.contests(analysis, candidates, np.arange(len(positions)), analysis.entries[positions])
        for contexts, owners, items in contests:
            probabilities[items] = shares(self.scores(contexts[owners], candidates.senses[items]), owners)
        return Choices(candidates, probabilities)

    def contests(
        self, analysis: Analysis, candidates: Candidates, targets: Offsets, terms: Ids
    ) -> Iterator[tuple[Contexts, Offsets, Offsets]]:
        """In batches, the contexts of those targets that have several candidates, and their `members`."""
        is_contested = np.diff(candidates.starts)[targets] > 1
        if not is_contested.any():
            return
        targets, terms = targets[is_contested], terms[is_contested]
        positions = candidates.positions[targets]
        found = Occurrences.of(self.meanings, analysis.tokens, positions, analysis.widths[positions], terms)
        targets = targets[found.order]
        for run in batches(candidates.starts, targets):
            contexts = found.contexts(run, 0 if self.senses.thresholds is None else NEIGHBOURS)
            yield contexts, *members(candidates.starts, targets[run])

    def scores(self, contexts: Contexts, senses: Ids) -> Floats:
        """Row by row, the log of a sense's odds. Zero means that nothing is known either way."""
        table, rows = self.senses, self.senses.row_of_sense[senses]
        scores, known = np.zeros(len(rows), np.float32), np.flatnonzero(rows >= 0)
        rows = rows[known]
        thresholds = 0 if table.thresholds is None else table.thresholds[rows]
        scores[known] = contexts[known].fit(table.vectors[rows], thresholds) / TEMPERATURE
        scores[known] += np.log1p(np.maximum(table.counts[rows], 0))
        return scores

    def gloss_scores(self, contexts: Contexts, inventory: Inventory, senses: Ids) -> Floats:
        """The same for senses of another inventory, by their bare glosses."""
        distinct, places = np.unique(senses, return_inverse=True)
        means = self.meanings.glosses(inventory, distinct)
        if self.senses.thresholds is None:
            return contexts.fit(normalise(means)[places], 0) / TEMPERATURE
        return contexts.fit(means[places], thresholds_of(means)[places]) / TEMPERATURE


def candidates_of(inventory: Inventory, positions: Offsets, entries: Ids) -> Candidates:
    """No tagger has chosen a part of speech, so a lemma is offered its senses in all of them."""
    lemmas = inventory.entry_lemmas[entries]
    firsts = inventory.entry_starts[np.searchsorted(inventory.entry_lemmas, lemmas)]
    ends = inventory.entry_starts[np.searchsorted(inventory.entry_lemmas, lemmas, "right")]
    sizes = ends - firsts
    return Candidates(positions, starts_of(sizes), ranges(firsts, sizes).astype(np.int32))


def batches(starts: Offsets, targets: Offsets) -> Iterator[slice]:
    """Runs of the targets with a bounded number of candidates, each of which needs a row in memory."""
    before = starts_of(starts[targets + 1] - starts[targets])[:-1]
    firsts = np.flatnonzero(np.diff(before // CHUNK_ROWS, prepend=-1)).tolist()
    return (slice(*edges) for edges in pairwise([*firsts, len(targets)]))


def shares(scores: Floats, owners: Offsets) -> Floats:
    """A softmax for each owner, counted from 0 in order. With all scores zero it would be a guess: zeros."""
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    odds = np.exp(scores - np.maximum.reduceat(scores, firsts)[owners])
    is_informed = np.logical_or.reduceat(scores != 0, firsts) | (np.bincount(owners) == 1)
    found: Floats = odds * (is_informed / np.add.reduceat(odds, firsts))[owners]
    return found

"""Tagging with the experts."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fastsense import isa
from fastsense._native import experts as native
from fastsense._native.candidates import rank_priors
from fastsense.common.arrays import Floats, places_in
from fastsense.embedding.senses import SenseVectors
from fastsense.embedding.words import WordVectors
from fastsense.inventory.inventory import Inventory
from fastsense.text.tokens import Analysis
from fastsense.topics.topics import Topics
from fastsense.wsd.base import Candidates, Choices
from fastsense.wsd.experts.context import Contexts
from fastsense.wsd.experts.features import Targets, feature_text
from fastsense.wsd.experts.weights import Experts
from fastsense.wsd.first import FirstSense
from fastsense.wsd.substitution import Substitution

BATCH_TARGETS = 8192  # enough for many to share an expert
UNLABELLED_MARGIN = -1.0  # what an SVM that saw only counter-examples would aim for
LEAST_PROBABILITY = 1e-6  # so that the sense vectors can veto nothing
TEMPERATURE = 0.5  # fitted by likelihood on held-out SemCor


@dataclass(frozen=True)
class WordExperts:
    experts: Experts
    contexts: Contexts
    inventory: Inventory
    nearest: Substitution | None  # S2C without back-off; None if the experts use no vectors
    backoff: bool  # for the words that were never labelled

    @classmethod
    def of(cls, experts: Experts, words: WordVectors, senses: SenseVectors, topics: Topics | None) -> Self:
        """`topics` is given if the experts were trained on the topical vectors."""
        nearest = Substitution(words, senses, backoff=False) if experts.settings.context_weight else None
        # With labels as rich as those behind the inventory's counts, the words left over were hardly
        # counted, so their first sense means little. With few labels, they are common words.
        counts = senses.inventory.sense_counts
        backoff = bool(2 * counts.take(experts.senses, mode="clip").sum() < counts.sum())
        return cls(experts, Contexts(words, topics, experts.settings), senses.inventory, nearest, backoff)

    def disambiguate(self, analysis: Analysis) -> Choices:
        candidates, advice, fallback = self._without_experts(analysis)
        firsts, sizes = candidates.starts[:-1], np.diff(candidates.starts)
        margins = self.margins(analysis, candidates)
        labelled = ~np.isnan(margins)
        blended = (np.where(labelled, margins, UNLABELLED_MARGIN) + advice) / TEMPERATURE
        has_expert = np.logical_or.reduceat(labelled, firsts).repeat(sizes)
        scores = np.where(has_expert, blended, np.log(fallback + LEAST_PROBABILITY))
        odds = np.exp(scores - np.maximum.reduceat(scores, firsts).repeat(sizes))
        return Choices(candidates, odds / np.add.reduceat(odds, firsts).repeat(sizes))

    def _without_experts(self, analysis: Analysis) -> tuple[Candidates, Floats, Floats]:
        """Per candidate, what is added to its margin, and its probability if its word was never labelled."""
        if self.nearest is None:
            first = FirstSense(self.inventory).disambiguate(analysis)
            return first.candidates, np.zeros_like(first.probabilities), first.probabilities
        rows = self.nearest.words.vocabulary.rows_of(analysis.tokens.forms)
        choices, confident = self.nearest.label(analysis, rows)
        candidates, probabilities = choices.candidates, choices.probabilities
        backs_off = ((confident < 0) & self.backoff).repeat(np.diff(candidates.starts))
        advice = self.experts.settings.fallback_weight * np.log(probabilities + LEAST_PROBABILITY)
        return candidates, advice, np.where(backs_off, rank_priors(candidates), probabilities)

    def margins(self, analysis: Analysis, candidates: Candidates) -> Floats:
        """Per candidate, its expert's margin, or NaN if that sense was never labelled."""
        margins = np.full(len(candidates.senses), np.nan, np.float32)
        chosen = places_in(self.experts.entries, analysis.entries[candidates.positions]).astype(np.int64)
        asked = np.flatnonzero(chosen >= 0)
        text = feature_text(analysis, self.inventory, self.experts.settings.syntax)
        vectors_of = self.contexts.prepare(analysis)
        for first in range(0, len(asked), BATCH_TARGETS):
            batch = asked[first : first + BATCH_TARGETS]
            targets = Targets.at(analysis.tokens, candidates.positions[batch])
            instances = *text.extract(targets), vectors_of(targets)
            bounds = np.stack([candidates.starts[batch], candidates.starts[batch + 1]], axis=1)
            native.apply(
                isa.active(), self.experts, *instances, chosen[batch], bounds, candidates.senses, margins
            )
        return margins

"""Tagging with the experts."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fastsense import isa
from fastsense._native import experts as native
from fastsense.arrays import Floats, places_in
from fastsense.embedding.senses import SenseVectors
from fastsense.embedding.words import WordVectors
from fastsense.inventory.inventory import Inventory
from fastsense.text.tokens import Analysis
from fastsense.topics.topics import Topics
from fastsense.wsd.base import Candidates, Choices, Disambiguator
from fastsense.wsd.experts.context import Contexts
from fastsense.wsd.experts.features import Targets, feature_text
from fastsense.wsd.experts.weights import Experts
from fastsense.wsd.first import FirstSense
from fastsense.wsd.substitution import Substitution

BATCH_TARGETS = 1024
UNLABELLED_MARGIN = -1.0  # what an SVM that saw only counter-examples would aim for
LEAST_PROBABILITY = 1e-6  # so that the fallback can veto nothing
TEMPERATURE = 0.5  # fitted by likelihood on held-out SemCor


@dataclass(frozen=True)
class WordExperts:
    experts: Experts
    contexts: Contexts
    inventory: Inventory
    fallback: Disambiguator  # decides alone for a word that was never labelled
    fallback_weight: float

    @classmethod
    def of(cls, experts: Experts, words: WordVectors, senses: SenseVectors, topics: Topics | None) -> Self:
        """`topics` is given if the experts were trained on the topical vectors."""
        settings, inventory = experts.settings, senses.inventory
        contexts = Contexts(words, topics, settings)
        if not settings.context_weight:
            return cls(experts, contexts, inventory, FirstSense(inventory), 0)
        fallback = Substitution(words, senses, backoff=False)
        return cls(experts, contexts, inventory, fallback, settings.fallback_weight)

    def disambiguate(self, analysis: Analysis) -> Choices:
        advice = self.fallback.disambiguate(analysis)
        candidates = advice.candidates
        if not len(candidates.positions):
            return advice
        firsts, sizes = candidates.starts[:-1], np.diff(candidates.starts)
        margins = self.margins(analysis, candidates)
        labelled = ~np.isnan(margins)
        logs = np.log(advice.probabilities + LEAST_PROBABILITY)
        blended = (np.where(labelled, margins, UNLABELLED_MARGIN) + self.fallback_weight * logs) / TEMPERATURE
        scores = np.where(np.logical_or.reduceat(labelled, firsts).repeat(sizes), blended, logs)
        odds = np.exp(scores - np.maximum.reduceat(scores, firsts).repeat(sizes))
        return Choices(candidates, odds / np.add.reduceat(odds, firsts).repeat(sizes))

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

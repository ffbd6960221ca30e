"""Context vectors. csrc/wsd/experts/context_vectors.h has the equations."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fastsense import isa
from fastsense._native import experts as native
from fastsense.common.arrays import Floats
from fastsense.embedding.geometry import normalise
from fastsense.embedding.words import WordVectors
from fastsense.text.tokens import Analysis
from fastsense.topics.topics import Topics
from fastsense.wsd.experts.features import Targets
from fastsense.wsd.experts.settings import ExpertSettings


@dataclass(frozen=True)
class Contexts:
    words: WordVectors
    topics: Topics | None  # None for the global vectors
    settings: ExpertSettings

    @property
    def dim(self) -> int:
        return self.words.dim if self.settings.context_weight else 0

    def prepare(self, analysis: Analysis) -> Callable[[Targets], Floats]:
        """A function that gives the context vectors of any targets in this text."""
        if not self.dim:
            return lambda targets: np.empty((len(targets.positions), 0), np.float32)
        tokens, settings = analysis.tokens, self.settings
        rows = self.words.vocabulary.rows_of(tokens.forms)
        by_sentence = settings.topic_context == "sentence"
        mixture = self.topics.mixture(tokens, rows, settings.top_topics, by_sentence) if self.topics else None

        def of(targets: Targets) -> Floats:
            sums = native.context_vectors(isa.active(), analysis, targets, rows, self.words.vectors, mixture)
            normalise(sums)
            sums *= settings.context_weight
            return sums

        return of

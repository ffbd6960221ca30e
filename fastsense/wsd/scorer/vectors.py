"""A scorer's tables as ordinary word and sense vectors, for a model that has no others.

They take four times the memory that way, so each is expanded only when it is first used.
"""

import numpy as np

from fastsense._native.scorer import TOPIC_DIM
from fastsense.common.arrays import Counts, Floats, Ids
from fastsense.common.caching import cached_property
from fastsense.embedding.senses import SenseVectors, WordSpace
from fastsense.embedding.words import WordVectors
from fastsense.wsd.scorer.knowledge import Knowledge
from fastsense.wsd.scorer.tables import Quantised

# For S2C. Gloss vectors alone need a wider margin than trained sense vectors.
MARGIN = 0.15
FOCUS = 2.0


class TopicVectors(WordVectors):
    knowledge: Knowledge

    def __init__(self, knowledge: Knowledge) -> None:
        vars(self).update(knowledge=knowledge, vocabulary=knowledge.vocabulary)

    @property
    def dim(self) -> int:
        return TOPIC_DIM

    @cached_property
    def vectors(self) -> Floats:
        return self.knowledge.topics.expanded()[:-1]


class GlossVectors(SenseVectors):
    knowledge: Knowledge

    def __init__(self, knowledge: Knowledge) -> None:
        weights = knowledge.weights[:-1]
        space = WordSpace(np.zeros(TOPIC_DIM, np.float32), weights, np.ones_like(weights))
        vars(self).update(
            knowledge=knowledge, inventory=knowledge.inventory, space=space, margin=MARGIN, focus=FOCUS
        )

    @cached_property
    def senses(self) -> Ids:
        return np.flatnonzero(self.knowledge.glosses.scales[self.inventory.sense_synsets]).astype(np.int32)

    @cached_property
    def counts(self) -> Counts:
        return self.inventory.sense_counts[self.senses].astype(np.int64)

    @cached_property
    def vectors(self) -> Floats:
        glosses, synsets = self.knowledge.glosses, self.inventory.sense_synsets[self.senses]
        return Quantised(glosses.values[synsets], glosses.scales[synsets]).expanded()


def is_borrowed(part: object, knowledge: Knowledge) -> bool:
    """Whether a part of a model only shows this knowledge, and so needs no saving of its own."""
    return isinstance(part, TopicVectors | GlossVectors) and part.knowledge is knowledge

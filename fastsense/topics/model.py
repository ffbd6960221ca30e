"""What LDA found: the topics of each word."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fastsense import isa
from fastsense._native import topics as native
from fastsense.common.arrays import ArrayFolder, Arrays, Floats, Ids, Offsets
from fastsense.embedding.words import Vocabulary

MAX_TOPICS = 2000
ALL_TOKENS = 2**62


@dataclass(frozen=True, eq=False)
class TopicModel:
    words: Ids  # the rows of the vocabulary that LDA used; ascending
    word_topics: Floats  # (words, topics): p(t|w)
    priors: Floats  # p(t)

    @classmethod
    def read(cls, folder: ArrayFolder, vocabulary: Vocabulary) -> Self:
        words = folder.read_ids("lda_words", np.int32, None, below=len(vocabulary))
        word_topics = folder.read("word_topics", np.float32, len(words), None)
        if not word_topics.size:
            raise folder.damaged("word_topics", "it is empty")
        return cls(words, word_topics, folder.read("priors", np.float32, word_topics.shape[1]))

    def arrays(self) -> Arrays:
        return {"lda_words": self.words, "word_topics": self.word_topics, "priors": self.priors}

    def __len__(self) -> int:
        return len(self.priors)

    def largest(
        self,
        word_of_form: Ids,
        ids: Ids,
        starts: Offsets,
        top: int,
        refinements: int = 0,
        most_tokens: int = ALL_TOKENS,
    ) -> tuple[Ids, Floats]:
        """The `top` topics of each run of `ids`, and their shares. See csrc/topics/shares.h."""
        table = self.word_topics, self.priors, word_of_form
        return native.top_topics(isa.active(), *table, ids, starts, top, refinements, most_tokens)

    def top_words(self, vocabulary: Vocabulary, count: int) -> list[list[str]]:
        """For each topic, the words that it is most likely to produce."""
        expected = self.word_topics.T * vocabulary.counts[self.words]
        return [vocabulary.strings.take(self.words[np.argsort(-row)[:count]]) for row in expected]

"""The topics of a model: what they hold and answer."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from fastsense.common.arrays import ArrayFolder, Arrays, Counts, Floats, Ids, places_in
from fastsense.common.checks import check_whole
from fastsense.embedding.geometry import TINY
from fastsense.embedding.table import Table
from fastsense.embedding.words import Vocabulary, WordVectors
from fastsense.errors import ModelError
from fastsense.text.tokens import Tokens
from fastsense.topics.model import TopicModel
from fastsense.topics.vectors import TopicalVectors

TOP_WORDS = 8


class Mixture(NamedTuple):
    """The topics that the words of each sentence take their vectors from."""

    vectors: TopicalVectors
    topics: Ids  # (sentences, top), padded with -1
    shares: Floats  # the same shape; a row sums to one, or to zero if the context has no word that LDA used


@dataclass(frozen=True, eq=False)
class Topics:
    vocabulary: Vocabulary
    model: TopicModel
    documents: Counts  # per topic, how many of the corpus's were given to it
    vectors: TopicalVectors

    @classmethod
    def read(cls, folder: ArrayFolder, words: WordVectors) -> Self:
        model = TopicModel.read(folder, words.vocabulary)
        documents = folder.read("documents", np.int64, len(model))
        return cls(words.vocabulary, model, documents, TopicalVectors.read(folder, len(model), words))

    def arrays(self) -> Arrays:
        return {**self.model.arrays(), "documents": self.documents, **self.vectors.arrays()}

    def mixture(self, tokens: Tokens, row_of_form: Ids, top: int, by_sentence: bool) -> Mixture:
        """Equation 1 of the paper for each sentence or document, cut down to its `top` topics."""
        starts = tokens.sentence_starts if by_sentence else tokens.sentence_starts[tokens.document_starts]
        word_of_form = places_in(self.model.words, row_of_form)
        topics, shares = self.model.largest(word_of_form, tokens.ids, starts, min(top, len(self.model)))
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), TINY)
        if not by_sentence:
            sentences = np.diff(tokens.document_starts)
            topics, shares = topics.repeat(sentences, axis=0), shares.repeat(sentences, axis=0)
        return Mixture(self.vectors, topics, shares)

    def table(self, topic: int) -> Table:
        """The words that the topic saw, most frequent in it first."""
        check_whole("topic", topic, 0, len(self.model) - 1)
        rows = self.vectors.of_topic(topic)
        if not len(rows.words):
            raise ModelError(
                f"Topic {topic} has no vectors, as it got only {self.documents[topic]:,} documents. "
                "`fastsense info` lists the topics that have some."
            )
        if rows.words.min() < 0 or rows.words.max() >= len(self.vocabulary):
            raise ModelError(f"The words of topic {topic} are damaged. Restore the model, or train again.")
        order = np.argsort(-rows.counts, kind="stable")
        return Table(self.vocabulary.strings, rows.words[order], rows.vectors[order], rows.counts[order])

    def describe(self) -> list[dict[str, object]]:
        sizes = zip(self.documents.tolist(), np.diff(self.vectors.starts).tolist(), strict=True)
        described = zip(sizes, self.model.top_words(self.vocabulary, TOP_WORDS), strict=True)
        return [
            {"topic": topic, "documents": documents, "vectors": vectors, "words": words}
            for topic, ((documents, vectors), words) in enumerate(described)
        ]

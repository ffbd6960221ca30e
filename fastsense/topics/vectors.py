"""The word vectors of all topics, end to end."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fastsense.common.arrays import ArrayFolder, Arrays, Counts, Floats, Ids, Offsets, starts_of
from fastsense.embedding.words import WordVectors


@dataclass(frozen=True, eq=False)
class TopicRows:
    """One topic's vectors."""

    words: Ids  # rows of the whole vocabulary; ascending
    counts: Counts  # in this topic
    vectors: Floats

    @classmethod
    def empty(cls, dim: int) -> Self:
        return cls(np.empty(0, np.int32), np.empty(0, np.int64), np.empty((0, dim), np.float32))

    @classmethod
    def read(cls, folder: ArrayFolder, vocabulary_size: int, dim: int) -> Self:
        words = folder.read_ids("words", np.int32, None, below=vocabulary_size)
        return cls(
            words,
            folder.read("counts", np.int64, len(words)),
            folder.read("vectors", np.float32, len(words), dim),
        )


@dataclass(frozen=True, eq=False)
class TopicalVectors:
    starts: Offsets  # topic t has the rows starts[t]:starts[t + 1] of the next three
    words: Ids
    counts: Counts
    vectors: Floats
    independent: bool  # if not, they began as the global vectors, which stand in for the missing rows

    @classmethod
    def joined(cls, topics: list[TopicRows], independent: bool) -> Self:
        """Empties the list as it copies, so that the vectors are never in memory twice."""
        starts = starts_of(np.array([len(topic.words) for topic in topics]))
        words = np.concatenate([topic.words for topic in topics])
        counts = np.concatenate([topic.counts for topic in topics])
        vectors = np.empty((len(words), topics[0].vectors.shape[1]), np.float32)
        while topics:
            rows = slice(starts[len(topics) - 1], starts[len(topics)])
            vectors[rows] = topics.pop().vectors
        return cls(starts, words, counts, vectors, independent)

    @classmethod
    def read(cls, folder: ArrayFolder, topics: int, words: WordVectors) -> Self:
        # Native code only compares the words, so loading need not read them all.
        rows = folder.read("words", np.int32, None)
        return cls(
            folder.read_starts("starts", np.int64, topics, len(rows)),
            rows,
            folder.read("counts", np.int64, len(rows)),
            folder.read("vectors", np.float32, len(rows), words.dim),
            bool(folder.read("independent", np.uint8, 1)[0]),
        )

    def arrays(self) -> Arrays:
        return {
            "starts": self.starts,
            "words": self.words,
            "counts": self.counts,
            "vectors": self.vectors,
            "independent": np.array([self.independent], np.uint8),
        }

    def of_topic(self, topic: int) -> TopicRows:
        rows = slice(self.starts[topic], self.starts[topic + 1])
        return TopicRows(self.words[rows], self.counts[rows], self.vectors[rows])

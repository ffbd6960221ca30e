"""Training one topic's vectors. A job holds all that it needs, so another process can run it."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from fastsense._native import text as native
from fastsense.common.arrays import Counts, Floats, Ids, Offsets, ranges, starts_of
from fastsense.common.progress import Advance
from fastsense.common.strings import Strings
from fastsense.embedding.settings import SkipGramSettings
from fastsense.embedding.skipgram import SkipGram
from fastsense.text.tokens import Tokens
from fastsense.topics.vectors import TopicRows

GATHER_TOKENS = 1 << 20

Start: TypeAlias = tuple[Floats, Floats | None]  # input and output vectors


@dataclass(frozen=True, eq=False)
class TopicJob:
    ids: Ids  # per token, a position in `words`; len(words) for a word that is too rare in this topic
    sentence_starts: Offsets
    words: Ids  # rows of the whole vocabulary, most frequent in this topic first
    counts: Counts
    settings: SkipGramSettings
    start: Start | None  # a row for each of `words`; None for a random start

    def run(self, threads: int = 1, advance: Advance = lambda done, loss=None: None) -> TopicRows:
        if len(self.words) < 2:
            return TopicRows.empty(self.settings.dim)
        documents = np.array([0, len(self.sentence_starts) - 1])
        tokens = Tokens(Strings.of([]), self.ids, self.sentence_starts, documents)  # no spelling is needed
        skipgram = SkipGram(self.counts, self.settings, threads, self.start)
        skipgram.train(tokens, np.append(np.arange(len(self.words)), -1).astype(np.int32), advance)
        order = np.argsort(self.words)
        return TopicRows(self.words[order], self.counts[order], skipgram.word_inputs[order])


@dataclass(frozen=True, eq=False)
class Partition:
    """A corpus whose documents each have a topic."""

    tokens: Tokens
    row_of_form: Ids
    document_topics: Ids
    settings: SkipGramSettings
    min_count: int
    start: Start | None  # a row for each word of the whole vocabulary

    def job(self, topic: int) -> TopicJob:
        tokens, documents = self.tokens, np.flatnonzero(self.document_topics == topic)
        openings = tokens.document_starts[documents]
        sentences = ranges(openings, tokens.document_starts[documents + 1] - openings)
        firsts = tokens.sentence_starts[sentences]
        sizes = tokens.sentence_starts[sentences + 1] - firsts
        starts = starts_of(sizes)
        rows = np.empty(starts[-1], np.int32)  # one above the vocabulary's, so that 0 is no word
        cuts = np.searchsorted(starts, [*range(0, len(rows), GATHER_TOKENS), len(rows)])
        for first, end in pairwise(cuts):
            forms = tokens.ids[ranges(firsts[first:end], sizes[first:end])]
            rows[starts[first] : starts[end]] = self.row_of_form[forms] + 1

        counts = native.count_ids(rows, int(rows.max(initial=0)) + 1)[1:]
        words = np.flatnonzero(counts >= self.min_count).astype(np.int32)
        words = words[np.argsort(-counts[words], kind="stable")]
        places = np.full(len(counts) + 1, len(words), np.int32)
        places[words + 1] = np.arange(len(words))
        native.renumber(rows, places)

        start = None
        if self.start:
            inputs, outputs = self.start
            start = inputs[words], None if outputs is None else outputs[words]
        settings = replace(self.settings, seed=(self.settings.seed + topic + 1) % 2**63)
        return TopicJob(rows, starts, words, counts[words], settings, start)

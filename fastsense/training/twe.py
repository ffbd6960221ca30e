"""The stages of TWE-WSD (Jia and others 2021): topics, their vectors, and the word experts."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from fastsense.common.arrays import ArrayFolder, Arrays, Ids
from fastsense.common.memory import usable_bytes
from fastsense.common.parallel import ordered_map
from fastsense.common.progress import Progress
from fastsense.common.resuming import FORGETFUL, Keeper
from fastsense.embedding.skipgram import table_bytes
from fastsense.embedding.words import Vocabulary, WordVectors
from fastsense.errors import SettingsError, TrainingError
from fastsense.model import Model
from fastsense.text.tokens import Tokens
from fastsense.topics import lda
from fastsense.topics.jobs import Partition, Start
from fastsense.topics.model import TopicModel
from fastsense.topics.schedule import topic_sizes, train_topics
from fastsense.topics.topics import Topics
from fastsense.training.reading import Text
from fastsense.training.run import Run
from fastsense.training.settings import Settings
from fastsense.wsd.experts.context import Contexts
from fastsense.wsd.experts.training import Examples, train_experts
from fastsense.wsd.experts.weights import Experts

if TYPE_CHECKING:
    from fastsense.integrations.dask import Cluster

# A topic that starts from finished vectors only adapts them.
ADAPTING_ALPHA_SHARE = 0.4


class FoundTopics(NamedTuple):
    model: TopicModel
    document_topics: Ids

    @classmethod
    def read(cls, folder: ArrayFolder, text: Text) -> Self:
        model, documents = TopicModel.read(folder, text.vocabulary), len(text.tokens.document_starts) - 1
        return cls(model, folder.read_ids("chosen", np.int32, documents, below=len(model), optional=True))

    def arrays(self) -> Arrays:
        return {**self.model.arrays(), "chosen": self.document_topics}


def check_client(client: "Cluster", settings: Settings) -> None:
    if not settings.topics:
        raise SettingsError("A cluster trains only the topics' vectors. Add --topics, or drop --scheduler.")
    from fastsense.integrations.dask import check_cluster

    check_cluster(client)


def kept_topics(run: Run, text: Text) -> FoundTopics:
    corpus = text.tokens, text.vocabulary, text.row_of_form
    return run.checkpoints.stage(
        "lda",
        lambda: find_topics(*corpus, run.settings, run.threads, run.progress, run.checkpoints),
        lambda saved: FoundTopics.read(saved, text),
    )


def find_topics(
    tokens: Tokens,
    vocabulary: Vocabulary,
    row_of_form: Ids,
    settings: Settings,
    threads: int,
    progress: Progress,
    keeper: Keeper = FORGETFUL,
) -> FoundTopics:
    """The topic model, and each document's topic. This needs no vectors, so it can come first."""
    lda.check_documents(tokens, settings.topics)
    words = lda.telling_words(vocabulary)
    model = lda.fit_topics(tokens, row_of_form, words, settings.topics, settings.seed, progress, keeper)
    document_topics = lda.assign_documents(model, tokens, row_of_form, threads, progress, keeper)
    if lda.document_counts(document_topics, settings.topics).max() < lda.LEAST_DOCUMENTS:
        raise TrainingError(
            f"No topic has {lda.LEAST_DOCUMENTS} documents. Give more text, or lower --topics."
        )
    partition = Partition(tokens, row_of_form, document_topics, settings, settings.min_count, None)
    check_memory(partition, vocabulary, settings, threads)
    return FoundTopics(model, document_topics)


def check_memory(partition: Partition, vocabulary: Vocabulary, settings: Settings, threads: int) -> None:
    """Counts the rows of each topic, unless even the most that there could be would fit."""
    room, row_bytes = usable_bytes() - table_bytes(len(vocabulary), settings.dim), 4 * settings.dim
    if row_bytes * np.minimum(vocabulary.counts // settings.min_count, settings.topics).sum() <= room:
        return
    topics = np.flatnonzero(topic_sizes(partition, settings.topics)).tolist()
    rows = sum(ordered_map(lambda topic: len(partition.job(topic).words), topics, threads))
    if rows * row_bytes > room:
        raise TrainingError(
            f"The topics' {rows:,} vectors need {rows * row_bytes / 1e9:,.1f} GB, but only "
            f"{room / 1e9:,.1f} GB of memory are left. Raise min_count, or lower dim or --topics."
        )


def partition_corpus(
    tokens: Tokens, row_of_form: Ids, document_topics: Ids, settings: Settings, global_rows: Start
) -> Partition:
    """`global_rows` are the input and output vectors that skip-gram learned from the whole corpus."""
    settings = replace(settings, epochs=settings.topic_epochs)
    start = None
    if not settings.independent_topics:
        inputs, outputs = global_rows
        start = inputs, None if settings.hs else outputs  # each topic has a Huffman tree of its own
        settings = replace(settings, alpha=ADAPTING_ALPHA_SHARE * settings.alpha)
    return Partition(tokens, row_of_form, document_topics, settings, settings.min_count, start)


def kept_topic_vectors(run: Run, text: Text, found: FoundTopics, global_rows: Start) -> Topics:
    partition = partition_corpus(
        text.tokens, text.row_of_form, found.document_topics, run.settings, global_rows
    )
    return run.checkpoints.stage(
        "topics",
        lambda: learn_topics(
            text.vocabulary, found.model, partition, run.threads, run.progress, run.client, run.checkpoints
        ),
        lambda saved: Topics.read(saved, WordVectors(text.vocabulary, global_rows[0])),
    )


def learn_topics(
    vocabulary: Vocabulary,
    model: TopicModel,
    partition: Partition,
    threads: int,
    progress: Progress,
    client: "Cluster | None" = None,
    keeper: Keeper = FORGETFUL,
) -> Topics:
    documents = lda.document_counts(partition.document_topics, len(model))
    if client is not None:
        from fastsense.integrations.dask_topics import train_topics_on

        vectors = train_topics_on(client, partition, len(model), progress, keeper)
    else:
        vectors = train_topics(partition, len(model), threads, progress, keeper)
    return Topics(vocabulary, model, documents, vectors)


def with_experts(run: Run, model: Model, examples: Examples) -> Model:
    """Adds experts on the global vectors and, if the model has topics, on the topical ones."""

    def learn(name: str, topics: Topics | None) -> Experts:
        contexts = Contexts(model.words, topics, run.settings)
        return run.checkpoints.stage(
            name,
            lambda: train_experts(examples, contexts, run.threads, run.progress, run.checkpoints),
            lambda saved: Experts.read(saved, model.words),
        )

    experts = learn("experts", None)
    topical = learn("twe", model.topics) if model.topics and run.settings.context_weight else None
    return replace(model, experts=experts, topical_experts=topical)

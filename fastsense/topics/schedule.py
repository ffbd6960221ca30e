"""Training all the topics' vectors on the threads of this process."""

import math
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed

import numpy as np

from fastsense.common.arrays import Counts
from fastsense.common.progress import Progress
from fastsense.common.resuming import FORGETFUL, Keeper
from fastsense.topics.jobs import Partition
from fastsense.topics.lda import LEAST_DOCUMENTS, document_bounds, document_counts
from fastsense.topics.vectors import TopicalVectors, TopicRows

# No thread's part of a topic is more than this much of its fair share of all the work.
LARGEST_PART = 0.5


class Finished:
    """The topics that have their vectors, from this run or an earlier one."""

    def __init__(self, partition: Partition, topics: int, keeper: Keeper) -> None:
        self.partition, self.topics, self.keeper = partition, topics, keeper
        self.rows: dict[int, TopicRows] = {}
        words = int(partition.row_of_form.max()) + 1
        for topic in range(topics):
            if saved := keeper.restored(str(topic)):
                self.rows[topic] = TopicRows.read(saved, words, partition.settings.dim)

    def add(self, topic: int, rows: TopicRows) -> None:
        self.rows[topic] = rows
        self.keeper.keep(str(topic), lambda: vars(rows))

    def sizes_left(self) -> Counts:
        sizes = topic_sizes(self.partition, self.topics)
        sizes[list(self.rows)] = 0
        return sizes

    def joined(self) -> TopicalVectors:
        self.keeper.wind_up()
        empty = TopicRows.empty(self.partition.settings.dim)
        trained = [self.rows.pop(topic, empty) for topic in range(self.topics)]
        return TopicalVectors.joined(trained, independent=self.partition.start is None)


def topic_sizes(partition: Partition, topics: int) -> Counts:
    """The tokens of each topic, but 0 for one that has too few documents to get vectors."""
    lengths = np.diff(document_bounds(partition.tokens))
    sizes = np.bincount(partition.document_topics + 1, lengths, topics + 1)[1:].astype(np.int64)
    return np.where(document_counts(partition.document_topics, topics) >= LEAST_DOCUMENTS, sizes, 0)


def plan_threads(sizes: Counts, threads: int) -> dict[int, int]:
    """The threads of each topic that has work, in the order of starting.

    The largest go first and share out their work, so the small ones that come last end close together.
    """
    part = LARGEST_PART * sizes.sum() / threads
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    return {topic: min(threads, math.ceil(sizes[topic] / part)) for topic in order.tolist()}


def train_topics(
    partition: Partition, topics: int, threads: int, progress: Progress, keeper: Keeper = FORGETFUL
) -> TopicalVectors:
    kept = Finished(partition, topics, keeper)
    sizes = kept.sizes_left()
    cores = threading.Semaphore(threads)
    stopping, reporting = threading.Event(), threading.Lock()

    with progress.stage("Topical vectors", partition.settings.epochs * int(sizes.sum())) as advance:

        def report(done: int, loss: float | None = None) -> None:
            if stopping.is_set():  # only the main thread sees Ctrl-C
                raise CancelledError
            with reporting:
                advance(done)

        def train(topic: int, own_threads: int) -> None:
            try:
                rows = partition.job(topic).run(own_threads, report)
                with reporting:
                    kept.add(topic, rows)
            except BaseException:
                stopping.set()
                raise
            finally:
                cores.release(own_threads)

        with ThreadPoolExecutor(threads) as pool:
            try:
                started = []
                for topic, own_threads in plan_threads(sizes, threads).items():
                    for _ in range(own_threads):
                        cores.acquire()
                    if stopping.is_set():
                        break
                    started.append(pool.submit(train, topic, own_threads))
                for future in as_completed(started):
                    if not isinstance(future.exception(), CancelledError):
                        future.result()
            finally:
                stopping.set()
    return kept.joined()

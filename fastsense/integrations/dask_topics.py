"""Training the topics' vectors on Dask's workers, one topic a thread."""

from fastsense.common.progress import Progress
from fastsense.common.resuming import FORGETFUL, Keeper
from fastsense.integrations.dask import Cluster, cluster_map
from fastsense.topics.jobs import Partition, TopicJob
from fastsense.topics.schedule import Finished, plan_threads
from fastsense.topics.vectors import TopicalVectors, TopicRows


def train_topics_on(
    cluster: Cluster, partition: Partition, topics: int, progress: Progress, keeper: Keeper = FORGETFUL
) -> TopicalVectors:
    kept = Finished(partition, topics, keeper)
    sizes, epochs = kept.sizes_left(), partition.settings.epochs
    jobs = ((topic, partition.job(topic)) for topic in plan_threads(sizes, 1))
    with progress.stage("Topical vectors", epochs * int(sizes.sum())) as advance:
        for topic, rows in cluster_map(cluster, _train, jobs, in_order=False):
            kept.add(topic, rows)
            advance(epochs * int(sizes[topic]))
    return kept.joined()


def _train(_: None, numbered: tuple[int, TopicJob]) -> tuple[int, TopicRows]:
    topic, job = numbered
    return topic, job.run()

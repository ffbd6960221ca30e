import pickle
import signal
import threading
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from fastsense import TrainingError
from fastsense.common.progress import SILENT
from fastsense.embedding.settings import SkipGramSettings
from fastsense.topics import jobs
from fastsense.topics.schedule import plan_threads, train_topics

SETTINGS = SkipGramSettings(dim=10, epochs=1)
MIN_COUNT = 500


@pytest.fixture
def partition(themes):
    tokens, _, row_of_form, truth = themes
    return jobs.Partition(tokens, row_of_form, truth, SETTINGS, 1, None)


@pytest.mark.parametrize("gather_tokens", [7, 1000, 2**20])
def test_a_job_holds_its_topic_s_sentences_and_frequent_words(themes, partition, monkeypatch, gather_tokens):
    monkeypatch.setattr(jobs, "GATHER_TOKENS", gather_tokens)
    tokens, vocabulary, _, _ = themes
    sentences = [tokens.forms.take(tokens.ids[start:end]) for start, end in pairwise(tokens.sentence_starts)]
    expected = [sentence for sentence in sentences if sentence[1].startswith("law")]
    counts = Counter(word for sentence in expected for word in sentence)
    job = replace(partition, min_count=MIN_COUNT).job(1)
    words = vocabulary.strings.take(job.words)
    assert dict(zip(words, job.counts, strict=True)) == {
        word: n for word, n in counts.items() if n >= MIN_COUNT
    }
    assert 1 < len(words) < len(counts)
    assert [
        [[*words, None][at] for at in job.ids[start:end]] for start, end in pairwise(job.sentence_starts)
    ] == [[word if word in words else None for word in sentence] for sentence in expected]


def test_a_topic_stores_only_what_it_saw_and_a_small_one_nothing(themes, partition):
    vectors = train_topics(partition, 4, 2, SILENT)
    assert np.diff(vectors.starts).tolist() == [21, 21, 0, 0]
    assert {word[:3] for word in themes[1].strings.take(vectors.of_topic(1).words)} == {"law", "the"}
    assert vectors.independent


def test_a_pickled_job_gives_the_same_vectors(partition):
    trained = train_topics(partition, 3, 1, SILENT).of_topic(1)
    alone = pickle.loads(pickle.dumps(partition.job(1))).run()
    assert np.array_equal(alone.vectors, trained.vectors) and np.array_equal(alone.words, trained.words)


def test_a_shared_start_is_adapted_and_left_unchanged(themes, partition):
    inputs = np.random.default_rng(0).normal(size=(len(themes[1]), SETTINGS.dim)).astype(np.float32)
    start = inputs.copy(), inputs.copy()
    rows = replace(partition, start=start, settings=replace(SETTINGS, alpha=1e-5)).job(0).run()
    assert 0 < np.abs(rows.vectors - inputs[rows.words]).max() < 0.1
    assert np.array_equal(start, [inputs, inputs])


def test_large_topics_go_first_and_get_more_threads():
    sizes = np.array([10, 0, 500, *[10] * 49])
    plan = plan_threads(sizes, 16)
    assert list(plan.items())[:2] == [(2, 16), (0, 1)]
    assert 1 not in plan and len(plan) == 51
    assert set(plan_threads(sizes, 1).values()) == {1}


def test_a_topic_s_error_reaches_the_caller(partition):
    with pytest.raises(TrainingError, match="diverged"):
        train_topics(replace(partition, settings=replace(SETTINGS, alpha=10, sample=0)), 3, 2, SILENT)


def test_ctrl_c_stops_every_topic(partition):
    endless = replace(partition, settings=replace(SETTINGS, epochs=100_000))
    threads = threading.active_count()
    timer = threading.Timer(0.3, signal.pthread_kill, [threading.main_thread().ident, signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        train_topics(endless, 3, 8, SILENT)
    timer.join()
    assert threading.active_count() == threads

"""What each integration costs, beside the same work done without it."""

import time
import timeit
from itertools import islice

import orjson
import pytest
import spacy
from sklearn.feature_extraction.text import CountVectorizer

import fastsense
import fastsense.integrations.spacy  # registers the component where fastsense is not installed
from bench import processes
from bench.clusters import loopback_cluster
from fastsense.integrations.nltk import find_wordnet, lesk
from fastsense.integrations.sklearn import SenseVectorizer
from fastsense.training.pretrained import Pretrained

SHARD_WORDS = 5_000_000


@pytest.fixture(scope="module")
def articles(wikipedia):
    with min(wikipedia.iterdir()).open("rb") as lines:
        return [orjson.loads(line)["text"] for line in islice(lines, 1000)]


@pytest.fixture(scope="module")
def sentences(articles):
    return [f"{part}." for article in articles[:20] for part in article.split(". ")[:20]]


@pytest.mark.parametrize("how", ["pipe", "one_call_a_sentence"])
def test_spacy_component(benchmark, report, articles, sentences, how):
    """The component is timed right after the rest of the pipeline, on each Doc that the rest has made."""
    nlp = spacy.load("en_core_web_sm")
    component = nlp.add_pipe("fastsense")
    nlp(sentences[0])
    nlp.disable_pipe("fastsense")
    if how == "pipe":
        jobs = [[article[:5000] for article in articles[:30]]]
        parse, tag = lambda texts: list(nlp.pipe(texts)), lambda docs: list(component.pipe(docs))
    else:
        jobs, parse, tag = sentences, nlp, component
    ours = theirs = 0

    def run():
        nonlocal ours, theirs
        for job in jobs:
            start = time.perf_counter()
            parsed = parse(job)
            middle = time.perf_counter()
            tag(parsed)
            ours, theirs = ours + time.perf_counter() - middle, theirs + middle - start

    benchmark.pedantic(run, rounds=2)
    report(percent_added=100 * ours / theirs)


def test_vectorizer_beside_count_vectorizer(race, articles):
    race(
        lambda: SenseVectorizer(threads=1).fit_transform(articles),
        lambda: CountVectorizer().fit_transform(articles),
        3,
    )


def test_lesk_beside_nltk(race, sentences, monkeypatch):
    import nltk.wsd

    wordnet = find_wordnet()
    monkeypatch.setattr(nltk.wsd, "wordnet", wordnet)
    calls = [
        (words, max(words, key=lambda word: len(wordnet.synsets(word))))
        for words in map(str.split, sentences)
    ]
    race(lambda: [lesk(*call) for call in calls], lambda: [nltk.wsd.lesk(*call) for call in calls], 3)


def test_reading_vectors_beside_gensim(race, tmp_path):
    from gensim.models import KeyedVectors

    path = tmp_path / "vectors.bin"
    fastsense.load().export(path, binary=True)
    race(lambda: Pretrained.read(path), lambda: KeyedVectors.load_word2vec_format(path, binary=True), 3)


def test_two_dask_workers_beside_two_threads(race, report, request, wikipedia, tmp_path):
    """Whole commands on a running cluster, so connecting and sending the model are timed too.

    That costs the same for any corpus, so `rate_after_start` is what the speedup nears on a large one.
    """
    shards = sorted(wikipedia.iterdir())[: max(1, round(request.config.getoption("words") / SHARD_WORDS))]

    def tag(*arguments):
        return processes.runner(processes.fastsense("tag", "--format=jsonl", *arguments))

    with loopback_cluster(tmp_path) as cluster:
        places = ("--scheduler", cluster.address), ("--threads=2",)
        starts = [min(timeit.repeat(tag("--text=A bank.", *place), number=1, repeat=2)) for place in places]
        ours, theirs = race(*(tag(*shards, *place) for place in places), rounds=3)
    report(start_seconds=starts[0], rate_after_start=(theirs - starts[1]) / (ours - starts[0]))

"""Tagging with the bundled model, through the command and through Python."""

import json
from collections import deque

import pytest

import fastsense
from bench import processes
from bench.lesk import SENTENCE, race_lesk
from fastsense.text.sources import read_texts


@pytest.fixture(scope="module")
def shard(wikipedia):
    """About five million words."""
    return max(wikipedia.iterdir())


@pytest.fixture(scope="module")
def articles(shard):
    return [json.loads(line)["text"] for line in shard.read_bytes().splitlines()]


@pytest.fixture(scope="module")
def sentences(articles):
    found = []
    for block in read_texts(articles):
        documents = block.read()
        tokens = documents.tokenize(spans=True)
        starts = tokens.sentence_starts
        edges = zip(tokens.byte_spans[starts[:-1], 0], tokens.byte_spans[starts[1:] - 1, 1], strict=True)
        found += [documents.utf8[start:end].tobytes().decode() for start, end in edges]
    return found


def tag_command(source, threads):
    return processes.fastsense("tag", source, "--format=jsonl", f"--threads={threads}")


@pytest.mark.parametrize("method", ["best", "s2c", "l2r", "first"])
def test_command_beside_lesk(benchmark, report, shard, method):
    race_lesk(benchmark, report, shard, f"--method={method}")


def test_two_threads_beside_one(race, shard):
    race(processes.runner(tag_command(shard, 2)), processes.runner(tag_command(shard, 1)), rounds=3)


@pytest.mark.parametrize("texts", ["articles", "sentences"])
def test_tag_many_beside_the_command(race, request, shard, texts):
    texts, model = request.getfixturevalue(texts), fastsense.load()
    race(
        lambda: deque(model.tag_many(texts, threads=1), 0), processes.runner(tag_command(shard, 1)), rounds=3
    )


def test_one_call_a_sentence(benchmark, report, sentences):
    model, some = fastsense.load(), sentences[:2000]
    benchmark.pedantic(lambda: list(map(model.tag, some)), rounds=3)
    report(microseconds_a_call=1e6 * benchmark.stats["median"] / len(some))


@pytest.mark.parametrize(
    "arguments",
    [("tag", "--text", SENTENCE), ("similar", "bank.n.01"), ("info",)],
    ids=lambda words: words[0],
)
def test_start_up_beside_numpy(race, report, arguments):
    numpy = processes.python("-c", "import numpy")
    ours, peer = race(processes.runner(processes.fastsense(*arguments)), processes.runner(numpy), rounds=15)
    report(times_numpy=ours / peer)


def test_memory_on_one_long_document(benchmark, report, articles, tmp_path):
    """All resident memory, the mapped model included."""
    text = "\n\n".join(articles).encode()
    (tmp_path / "long.txt").write_bytes((text * 4)[:100_000_000].rpartition(b" ")[0])
    report(
        peak_mb=benchmark.pedantic(processes.peak_megabytes, [tag_command(tmp_path / "long.txt", 2), "VmHWM"])
    )

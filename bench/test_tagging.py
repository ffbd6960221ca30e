"""Tagging and queries with the bundled model, through the command and through Python."""

import json
from collections import deque

import pytest

import fastsense
from bench import processes
from bench.lesk import lesk_rate
from fastsense.text.sources import InputOptions, read_blocks, read_texts

SENTENCE = "He sat on the bank of the lake."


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


@pytest.fixture(scope="module")
def token_count(shard):
    return sum(len(block.tokenize(spans=False)) for block in read_blocks(shard, InputOptions()))


@pytest.fixture(scope="module")
def model(request, wikipedia):
    """The bundled vectors fit in the processor's cache, and those of a trained model do not."""
    if request.param == "bundled":
        return fastsense.load()
    return fastsense.train(wikipedia, words_only=True, epochs=1)


def tag_command(source, threads, *flags):
    return processes.fastsense("tag", source, "--format=jsonl", f"--threads={threads}", *flags)


@pytest.mark.parametrize("method", ["best", "s2c", "first"])
def test_command_beside_lesk(benchmark, report, shard, articles, token_count, method):
    benchmark.pedantic(processes.runner(tag_command(shard, 1, f"--method={method}")), rounds=3)
    rate, peer = token_count / benchmark.stats["median"], lesk_rate(articles[:100])
    report(tokens_a_second=rate, lesk_tokens_a_second=peer, speedup=rate / peer)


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


@pytest.mark.parametrize("batched", [True, False], ids=["batched", "one_at_a_time"])
@pytest.mark.parametrize("model", ["bundled", "trained"], indirect=True)
def test_neighbours_beside_gensim(race, model, batched):
    keyed = model.to_gensim()
    queries = keyed.index_to_key[1000:2000]
    race(
        lambda: model.most_similar_many(queries) if batched else list(map(model.most_similar, queries)),
        lambda: list(map(keyed.most_similar, queries)),
        rounds=3,
    )


@pytest.mark.parametrize("binary", [False, True], ids=["text", "binary"])
def test_export_beside_gensim(race, tmp_path, binary):
    model = fastsense.load()
    keyed = model.to_gensim()
    race(
        lambda: model.export(tmp_path / "ours", binary=binary),
        lambda: keyed.save_word2vec_format(tmp_path / "peer", binary=binary),
        rounds=1,
    )


def test_evaluate(benchmark, report):
    benchmark.pedantic(processes.runner(processes.fastsense("evaluate", "all")), rounds=3)
    report(seconds=benchmark.stats["median"])

"""Loading, neighbours, export and evaluation."""

import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath

import fastsense
from bench import processes
from fastsense.evaluation.words import ANALOGY_VOCABULARY, evaluate_analogies


@pytest.fixture(scope="module")
def model(request, wikipedia):
    """The bundled vectors fit in the processor's cache, and those of a trained model do not."""
    if request.param == "bundled":
        return fastsense.load()
    return fastsense.train(wikipedia, words_only=True, epochs=1)


@pytest.mark.parametrize("model", ["trained"], indirect=True)
def test_loading_beside_gensim(race, model, tmp_path):
    """Both map their files, and answer one query."""
    model.save(tmp_path / "ours")
    model.to_gensim().save(str(tmp_path / "peer"))
    race(
        lambda: fastsense.load(tmp_path / "ours").most_similar("bank"),
        lambda: KeyedVectors.load(str(tmp_path / "peer"), mmap="r").most_similar("bank"),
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


def test_analogies_beside_gensim(race):
    keyed, questions = fastsense.load().to_gensim(), datapath("questions-words.txt")
    race(
        lambda: evaluate_analogies(keyed),
        lambda: keyed.evaluate_word_analogies(questions, restrict_vocab=ANALOGY_VOCABULARY),
        rounds=1,
    )


@pytest.mark.parametrize(
    "arguments", ["all", "all --raw", "semeval2007-coarse", "koeling-sports", "scws", "wordsim", "analogies"]
)
def test_evaluate(benchmark, report, arguments):
    benchmark.pedantic(processes.runner(processes.fastsense("evaluate", *arguments.split())), rounds=3)
    report(seconds=benchmark.stats["median"])

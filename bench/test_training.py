"""Word and sense training beside gensim, on two threads."""

import shutil

import numpy as np
import pytest
from gensim.models import Word2Vec
from gensim.models.word2vec import LineSentence

import fastsense
from bench import processes
from fastsense.embedding.skipgram import SkipGram, table_bytes
from fastsense.evaluation.words import evaluate_analogies, evaluate_wordsim

THREADS = 2
COMMON = {"dim": 200, "window": 5, "sample": 1e-3, "epochs": 1, "alpha": 0.025, "min_count": 5}
SETTINGS = {
    "negatives": COMMON | {"negative": 5},
    "hs": COMMON | {"hs": True},
    "dim100": COMMON | {"negative": 5, "dim": 100},
    "dim300": COMMON | {"negative": 5, "dim": 300},
    "wide": COMMON | {"negative": 15, "window": 10, "sample": 1e-4},
}


def as_flags(settings):
    flags = {f"--{name.replace('_', '-')}": value for name, value in settings.items()}
    return [flag if value is True else f"{flag}={value}" for flag, value in flags.items()]


def for_gensim(settings):
    renamed = {"vector_size" if name == "dim" else name: value for name, value in settings.items()}
    return {"sg": 1, "negative": 0, "workers": THREADS} | renamed


@pytest.mark.parametrize("name", SETTINGS)
def test_whole_process(race, ten_million, tmp_path, name):
    """Both start Python, read the text, count it, train and save the vectors in a new place."""
    ours = processes.fastsense("train", ten_million, "-o", tmp_path / "ours", "-q", f"--threads={THREADS}")
    ours += ["--words-only", "--pretokenized", *as_flags(SETTINGS[name])]
    program = f"""
from gensim.models import Word2Vec
Word2Vec(corpus_file={str(ten_million)!r}, **{for_gensim(SETTINGS[name])}).wv.save({str(tmp_path / "peer")!r})
"""

    def peer():
        shutil.rmtree(tmp_path)
        tmp_path.mkdir()
        processes.runner(processes.python("-c", program))()

    race(processes.runner(ours), peer)


def quality(vectors):
    similarity, analogies = evaluate_wordsim(vectors).rows, evaluate_analogies(vectors).rows
    return (
        np.array([similarity["WordSim-353"].score, similarity["MEN"].score, analogies["total"].score]) / 100
    )


@pytest.mark.parametrize("name", ["negatives", "hs"])
def test_quality(benchmark, report, ten_million, name):
    """The mean of three seeds.

    gensim reads through `LineSentence` here. In `corpus_file` mode each of its threads lowers the learning
    rate by only its own share of the way, so the settings would not be equal.
    """
    settings, seeds = SETTINGS[name], (1, 2, 3)

    def ours():
        options = settings | {"words_only": True, "pretokenized": True, "threads": THREADS}
        return [quality(fastsense.train(ten_million, seed=seed, **options).to_gensim()) for seed in seeds]

    mine = np.mean(benchmark.pedantic(ours), axis=0)
    peers = (Word2Vec(LineSentence(ten_million), seed=seed, **for_gensim(settings)).wv for seed in seeds)
    theirs = np.mean(list(map(quality, peers)), axis=0)
    for task, ours_score, peer_score in zip(("wordsim353", "men", "analogies"), mine, theirs, strict=True):
        report(**{task: ours_score, f"gensim_{task}": peer_score})


@pytest.mark.parametrize("preset", ["default", "chen2014"])
def test_epoch_with_senses(race, report, wikipedia, monkeypatch, preset):
    """Repeats a real run's joint epoch, with its labels and without."""
    epochs = []
    train = SkipGram.train

    def capture(*arguments, senses=None, **options):
        if senses is not None:
            epochs.extend(
                lambda given=given: train(*arguments, senses=given, **options) for given in (senses, None)
            )
            with_senses, without = race(*epochs)
            report(cost=with_senses / without, labelled_share=np.mean(senses >= 0))
        return train(*arguments, senses=senses, **options)

    monkeypatch.setattr(SkipGram, "train", capture)
    fastsense.train(sorted(wikipedia.iterdir())[:2], preset=preset, epochs=1, threads=THREADS)


@pytest.mark.parametrize(("repeats", "flags"), [(1, "--words-only"), (10, "--words-only"), (1, ""), (10, "")])
def test_memory(benchmark, report, wikipedia, tmp_path, repeats, flags):
    """Peak memory apart from mapped files. `min_count` grows with the repeats, so the vocabulary does not."""
    shards = sorted(wikipedia.iterdir())[:2] * repeats
    command = processes.fastsense("train", *shards, "-o", tmp_path, "-q", "--epochs=1", *flags.split())
    command += [f"--threads={THREADS}", f"--min-count={5 * repeats}"]
    peak = benchmark.pedantic(processes.peak_megabytes, [command])
    model = fastsense.load(tmp_path)
    tables = table_bytes(len(model.words.vectors), model.words.dim)
    if model.senses:
        tables += (
            table_bytes(np.count_nonzero(model.senses.counts), model.words.dim) + model.senses.vectors.nbytes
        )
    report(peak_mb=peak, tables_mb=tables / 1e6, beyond_tables_mb=peak - tables / 1e6)

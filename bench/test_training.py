"""Word and sense training beside gensim, on two threads."""

import shutil
from functools import partial

import numpy as np
import pytest
from gensim.models import Word2Vec
from gensim.models.word2vec import LineSentence

import fastsense
from bench import processes
from bench.settings import OBJECTIVES, SETTINGS, TASKS, for_gensim, quality
from fastsense.embedding.skipgram import SkipGram, table_bytes

THREADS = 2
SEEDS = (1, 2, 3)


@pytest.mark.parametrize("name", SETTINGS)
def test_whole_process(race, ten_million, tmp_path, name):
    race(*processes.word_trainers(ten_million, tmp_path, SETTINGS[name], THREADS))


def mean_quality(corpus, name, threads):
    options = SETTINGS[name] | {"words_only": True, "pretokenized": True, "threads": threads}
    return np.mean(
        [quality(fastsense.train(corpus, seed=seed, **options).to_gensim()) for seed in SEEDS], axis=0
    )


@pytest.mark.parametrize("name", OBJECTIVES)
def test_quality_beside_gensim(benchmark, report, ten_million, name):
    """gensim gets an iterable, as in `corpus_file` mode its learning rate falls only part of the way."""
    ours = benchmark.pedantic(mean_quality, [ten_million, name, THREADS])
    settings = for_gensim(SETTINGS[name], THREADS)
    theirs = np.mean(
        [quality(Word2Vec(LineSentence(ten_million), seed=seed, **settings).wv) for seed in SEEDS], axis=0
    )
    for task, our_score, their_score in zip(TASKS, ours, theirs, strict=True):
        report(**{task: our_score, "gensim": their_score})


@pytest.mark.parametrize("name", OBJECTIVES)
def test_quality_on_64_threads(benchmark, report, ten_million, name):
    many, one = benchmark.pedantic(mean_quality, [ten_million, name, 64]), mean_quality(ten_million, name, 1)
    for task, many_score, one_score in zip(TASKS, many, one, strict=True):
        report(**{task: many_score, "one_thread": one_score})


@pytest.mark.parametrize("preset", ["default", "chen2014"])
def test_epoch_with_senses(race, report, wikipedia, monkeypatch, preset):
    """Repeats a real run's joint epoch, with its labels and without."""
    train = SkipGram.train

    def timed(*arguments, senses, **options):
        epoch = partial(train, *arguments, **options)
        if senses is not None:
            with_senses, without = race(partial(epoch, senses=senses), epoch, rounds=3)
            report(cost=with_senses / without, labelled_share=np.mean(senses >= 0))
        return epoch(senses=senses)

    monkeypatch.setattr(SkipGram, "train", timed)
    fastsense.train(sorted(wikipedia.iterdir())[:1], preset=preset, epochs=1, threads=THREADS)


@pytest.mark.parametrize(("shards", "flags"), [(12, "--words-only"), (1, "")])
def test_ten_times_the_corpus(race, report, wikipedia, tmp_path, shards, flags):
    """Time, and peak memory apart from mapped files. `min_count` grows too, so the vocabulary does not."""
    peaks = {}

    def train(repeats):
        corpus = sorted(wikipedia.iterdir())[:shards] * repeats
        options = f"-q --epochs=1 --threads={THREADS} --min-count={5 * repeats} {flags}".split()
        shutil.rmtree(tmp_path)  # saving over a model would wait for the disk
        command = processes.fastsense("train", *corpus, "-o", tmp_path, *options)
        peaks[repeats] = processes.peak_megabytes(command)

    longer, shorter = race(partial(train, 10), partial(train, 1), rounds=3)
    model = fastsense.load(tmp_path)
    tables = table_bytes(len(model.words.vectors), model.words.dim)
    if model.senses:
        tables += (
            table_bytes(np.count_nonzero(model.senses.counts), model.words.dim) + model.senses.vectors.nbytes
        )
    report(million_tokens=model.history["tokens"] / 1e6, times_as_long=longer / shorter)
    report(short_peak_mb=peaks[1], long_peak_mb=peaks[10], tables_mb=tables / 1e6)

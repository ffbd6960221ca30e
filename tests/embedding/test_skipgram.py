import multiprocessing
import time

import numpy as np
import pytest

from fastsense._native import skipgram as native
from fastsense.common.strings import Strings
from fastsense.embedding.skipgram import SkipGram, SkipGramSettings
from fastsense.errors import SettingsError, TrainingError
from fastsense.text.tokens import Tokens

both_objectives = pytest.mark.parametrize("hs", [False, True])
WORDS = 400
ROWS = np.arange(WORDS, dtype=np.int32)
COUNTS = 10_000 // (ROWS.astype(np.int64) // 4 + 1)


def ignore(done, loss=None):
    pass


def text(ids, sentence_length):
    starts = np.append(np.arange(0, len(ids), sentence_length), len(ids))
    forms = Strings.of([str(row) for row in ROWS])
    return Tokens(forms, np.asarray(ids, np.int32), starts, np.array([0, len(starts) - 1]))


def topical(size, sentence_length=10):
    """Each run of ten tokens draws its words from one of four topics: the rows modulo 4."""
    rng = np.random.default_rng(0)
    ranks = rng.choice(WORDS // 4, size, p=COUNTS[::4] / COUNTS[::4].sum())
    return text(4 * ranks + rng.integers(4, size=size // 10).repeat(10), sentence_length)


def trainer(threads=1, counts=COUNTS, **settings):
    return SkipGram(counts, SkipGramSettings(**{"dim": 24, "epochs": 1, **settings}), threads)


def trained_bytes(seed=1, threads=1):
    model = trainer(threads, seed=seed)
    model.train(topical(100_000), ROWS, ignore)
    return model.word_inputs.tobytes()


@both_objectives
@pytest.mark.parametrize("threads", [1, 2, 64])
def test_learns_topics_at_any_thread_count(hs, threads):
    model = trainer(threads, hs=hs)
    (loss,) = model.train(topical(2_200_000 if threads == 64 else 300_000), ROWS, ignore)
    vectors = model.word_inputs / np.linalg.norm(model.word_inputs, axis=1, keepdims=True)
    nearest = (vectors @ vectors.T - 2 * np.eye(WORDS)).argmax(axis=1)
    assert (nearest % 4 == ROWS % 4).all()
    assert loss < (4.7 if hs else 2.3)  # ignoring the context gives over 5, and 2.7


@both_objectives
def test_training_follows_the_gradient_of_the_joint_objective(each_isa, hs):
    """With a tiny rate, an epoch is one step along the gradient, up to the sampling of noise."""
    rng = np.random.default_rng(1)
    counts, sense_counts, size, alpha = (
        np.array([9, 5, 4, 2, 1]),
        np.array([3, 2, 1]),
        60_000,
        1e-6 if hs else 2e-7,
    )
    ids, senses = rng.integers(5, size=size), rng.integers(-3, 3, size).clip(-1).astype(np.int32)
    inputs, outputs = rng.normal(0, 0.005, (2, 8, 20)).astype(np.float32)
    settings = SkipGramSettings(dim=20, window=1, hs=hs, sample=0, epochs=1, alpha=alpha)
    model = SkipGram(counts, settings, 1, (inputs[:5], outputs[:5]))
    model.add_senses(inputs[5:], sense_counts)
    model.sense_outputs[:] = outputs[5:]
    model.train(text(ids, 7), ROWS[:5], ignore, senses=senses)

    present = np.eye(8)[ids] + np.eye(8)[senses + 5] * (senses >= 0)[:, None]
    joined = (np.arange(1, size) % 7 > 0)[:, None]
    pairs = present[1:].T @ (present[:-1] * joined)
    pairs += pairs.T
    assert model.tally.pairs == pairs.sum()
    if hs:
        turns = np.zeros((2, 8, 8))  # branch, node, leaf
        for offset, weights in [(0, counts), (5, sense_counts)]:
            starts, steps, _ = native.huffman_tree(weights.astype(float))
            leaves = np.arange(len(weights)).repeat(np.diff(starts))
            turns[steps & 1, offset + (steps >> 1), offset + leaves] = 1
        positive, negative = turns @ pairs
    else:
        noise = np.append(counts, sense_counts) ** 0.75
        positive, negative = pairs, 5 * np.outer(noise / noise.sum(), pairs.sum(axis=0))
    steps = settings.alpha / 2 * (positive - (positive + negative) / (1 + np.exp(-outputs @ inputs.T)))
    for found, expected in [
        (np.vstack([model.word_inputs, model.sense_inputs]) - inputs, steps.T @ outputs),
        (np.vstack([model.word_outputs, model.sense_outputs]) - outputs, steps @ inputs),
    ]:
        assert np.linalg.norm(found - expected) < 0.1 * np.linalg.norm(expected)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("sentence_length", [3, 300_000])
def test_every_token_is_trained_once_an_epoch(threads, sentence_length):
    model, reports = trainer(threads, window=1, sample=0, epochs=2), []
    tokens = topical(300_000, sentence_length)
    assert len(model.train(tokens, ROWS, lambda done, loss: reports.append(done))) == 2
    assert sum(reports) == 600_000
    pieces = 100_000 if sentence_length == 3 else model.epoch_chunks(tokens)
    assert model.tally.pairs == 2 * 2 * (300_000 - pieces)


@both_objectives
def test_threads_hand_back_all_that_their_copies_learned(each_isa, hs):
    """With a tiny rate no step depends on another, so merging can only leave some of a change out."""

    def change(threads):
        model = trainer(threads, hs=hs, alpha=1e-6, dim=16)
        before = model.word_inputs.copy()
        model.train(topical(1_000_000), ROWS, ignore)
        return model.word_inputs - before, model.tally.shared_writes

    (alone, all_writes), (together, shared_writes) = change(1), change(2)
    assert shared_writes < all_writes / 4
    kept = (together * alone).sum(axis=1) / (alone * alone).sum(axis=1)
    assert kept.min() > 0.75
    assert kept.max() < 1.02


@pytest.mark.parametrize("chunks", [1, 2, 828, 1024, 2100])
def test_shuffled_chunks_reach_every_token(monkeypatch, chunks):
    monkeypatch.setattr("fastsense.embedding.plan.CHUNK_TOKENS", 2)
    counts, words = np.ones(2 * chunks, np.int64), np.arange(2 * chunks, dtype=np.int32)
    model = trainer(counts=counts, sample=0)
    before = model.word_inputs.copy()
    model.train(text(words, 2), words, ignore)
    assert (model.word_inputs != before).any(axis=1).all()


def test_subsampling_and_windows_match_word2vec():
    model = trainer(counts=np.array([2**40]), sample=0.01)
    model.train(text(np.zeros(500_000), 500_000), ROWS[:1], ignore)
    assert model.tally.pairs == pytest.approx(500_000 * (0.01**0.5 + 0.01) * 6, rel=0.02)


def test_dropped_forms_and_empty_text_train_nothing():
    model = trainer()
    before = model.word_inputs.copy()
    assert model.train(topical(1000), np.full(WORDS, -1, np.int32), ignore) == [0]
    assert model.train(text([], 1), ROWS, ignore) == []
    assert (model.word_inputs == before).all()
    with pytest.raises(TrainingError, match="min_count"):
        trainer(counts=COUNTS[:0])


@both_objectives
@pytest.mark.parametrize(
    "settings", [{"dim": 1}, {"dim": 333}, {"window": 100, "negative": 40, "alpha": 0.002}]
)
@pytest.mark.parametrize("words", [1, 3, 20, WORDS])
def test_odd_shapes(each_isa, hs, settings, words):
    model = trainer(counts=COUNTS[:words] << 32, hs=hs, sample=0, epochs=3, **settings)
    losses = model.train(topical(2000, 500), ROWS % words, ignore)
    assert model.word_inputs.shape == (words, model.settings.dim)
    assert losses[-1] <= 1.01 * losses[0]  # the smallest vocabularies have nothing left to learn


@both_objectives
def test_parts_add_up_to_the_whole(hs):
    tokens, whole, parts = topical(30_000), trainer(hs=hs, epochs=2), trainer(hs=hs, epochs=2)
    whole.train(tokens, ROWS, ignore)
    for start, stop in [(0, 1), (1, 6), (6, None)]:
        parts = SkipGram(COUNTS, parts.settings, 1, (parts.word_inputs, parts.word_outputs))
        parts.train(tokens, ROWS, ignore, start=start, stop=stop)
    assert parts.position == 2 * parts.epoch_chunks(tokens)
    assert parts.word_inputs.tobytes() == whole.word_inputs.tobytes()


def test_a_forked_child_trains_the_same_bytes():
    trained_bytes(threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(trained_bytes).get(30) == trained_bytes() != trained_bytes(seed=2)


@both_objectives
def test_divergence_is_an_error(hs):
    with pytest.raises(TrainingError, match="Lower alpha"):
        trainer(hs=hs, alpha=10).train(topical(50_000), ROWS, ignore)


def test_an_interrupt_stops_the_threads():
    def interrupt(done, loss):
        raise KeyboardInterrupt

    model, tokens = trainer(2, dim=2000, window=500, negative=100, alpha=1e-5), topical(200_000, 5000)
    began = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        model.train(tokens, ROWS, interrupt)
    assert time.monotonic() - began < 5
    assert model.position < model.epoch_chunks(tokens)


def test_a_form_outside_the_table_is_raised_in_the_caller():
    with pytest.raises(IndexError):
        trainer(2).train(topical(100_000), ROWS[:10], ignore)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("dim", 0), ("dim", 2.5), ("dim", 10**6), ("window", True), ("negative", 0), ("hs", "no")],
        *[("sample", -1), ("sample", np.nan), ("alpha", 0), ("alpha", np.inf), ("epochs", "5"), ("seed", -1)],
    ],
)
def test_bad_settings_are_named(name, value):
    with pytest.raises(SettingsError, match=name):
        SkipGramSettings(**{name: value})

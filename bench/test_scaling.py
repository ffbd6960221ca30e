"""How training scales with cores: measured on this machine, and projected beyond it."""

import time
from functools import partial

import numpy as np
import pytest

from bench import processes
from bench.settings import OBJECTIVES, SETTINGS
from fastsense import isa
from fastsense._native.block import multiply_add
from fastsense.common.parallel import thread_count
from fastsense.common.progress import SILENT
from fastsense.embedding import plan
from fastsense.embedding.sharing import plan_sharing
from fastsense.embedding.skipgram import SkipGram, table_bytes
from fastsense.embedding.words import Vocabulary
from fastsense.text.corpus import encode_corpus
from fastsense.text.sources import InputOptions
from fastsense.training.settings import choose_settings

CORES = thread_count(None)
THREAD_COUNTS = sorted({CORES, *(2**power for power in range(CORES.bit_length()))})
RUNS = 10
PROJECTED_CORES = (16, 64, 128)
PROJECTED_TOKENS = 10**9
MEMORY_BYTES_A_SECOND = 400e9  # assumed of the projected servers: about twelve channels of DDR5


@pytest.mark.parametrize("threads", THREAD_COUNTS)
@pytest.mark.parametrize("name", OBJECTIVES)
def test_curve(race, ten_million, tmp_path, name, threads):
    """Whole processes, on each power of two up to all the cores. Use --words on a large server."""
    race(*processes.word_trainers(ten_million, tmp_path, SETTINGS[name], threads))


def peak_multiply_adds():
    """Of one core, in a second."""

    def rate():
        start = time.perf_counter()
        return multiply_add(isa.active(), 10_000_000) / (time.perf_counter() - start)

    return max(rate() for _ in range(5))


def server_sharing(cores, tables, keep_chances, token_count, threads, hs):
    return plan_sharing(tables, keep_chances, PROJECTED_TOKENS, cores, hs)


def projected_rate(cores, one_thread, two_threads, writes, row_bytes):
    """Tokens a second, from the seconds that a token takes, and its shared writes by number of threads.

    What the second thread loses is charged to rows that another core wrote last. That is half of the
    shared writes on two cores, and nearly all on many. Memory caps it, if each is read and written there.
    """
    foreign_row = max(2 * two_threads - one_thread, 0) / (writes[2] / 2)
    computing = cores / (one_thread + foreign_row * writes[cores] * (cores - 1) / cores)
    return min(computing, MEMORY_BYTES_A_SECOND / (2 * writes[cores] * row_bytes))


@pytest.mark.parametrize("name", OBJECTIVES)
def test_kernel(benchmark, report, ten_million, tmp_path, monkeypatch, name):
    """The training passes alone, on one thread and on two in turns."""
    settings = choose_settings("default", SETTINGS[name])
    corpus = encode_corpus(ten_million, InputOptions(pretokenized=True), tmp_path, 2, SILENT)
    tokens = corpus.tokens
    vocabulary = Vocabulary.count(tokens.forms, corpus.counts, settings.min_count)
    seconds, tallies = {1: [], 2: []}, {}

    def train(threads):
        skipgram, start = SkipGram(vocabulary.counts, settings, threads), time.perf_counter()
        skipgram.train(tokens, vocabulary.rows_of(tokens.forms), lambda done, loss: None)
        seconds[threads].append(time.perf_counter() - start)
        tallies[threads] = skipgram.tally

    benchmark.pedantic(partial(train, 2), setup=partial(train, 1), rounds=RUNS)
    one, two, slowest = np.median(seconds[1]), np.median(seconds[2]), max(seconds[2])
    report(one_thread=one, two_threads=two, median_gain=one / two, slowest_gain=one / slowest)
    rate, peak = tallies[1].multiply_adds / one, peak_multiply_adds()
    report(gflops=2e-9 * rate, peak_gflops=2e-9 * peak, share_of_peak=rate / peak)
    writes = {threads: tally.shared_writes / len(tokens) for threads, tally in tallies.items()}
    report(row_writes_a_token=writes[1], shared_writes_a_token=writes[2])
    for cores in PROJECTED_CORES:
        # Two threads share the rows that a server's would, so that their writes can be counted.
        monkeypatch.setattr(plan, "plan_sharing", partial(server_sharing, cores))
        train(2)
        writes[cores] = tallies[2].shared_writes / len(tokens)
        projected = projected_rate(
            cores, one / len(tokens), slowest / len(tokens), writes, table_bytes(1, settings.dim) / 2
        )
        report(cores=cores, shared_writes=writes[cores], projected_million_tokens_a_second=projected / 1e6)

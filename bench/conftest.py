"""What the benchmarks share: corpora, a way to time a peer in the same run, and the closing summary."""

import statistics
import time

import pytest

from bench.corpora import write_pretokenized
from fastsense.datasets import data_path

FIGURES = pytest.StashKey[list[str]]()


def pytest_addoption(parser):
    parser.addoption("--rounds", type=int, default=5, help="how often each contender runs")
    parser.addoption("--words", type=int, default=10_000_000, help="the length of the training corpus")


def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.section("figures")
    for line in config.stash.get(FIGURES, []):
        terminalreporter.write_line(line)


@pytest.fixture
def report(request, benchmark):
    """Records named figures in the summary, and in the file that --benchmark-json names."""

    def record(**figures):
        benchmark.extra_info.update(figures)
        shown = ", ".join(f"{name} {value:.4g}" for name, value in figures.items())
        request.config.stash.setdefault(FIGURES, []).append(f"{request.node.name}: {shown}")

    return record


@pytest.fixture
def race(request, benchmark, report):
    """Times `ours` and `peer` in turns, and reports the medians and the peer's time over ours."""

    def run(ours, peer, rounds=None):
        peer_seconds = []

        def run_peer():
            start = time.perf_counter()
            peer()
            peer_seconds.append(time.perf_counter() - start)

        benchmark.pedantic(ours, setup=run_peer, rounds=rounds or request.config.getoption("rounds"))
        mine, theirs = benchmark.stats["median"], statistics.median(peer_seconds)
        report(seconds=mine, peer_seconds=theirs, speedup=theirs / mine)
        return mine, theirs

    return run


@pytest.fixture(scope="session")
def wikipedia():
    return data_path("wikipedia")


@pytest.fixture(scope="session")
def ten_million(request, wikipedia, tmp_path_factory):
    """The first 10M words of Wikipedia, or as many as --words asks for, pretokenized."""
    return write_pretokenized(
        wikipedia, tmp_path_factory.mktemp("corpus") / "words.txt", request.config.getoption("words")
    )

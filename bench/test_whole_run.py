"""`fastsense train` with the default settings, beside `--words-only`: what the senses add to a run."""

from itertools import count, islice

import pytest

from bench import processes


@pytest.mark.parametrize("articles", [20, None], ids=["20 articles", "one shard"])
def test_default_beside_words_only(race, wikipedia, tmp_path, articles):
    corpus, places = tmp_path / "corpus.jsonl", (tmp_path / f"run-{number}" for number in count())
    with min(wikipedia.iterdir()).open("rb") as lines:
        corpus.write_bytes(b"".join(islice(lines, articles)))

    def train(*options):
        processes.runner(processes.fastsense("train", corpus, "-q", "-o", next(places), *options))()

    race(train, lambda: train("--words-only"), rounds=3)

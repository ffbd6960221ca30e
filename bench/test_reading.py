"""Reading: from each form of input to an encoded corpus, beside gensim and NLTK.

FASTSENSE_DATA=... pytest bench/test_reading.py -s
"""

import csv
import gzip
import json
import os
import time
from itertools import pairwise
from pathlib import Path

import pytest

from fastsense.progress import SILENT
from fastsense.text.corpus import encode_corpus
from fastsense.text.sources import InputOptions, read_texts
from fastsense.text.tokenizer import tokenize

THREADS = 2
ROUNDS = 5


@pytest.fixture(scope="module")
def articles():
    """Two shards of Wikipedia: about ten million words."""
    if "FASTSENSE_DATA" not in os.environ:
        pytest.skip("needs the real data that FASTSENSE_DATA names")
    shards = sorted(Path(os.environ["FASTSENSE_DATA"], "wikipedia").glob("*.jsonl"))[:2]
    return [json.loads(line) for shard in shards for line in shard.read_bytes().splitlines()]


@pytest.fixture(scope="module")
def sentences(articles):
    lines = []
    for block in read_texts(article["text"] for article in articles):
        tokens = block.tokenize(spans=False)
        words = tokens.forms.take(tokens.ids)
        lines += [" ".join(words[start:end]) for start, end in pairwise(tokens.sentence_starts)]
    return lines


def json_lines(articles):
    return "".join(json.dumps(article, ensure_ascii=False) + "\n" for article in articles).encode()


def as_json_lines(articles, folder):
    (folder / "a.jsonl").write_bytes(json_lines(articles))


def as_gzip_shards(articles, folder):
    for shard in range(4):
        (folder / f"{shard}.jsonl.gz").write_bytes(gzip.compress(json_lines(articles[shard::4]), 4))


def as_plain_text(articles, folder):
    (folder / "a.txt").write_bytes("\n\n".join(article["text"] for article in articles).encode())


def as_csv(articles, folder):
    with (folder / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *((each["id"], each["text"]) for each in articles)])


def as_wikiextractor(articles, folder):
    documents = ('<doc id="{id}" url="" title="">\n{text}\n</doc>\n'.format_map(each) for each in articles)
    (folder / "wiki_00").write_bytes("".join(documents).encode())


@pytest.fixture
def encode(tmp_path):
    def encode(source, **options):
        return encode_corpus(source, InputOptions(**options), tmp_path / "encoded", THREADS, SILENT).tokens

    return encode


def seconds(work, rounds=ROUNDS):
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def measure(benchmark, work, peer, peer_seconds):
    """Times work that returns tokens, and records its rate and its speed beside the peer's."""
    tokens = benchmark.pedantic(work, rounds=ROUNDS)
    taken = benchmark.stats.stats.min
    benchmark.extra_info.update(tokens_per_second=len(tokens) / taken, peer=peer, ratio=peer_seconds / taken)
    print(
        f"\n{benchmark.name}: {len(tokens) / taken / 1e6:.2f}M tokens/s, {peer_seconds / taken:.2f}x {peer}"
    )
    return tokens


def test_pretokenized_beside_gensim(benchmark, encode, sentences, tmp_path):
    from gensim.models import Word2Vec

    path = tmp_path / "a.txt"
    path.write_bytes("\n".join(sentences).encode())
    peer = Word2Vec(workers=THREADS)
    peer_seconds = seconds(lambda: peer.scan_vocab(corpus_file=str(path)), 3)
    tokens = measure(benchmark, lambda: encode(path, pretokenized=True), "gensim's word count", peer_seconds)
    assert set(tokens.forms) == set(peer.raw_vocab)


def test_tokenizer_beside_nltk(benchmark, sentences):
    """One thread each. NLTK is given the sentences, and is asked for no spans."""
    from nltk.tokenize import NLTKWordTokenizer

    sample, peer = sentences[:20_000], NLTKWordTokenizer()
    peer_seconds = seconds(lambda: peer.tokenize_sents(sample), 3)
    tokens = measure(benchmark, lambda: tokenize(sample), "NLTK", peer_seconds)
    assert len(tokens) == pytest.approx(sum(map(len, peer.tokenize_sents(sample))), rel=0.01)


@pytest.mark.parametrize("write", [as_json_lines, as_plain_text, as_csv, as_wikiextractor, as_gzip_shards])
def test_form_beside_json_lines(benchmark, encode, articles, tmp_path_factory, write):
    peer, folder = tmp_path_factory.mktemp("peer"), tmp_path_factory.mktemp("form")
    as_json_lines(articles, peer)
    write(articles, folder)
    tokens = measure(benchmark, lambda: encode(folder), "JSON Lines", seconds(lambda: encode(peer)))
    assert len(tokens) == pytest.approx(len(encode(peer)), rel=0.001)


def test_one_sentence_texts_beside_a_file(benchmark, encode, sentences, tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes("\n".join(sentences).encode())
    peer_seconds = seconds(lambda: encode(path, documents="line"))
    tokens = measure(benchmark, lambda: encode(sentences), "a file of them", peer_seconds)
    assert len(tokens.document_starts) == len(sentences) + 1


def test_dump_beside_gensim(benchmark, encode):
    from gensim.corpora import WikiCorpus
    from gensim.test.utils import datapath

    path = datapath("enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2")
    peer = WikiCorpus(path, processes=THREADS, dictionary={}, article_min_tokens=0)
    peer_seconds = seconds(lambda: list(peer.get_texts()), 3)
    tokens = measure(benchmark, lambda: encode(path), "gensim's WikiCorpus", peer_seconds)
    assert len(tokens.document_starts) > 100

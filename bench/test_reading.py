"""Reading: from each form of input to an encoded corpus, beside gensim and NLTK."""

import bz2
import csv
import gzip
import json
from itertools import pairwise

import pytest

from fastsense.common.progress import SILENT
from fastsense.text.corpus import encode_corpus
from fastsense.text.sources import InputOptions, read_texts
from fastsense.text.tokenizer import tokenize

THREADS = 2


@pytest.fixture(scope="module")
def articles(wikipedia):
    """Two shards of Wikipedia: about ten million words."""
    shards = sorted(wikipedia.glob("*.jsonl"))[:2]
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


def test_pretokenized_beside_gensim(race, encode, ten_million):
    from gensim.models import Word2Vec

    peer = Word2Vec(workers=THREADS)
    race(
        lambda: encode(ten_million, pretokenized=True), lambda: peer.scan_vocab(corpus_file=str(ten_million))
    )
    assert set(encode(ten_million, pretokenized=True).forms) == set(peer.raw_vocab)


def test_tokenizer_beside_nltk(race, sentences):
    """One thread each. NLTK is given the sentences, and is asked for no spans."""
    from nltk.tokenize import NLTKWordTokenizer

    sample, peer = sentences[:10_000], NLTKWordTokenizer()
    race(lambda: tokenize(sample), lambda: peer.tokenize_sents(sample))
    assert len(tokenize(sample)) == pytest.approx(sum(map(len, peer.tokenize_sents(sample))), rel=0.01)


@pytest.mark.parametrize("write", [as_plain_text, as_csv, as_wikiextractor, as_gzip_shards])
def test_form_beside_json_lines(race, encode, articles, tmp_path_factory, write):
    peer, folder = tmp_path_factory.mktemp("peer"), tmp_path_factory.mktemp("form")
    (peer / "a.jsonl").write_bytes(json_lines(articles))
    write(articles, folder)
    race(lambda: encode(folder), lambda: encode(peer))
    assert len(encode(folder)) == pytest.approx(len(encode(peer)), rel=0.001)


def test_one_sentence_texts_beside_a_file(race, encode, sentences, tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes("\n".join(sentences).encode())
    race(lambda: encode(sentences), lambda: encode(path, documents="line"))
    assert len(encode(sentences).document_starts) == len(sentences) + 1


def test_dump_beside_gensim(race, report, encode, tmp_path):
    """gensim's sample of a real dump, 106 articles, four times over in a multistream file."""
    from gensim.corpora import WikiCorpus
    from gensim.test.utils import datapath

    with bz2.open(datapath("enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2")) as file:
        xml = file.read()
    start, end = xml.index(b"<page>"), xml.rindex(b"</mediawiki>")
    head, pages, tail = map(bz2.compress, (xml[:start], xml[start:end], xml[end:]))
    path = tmp_path / "dump.xml.bz2"
    path.write_bytes(head + pages * 4 + tail)
    peer = WikiCorpus(str(path), processes=THREADS, dictionary={}, article_min_tokens=0)
    seconds, _ = race(lambda: encode(path), lambda: list(peer.get_texts()), rounds=3)
    tokens = encode(path)
    report(tokens_per_second=len(tokens) / seconds)
    assert len(tokens.document_starts) == 4 * 106 + 1

"""Each form of input and output of `fastsense tag`, beside JSON Lines and beside the usual Python readers."""

import json
from collections import deque

import pytest

import fastsense
from bench.test_reading import as_csv, as_wikiextractor, json_lines
from fastsense.datasets import data_path
from fastsense.tagging.formats import FORMATS
from fastsense.tagging.page import PAGE_TOP
from fastsense.text.annotated import semcor
from fastsense.text.sources import InputOptions, read_blocks

THREADS = 2


@pytest.fixture(scope="module")
def articles(wikipedia):
    """About two million words of Wikipedia."""
    return list(map(json.loads, min(wikipedia.glob("*.jsonl")).read_bytes().splitlines()[:600]))


@pytest.fixture(scope="module")
def model(articles):
    """A small one, whose speed leaves the formats' share of the time at its largest."""
    return fastsense.train([each["text"] for each in articles[:300]], dim=32, epochs=1, sense_epochs=0)


@pytest.fixture(scope="module")
def tag(model):
    def tag(source, form="jsonl", top=1):
        return FORMATS[form](model.tagger("s2c", top=top), read_blocks(source, InputOptions()), THREADS)

    return tag


@pytest.fixture
def records(articles, tmp_path):
    def records(count=None):
        (tmp_path / "a.jsonl").write_bytes(json_lines(articles[:count]))
        return tmp_path / "a.jsonl"

    return records


def drain(chunks):
    deque(chunks, maxlen=0)


def count_tokens(source):
    return sum(len(block.tokenize(spans=False)) for block in read_blocks(source, InputOptions()))


@pytest.mark.parametrize("write", [as_csv, as_wikiextractor])
def test_input_beside_json_lines(race, report, tag, articles, records, tmp_path_factory, write):
    folder, peer = tmp_path_factory.mktemp("form"), records()
    write(articles, folder)
    seconds, _ = race(lambda: drain(tag(folder)), lambda: drain(tag(peer)))
    report(tokens_per_second=count_tokens(folder) / seconds)
    assert count_tokens(folder) == pytest.approx(count_tokens(peer), rel=0.001)


@pytest.mark.parametrize(
    ("form", "top", "mark"),
    [("conllu", 1, b"Sense="), ("html", PAGE_TOP, b'data-senses="'), ("table", 1, b".n.")],
)
def test_output_beside_json_lines(race, report, tag, records, form, top, mark):
    path = records()
    seconds, _ = race(lambda: drain(tag(path, form, top)), lambda: drain(tag(path, "jsonl", top)), rounds=3)
    report(tokens_per_second=count_tokens(path) / seconds)
    assert sum(chunk.count(mark) for chunk in tag(path, form, top)) > 0.1 * count_tokens(path)


def test_python_objects_beside_json_lines(race, report, model, tag, articles):
    texts = [each["text"] for each in articles]
    seconds, _ = race(lambda: drain(model.tag_many(texts, "s2c", threads=THREADS)), lambda: drain(tag(texts)))
    report(tokens_per_second=count_tokens(texts) / seconds)
    assert sum(map(len, model.tag_many(texts, "s2c"))) == sum(
        chunk.count(b'"lemma": ') for chunk in tag(texts)
    )


def test_conllu_in_and_out_beside_the_conllu_package(race, report, tag, records, tmp_path):
    """The peer only parses and writes."""
    import conllu

    path = tmp_path / "a.conllu"
    path.write_bytes(b"".join(tag(records(100), "conllu")))
    sentences = conllu.parse(path.read_text())
    for word in (word for sentence in sentences for word in sentence):
        word["lemma"], word["misc"] = word["form"].lower(), None
    path.write_text("".join(sentence.serialize() for sentence in sentences))
    del sentences

    def peer():
        with path.open() as file:
            drain(sentence.serialize() for sentence in conllu.parse_incr(file))

    seconds, _ = race(lambda: drain(tag(path, "conllu")), peer, rounds=3)
    report(tokens_per_second=count_tokens(path) / seconds)
    assert b"".join(tag(path, "conllu")).count(b"\n") == path.read_bytes().count(b"\n")


def test_unified_to_keys_beside_element_tree(race, report, tag):
    """The peer only parses."""
    from xml.etree import ElementTree

    path = data_path("evaluation/raganato/Evaluation_Datasets/ALL/ALL.data.xml")
    seconds, _ = race(lambda: drain(tag(path, "key")), lambda: ElementTree.parse(path))
    report(tokens_per_second=count_tokens(path) / seconds)
    assert b"".join(tag(path, "key")).count(b"\n") == 7253


def test_semcor_beside_its_text(race, report, tag):
    files = semcor.tag_files(data_path("semcor3.0/brown1"))
    texts = [text for block in read_blocks(files, InputOptions()) for text in block.read().texts()]
    seconds, _ = race(lambda: drain(tag(files)), lambda: drain(tag(texts)), rounds=3)
    report(tokens_per_second=count_tokens(files) / seconds)
    assert b"".join(tag(files)).count(b"\n") == len(files)

import errno
import os
import random
import threading
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from fastsense.common.progress import SILENT
from fastsense.errors import InputError, TrainingError
from fastsense.text import form_table
from fastsense.text.corpus import encode_corpus
from fastsense.text.sources import InputOptions


@pytest.fixture
def encode(tmp_path):
    return lambda source, threads=2, **options: encode_corpus(
        source, InputOptions(**options), tmp_path / "encoded", threads, SILENT
    )


@pytest.fixture(scope="module")
def lines():
    """Several blocks, with enough distinct words to make the table of forms grow."""
    rng = random.Random(0)
    return [[f"W{int(2 ** rng.uniform(0, 24))}é" for _ in range(rng.randrange(20))] for _ in range(50_000)]


@pytest.mark.parametrize("threads", [1, 2, 16])
@pytest.mark.parametrize("from_file", [True, False])
def test_equals_a_naive_encoding_at_any_thread_count(encode, tmp_path, lines, threads, from_file):
    path = tmp_path / "corpus.txt"
    path.write_text("".join(" ".join(line) + "\n" for line in lines))
    source = path if from_file else iter(lines)
    corpus = encode(source, threads, pretokenized=from_file, documents="line" if from_file else "file")

    words = [word for line in lines for word in line]
    counts, tokens = Counter(words), corpus.tokens
    assert list(tokens.forms) == list(counts)
    assert corpus.counts.tolist() == list(counts.values())
    assert tokens.forms.take(tokens.ids) == words
    assert np.diff(tokens.sentence_starts).tolist() == [len(line) for line in lines if line]
    assert np.diff(tokens.document_starts).tolist() == [bool(line) for line in lines]
    assert corpus.cased


def test_strings_are_texts_and_a_generator_is_enough(encode):
    corpus = encode(text for text in ["The bank. The river.", "", "bank"])
    assert dict(zip(corpus.tokens.forms, corpus.counts, strict=True)) == {
        "The": 2,
        "bank": 2,
        ".": 2,
        "river": 1,
    }
    assert corpus.tokens.document_starts.tolist() == [0, 2, 2, 3]
    assert not corpus.cased
    assert isinstance(corpus.tokens.ids.base, np.memmap)


def test_one_enormous_line_loses_no_token(encode, tmp_path):
    (tmp_path / "text8").write_text(" one three seventeen" * 200_000)
    corpus = encode(tmp_path / "text8", pretokenized=True)
    assert corpus.counts.tolist() == [200_000] * 3
    assert all(start < end for start, end in pairwise(corpus.tokens.sentence_starts))


@pytest.mark.parametrize("source", [[], [""], [[]]])
def test_an_empty_corpus_has_no_tokens(encode, source):
    corpus = encode(source)
    assert len(corpus.tokens) == len(corpus.tokens.forms) == len(corpus.counts) == 0
    assert corpus.tokens.document_starts.tolist() == [0] * (len(source) + 1)


def test_counts_pass_two_to_the_31():
    table, forms = form_table.FormTable(), form_table.Strings.of(["the"])
    for _ in range(3):
        table.add(forms, table.find(forms), np.array([2**30]))
    assert table.finished()[1].tolist() == [3 * 2**30]


def test_too_many_distinct_tokens_are_refused(encode, lines, monkeypatch):
    monkeypatch.setattr(form_table, "usable_bytes", lambda: 12_000_000)
    with pytest.raises(InputError, match="distinct tokens, which is too many"):
        encode(lines)


def test_a_full_disk_is_named(encode, monkeypatch):
    write = os.pwrite

    def write_little(file, data, at):
        if at > 1000:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write(file, data[:100], at)

    monkeypatch.setattr(os, "pwrite", write_little)
    assert encode(["a b " * 100]).tokens.ids.tolist() == [0, 1] * 100
    with pytest.raises(TrainingError, match="encoded: No space left"):
        encode(["a b " * 1000])


@pytest.mark.parametrize("fault", [KeyboardInterrupt, ZeroDivisionError])
def test_a_fault_in_the_source_reaches_the_caller_and_stops_the_threads(encode, lines, fault):
    def source():
        yield from lines * 2
        raise fault

    before = threading.active_count()
    with pytest.raises(fault):
        encode(source())
    assert threading.active_count() == before


def test_the_order_of_files_does_not_decide_letter_case(tmp_path):
    paths = [tmp_path / "a.txt", tmp_path / "b.conllu"]
    paths[0].write_text("The cat")
    paths[1].write_text("1\tDogs\tdog\tNOUN\t_\t_\t_\t_\t_\t_\n")
    for order in paths, paths[::-1]:
        assert encode_corpus(order, InputOptions(pretokenized=True), tmp_path / "ids", 1, SILENT).cased

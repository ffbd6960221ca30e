import csv
import io
import json
import random
import re
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsense._native import text as native
from fastsense.errors import InputError
from fastsense.text.blocks import BLOCK_BYTES
from fastsense.text.sources import InputOptions, read_blocks

ENDINGS = ["\n", "\r\n", "\r"]


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_document_is_the_file_a_line_or_a_paragraph(read, save, ending, mark):
    text = ending.join(["", "One", "two", " ", "", "Thrée", ""])
    path = save("a.txt", mark + text)
    assert read(path) == [(str(path), text)]
    assert read(path, documents="line") == list(enumerate(["", "One", "two", " ", "", "Thrée"], 1))
    assert read(path, documents="paragraph") == [(2, f"One{ending}two"), (6, "Thrée")]


@pytest.mark.parametrize("ending", ENDINGS)
def test_lines_and_paragraphs_of_every_size_survive_the_blocks(read, save, ending):
    rng = random.Random(0)
    sizes = [BLOCK_BYTES + extra for extra in (-2, -1, 0, 1, 4095, 4096, BLOCK_BYTES)]
    lines = [("word " * (size // 5 + 1))[:size] for size in sizes + rng.choices(range(1, 2000), k=2000)]
    rng.shuffle(lines)
    assert read(save("a", ending.join(lines)), documents="line") == list(enumerate(lines, 1))
    paragraphs = [line.replace("d w", f"d{ending}w", 1) for line in lines]
    found = read(save("b", (2 * ending).join(paragraphs)), documents="paragraph")
    assert [text for _, text in found] == paragraphs
    assert found[-1][0] == sum(text.count(ending) + 2 for text in paragraphs[:-1]) + 1


@pytest.mark.parametrize(
    ("unit", "ending"),
    [
        ("One thing. Mr. Li went\nthere.\r\n\r\n", "\r\n\r\n"),
        ("Déjà vu, said Mrs. Li at the\nbank. ", "bank. "),
        ("no stops here ", " "),
        ("语", "语"),
    ],
    ids=["paragraph", "sentence", "space", "character"],
)
def test_a_long_document_is_cut_at_the_same_good_places_from_any_source(save, unit, ending):
    text = unit * (5 * BLOCK_BYTES // 2 // len(unit.encode()))
    table = io.StringIO()
    csv.writer(table).writerows([["text"], ["First."], [text]])
    records = f'{{"text": "First."}}\n{json.dumps({"text": text})}'
    sources = [
        save("a.txt", text),
        ["First.", text],
        save("a.jsonl", records),
        save("a.csv", table.getvalue()),
    ]
    cuts = []
    for source in sources:
        pieces = [block.read() for block in read_blocks(source, InputOptions())][-3:]
        cuts.append([piece.texts()[0] for piece in pieces])
        last = pieces[-1].tokenize(spans=True)
        (start, end), (byte_start, byte_end) = last.spans[-2], last.byte_spans[-2]
        assert text[start:end] == pieces[-1].utf8[byte_start:byte_end].tobytes().decode()
    assert all(cut == cuts[0] for cut in cuts)
    assert "".join(cuts[0]) == text
    assert all(piece.endswith(ending) and len(piece.encode()) <= BLOCK_BYTES for piece in cuts[0])


@pytest.mark.parametrize("documents", ["file", "line", "paragraph"])
def test_one_enormous_line_takes_bounded_memory(save, documents):
    path = save("a.txt", "word " * 6_000_000)
    tracemalloc.start()
    size = sum(len(block.read().utf8) for block in read_blocks(path, InputOptions(documents=documents)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert size == 30_000_000
    assert peak < 10 * BLOCK_BYTES


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252", "UTF8", "utf-8-sig"])
def test_other_encodings(read, save, encoding):
    text = "“Café”\r\n" * 200_000
    assert read(save("a.txt", text.encode(encoding)), encoding=encoding)[0][1] == text


@pytest.mark.parametrize(
    ("content", "options", "line"),
    [
        (b"one\r\ncaf\xe9 au lait", {}, 2),
        (b"word\n" * 500_000 + b"\xe8\xaf", {}, 500_001),
        (b"word\r" * 500_000 + b"\xff\r", {"documents": "line"}, 500_001),
        (b"word\n" * 500_000 + b"\x81", {"encoding": "cp1252"}, 500_001),
        (b'{"text": ""}\n{"text": "\xe9"}', {}, 2),
        (b"text\na\n\xe9", {"input_format": "csv"}, 3),
        ("text".encode("utf-16"), {}, 1),
        ("text".encode("utf-16-be"), {}, 1),
    ],
    ids=range(8),
)
def test_undecodable_bytes_name_the_file_the_line_and_the_option(read, save, content, options, line):
    with pytest.raises(InputError, match=rf"a\.txt, line {line}: .*--encoding"):
        read(save("a.txt", content), **options)


@given(st.lists(st.sampled_from(b"a\x80\x8f\x90\x9f\xa0\xbf\xc1\xc2\xe0\xed\xef\xf0\xf4\xf5"), max_size=5))
def test_utf8_is_checked_as_python_checks_it(values):
    data = b"x" * 15 + bytes(values)
    valid = re.match("[^\udc80-\udcff]*", data.decode(errors="surrogateescape"))[0]
    assert native.utf8_length(data) == len(valid.encode())

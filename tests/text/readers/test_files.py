import bz2
import gzip
import io
import lzma
import os
import sys
from contextlib import suppress

import pytest

from fastsense.errors import InputError, SettingsError
from fastsense.text.options import ANNOTATED_FORMATS
from fastsense.text.readers import files, formats
from fastsense.text.readers.folders import without_companions
from fastsense.text.sources import INPUT_FORMATS, InputOptions, read_blocks

RECORD = b'{"id": 1, "text": "One."}\n'


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("BZ2", bz2), ("Xz", lzma)])
def test_compressed_files(read, save, ending, module):
    assert read(save(f"a.JSONL.{ending}", module.compress(RECORD) * 2)) == [(1, "One.")] * 2
    for damaged in module.compress(RECORD)[:-9], RECORD:
        with pytest.raises(InputError, match=f"a.{ending} cannot be decompressed"):
            read(save(f"a.{ending}", damaged))


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_damaged_later_stream_is_never_dropped(read, save, ending, module):
    stream = module.compress(RECORD)
    for size in range(1, len(stream)):
        with pytest.raises(InputError, match="cannot be decompressed"):
            read(save(f"a.jsonl.{ending}", stream + stream[:size]))
    for at in range(len(stream)):
        damaged = stream[:at] + bytes([stream[at] ^ 16]) + stream[at + 1 :]
        for rest in b"", stream:
            with suppress(InputError):  # some bits, such as those of a date, do not matter
                found = read(save(f"a.jsonl.{ending}", stream + damaged + rest))
                assert found == [(1, "One.")] * (3 if rest else 2)


@pytest.mark.parametrize("padding", [0, 4, 2**17])
def test_xz_streams_may_be_padded(read, save, padding):
    text = "word " * 500_000 + "end"
    stream = lzma.compress(f"{text}\n".encode(), preset=0) + bytes(padding)
    assert [found for _, found in read(save("a.xz", stream * 2), documents="line")] == [text] * 2


def test_reading_ahead_keeps_the_order(read, save, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "BLOCKS_AHEAD", 1)
    texts = [f"{number} " * (700_000 if number == 3 else 5) for number in range(9)]
    paths = [str(save(f"{text[0]}.gz", gzip.compress(text.encode(), 1))) for text in texts]
    assert read(tmp_path, threads=3) == list(zip(paths, texts, strict=True))


def test_a_folder_is_read_in_order_without_hidden_files(read, save, tmp_path):
    for name in "b.txt", "a/z.txt", ".git/config", "a/.DS_Store":
        save(name, name)
    save("c.txt", "")
    (tmp_path / "a" / "up").symlink_to(tmp_path)
    assert [text for _, text in read(tmp_path)] == ["a/z.txt", "b.txt", ""]
    assert read(tmp_path, documents="line")[1] == (f"{tmp_path}/b.txt:1", "b.txt")
    assert len(list(read_blocks(tmp_path, InputOptions()))) == 1


NOTES = ["README.semcor3.0", "LICENSE", "INSTALL", "sub/Readme.md", "COPYING.txt"]


@pytest.mark.parametrize(
    ("names", "options", "kept", "reported"),
    [
        (["a/br-a01", *NOTES], {}, 1, None),
        (["a.conllu", "b.data.xml.gz", "a.txt", "stats.xml", *NOTES], {}, 2, "2 files"),
        (["a.jsonl", "b.txt", "license.csv", *NOTES], {}, 3, None),
        (["AA/wiki_00", *NOTES], {}, 1, None),
        (["enwiki-20240101-pages-articles1.xml-p1p41242.bz2", *NOTES], {}, 1, None),
        (["a.conll", *NOTES], {"input_format": "conllu"}, 1, None),
        (["a.conllu", "b.conll", *NOTES], {"input_format": "conllu"}, 2, None),
        (["a.txt", *NOTES], {}, 6, None),
        (["a.conllu", *NOTES], {"input_format": "text"}, 6, None),
        (["README"], {"input_format": "jsonl"}, 1, None),
    ],
)
def test_a_data_sets_own_notes_are_not_its_text(save, tmp_path, caplog, names, options, kept, reported):
    paths = [save(name, "") for name in names]
    found = without_companions(files.find_files([tmp_path]), options.get("input_format"))
    assert {file.path for file in found} == set(paths[:kept])
    assert reported in caplog.text if reported else not caplog.text
    assert len(without_companions(files.find_files(paths), None)) == len(paths)


def test_each_folder_decides_for_itself(read, save, tmp_path):
    save("data/a.jsonl", RECORD), save("data/README", "No."), save("texts/README", "Yes.")
    assert [text for _, text in read([tmp_path / "data", tmp_path / "texts"])] == ["One.", "Yes."]


def test_a_name_that_is_not_utf8_still_gives_an_id(read, save, tmp_path):
    try:
        save(os.fsdecode(b"caf\xe9"), "x")
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    assert read(tmp_path) == [(f"{tmp_path}/caf\ufffd", "x")]


def test_sizes_add_up_to_the_total(save):
    paths = [save("a.txt", "word " * 500_000), save("b.jsonl.gz", gzip.compress(RECORD * 100_000))]
    blocks = read_blocks(paths, InputOptions())
    assert sum(block.size for block in blocks) == blocks.total_bytes == sum(p.stat().st_size for p in paths)


@pytest.mark.parametrize(
    ("options", "expected"),
    [({}, (1, "One.")), ({"input_format": "text"}, ("standard input", RECORD.decode()))],
)
def test_standard_input(read, monkeypatch, options, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(RECORD)))
    assert read_blocks("-", InputOptions()).total_bytes is None
    assert read("-", **options) == [expected]


@pytest.mark.parametrize(
    "name", ["missing.txt", "scheme://folder/a.txt", "", "a text " * 1000, "a\0b"], ids=range(5)
)
def test_a_wrong_path_is_reported_by_the_call(name):
    with pytest.raises(InputError, match="Cannot read"):
        read_blocks(name, InputOptions())


def test_every_path_is_checked_before_any_is_read(save, tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="holds no files"):
        read_blocks(iter([save("a.txt", "x"), tmp_path / "empty"]), InputOptions())


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "utf-9"},
        {"encoding": "base64"},
        {"documents": "page"},
        {"input_format": "doc"},
        {"field": ""},
    ],
)
def test_bad_options(options):
    with pytest.raises(SettingsError, match=repr(*options.values())):
        InputOptions(**options)


def test_every_format_has_a_reader():
    assert (*formats.READERS, *ANNOTATED_FORMATS) == INPUT_FORMATS


@pytest.mark.parametrize(
    ("name", "content", "cure"),
    [
        ("a.xlsx", b"PK\3\4\x14\0", "zip"),
        ("a.pdf", b"%PDF-1.7\n", "PDF"),
        ("a.txt", gzip.compress(b"a"), r"\.gz"),
    ],
)
def test_files_that_are_not_text_are_named(read, save, name, content, cure):
    with pytest.raises(InputError, match=cure):
        read(save(name, content))

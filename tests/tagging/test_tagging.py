import json
import unicodedata
import weakref
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastsense
from fastsense.common.strings import Strings
from fastsense.inventory.definitions import describe
from fastsense.tagging.conllu import _escaped
from fastsense.tagging.formats import json_lines, table
from fastsense.text.blocks import BLOCK_BYTES
from fastsense.text.sources import read_texts

CLEAN = "The café's owner said \"he gave up\". Interest rates at the well-known bank didn't fall."
FRAGMENTS = [
    "bank",
    "gave",
    "up",
    "the",
    "interest",
    "rates",
    " ",
    " ",
    "\n",
    "\t",
    '"',
    "\\",
    "é",
    "😀",
    "\0",
    ".",
]


def written(form, model, texts, threads=1, **options):
    return b"".join(form(model.tagger(**options), read_texts(texts), threads)).decode()


def as_json(sense, top):
    fields = sense._asdict() | {"score": pytest.approx(sense.score, abs=1e-4)}
    alternatives = [as_json(other, 1) for other in fields.pop("alternatives", ())]
    return fields | {"alternatives": alternatives} if top > 1 else fields


def test_the_example_of_the_manual(small_model):
    text = "He sat on the bank of the lake."
    senses = small_model.tag(text, "first")
    assert [(sense.text, sense.lemma, sense.pos) for sense in senses] == [
        ("sat", "sit", "v"),
        ("bank", "bank", "n"),
        ("lake", "lake", "n"),
    ]
    assert senses[1][:7] == (14, 18, "bank", "bank", "n", "bank%1:17:01::", "bank.n.01")


@given(
    st.lists(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join), max_size=5), st.integers(1, 3)
)
def test_json_lines_say_what_python_says(small_model, texts, top):
    lines = written(json_lines, small_model, texts, top=top).split("\n")[:-1]
    for text, line, senses in zip(texts, lines, small_model.tag_many(texts, top=top), strict=True):
        assert json.loads(line)["senses"] == [as_json(sense, top) for sense in senses]
        assert all(text[sense.start : sense.end] == sense.text for sense in senses)


def test_a_long_document_is_one_line_with_offsets_into_the_whole(small_model):
    silence = "é… " * (BLOCK_BYTES // 5)  # pieces without a sense come first, between and last
    texts = ["a lake", f"{silence}\n\nA bank.\n\n{silence * 2}\n\nA river.\n\n{silence}", "a fire"]
    records = [json.loads(line) for line in written(json_lines, small_model, texts, 2).splitlines()]
    for text, record, senses in zip(texts, records, small_model.tag_many(texts), strict=True):
        assert record["senses"] == [as_json(sense, 1) for sense in senses]
        assert [text[sense.start : sense.end] for sense in senses] == [sense.text for sense in senses]
    assert [sense["text"] for sense in records[1]["senses"]] == ["bank", "river"]


@pytest.mark.parametrize("method", [None, "s2c"])
def test_results_do_not_depend_on_threads_or_batches(small_model, news, method):
    together = list(small_model.tag_many(news * 4, method, threads=3))
    assert together[-20:] == together[280:300] == [small_model.tag(text, method) for text in news[-20:]]


def test_tag_many_is_lazy(small_model):
    endless = (f"Bank number {number} fell. " * 50 for number in count())
    assert len(list(islice(small_model.tag_many(endless, threads=2), 3))) == 3


@pytest.mark.parametrize(
    "text", ["", " \n", "?!... --", "xqzzy blorft", "😀 🎉", "这是一个句子。", "Это предложение."]
)
def test_no_senses_are_invented(small_model, text):
    assert small_model.tag(text) == []
    assert json.loads(written(json_lines, small_model, [text]))["senses"] == []


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.replace("'", "’").replace('"he', "“he").replace('up"', "up”"),
        CLEAN.replace(" ", "\N{NO-BREAK SPACE}"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.upper(),
        CLEAN.replace("gave ", "gave\r\n").replace("the ", "the\r\n"),
    ],
)
def test_text_as_people_type_it_gives_the_same_senses(small_model, typed):
    senses = small_model.tag(typed)
    assert [sense.sense_key for sense in senses] == [sense.sense_key for sense in small_model.tag(CLEAN)]
    assert [typed[sense.start : sense.end] for sense in senses] == [sense.text for sense in senses]
    assert "give_up" in [sense.lemma for sense in senses]


def test_a_name_is_not_the_word_it_looks_like(small_model):
    synsets = [sense.synset for sense in small_model.tag("Mr Bush left, and Apple said so.", top=5)]
    assert not {"shrub.n.01", "apple.n.01", "apple.n.02"} & set(synsets)


@pytest.mark.parametrize(
    ("text", "common", "is_meant"),
    [
        ("Apple released a new phone.", "apple.n.01", False),
        ('"Apple\'s shares fell."', "apple.n.01", False),
        ("Amazon also sells books.", "amazon.n.04", False),
        ("Apple pie is sweet. Water boils.", "water.n.01", True),
        ("Apples are sweet.", "apple.n.01", True),
    ],
)
def test_a_sentence_may_open_with_a_name(text, common, is_meant):
    senses = fastsense.load().tag(text, top=20)
    assert (
        common in [choice.synset for sense in senses for choice in (sense, *sense.alternatives)]
    ) == is_meant


def test_first_calls_from_several_threads(small_model, small_model_path):
    fastsense.inventory.bundled.cache_clear()
    fresh = fastsense.load(small_model_path)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(fresh.tag, [CLEAN] * 8)) == [small_model.tag(CLEAN)] * 8


def test_min_score_keeps_the_confident_spans(small_model, news):
    everything = small_model.tag(news[0])
    kept = small_model.tag(news[0], min_score=0.75)
    assert kept == [sense for sense in everything if sense.score >= 0.75]
    assert 0 < len(kept) < len(everything)


@pytest.mark.parametrize("top", [1, 3])
def test_the_table_is_what_a_loop_would_write(small_model, news, monkeypatch, top):
    monkeypatch.setenv("COLUMNS", "70")
    inventory, texts = small_model.inventory, ["A cafe\u0301 gave\n  up telecommunications.", "", *news[:5]]
    expected = ["word           synset                  score  meaning"]
    for number, senses in enumerate(small_model.tag_many(texts, top=top)):
        expected.append(f"# {number}")
        for sense in senses:
            for choice in (sense, *sense.alternatives):
                word = " ".join(sense.text.split()) if choice is sense else ""
                names = f"{word:14} {choice.synset}"
                names = names.ljust(38) if len(names) <= 38 else f"{names}\n{'':38}"
                meaning = describe(inventory, inventory.find_sense(choice.sense_key))
                meaning = meaning if len(meaning) <= 24 else f"{meaning[:23]}…"
                expected.append(f"{names}  {choice.score + 1e-12:.2f}  {meaning}")
    assert written(table, small_model, texts, top=top) == "\n".join([*expected, ""])


def test_many_results_equal_few(small_model, news):
    """Many share their strings."""
    few = list(small_model.tag_many(news[:5], top=2))
    assert list(small_model.tag_many(news[:5] * 60, top=2)) == few * 60
    assert hash(few[0][0]) == hash(tuple(few[0][0]))


def test_the_table_fits_the_terminal_and_obeys_no_text(small_model, news, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    lines = written(table, small_model, ["He gave\r\nup \x1b[2Jbank.", news[0]], top=2).splitlines()
    assert all(len(line) <= 80 and line.isprintable() for line in lines)
    assert any(line.startswith("gave up ") for line in lines)
    assert sum(line.startswith("#") for line in lines) == 2


@pytest.mark.parametrize("size", [10, BLOCK_BYTES - 100, BLOCK_BYTES + 100])
def test_the_table_names_the_first_of_several_files(tag, tmp_path, size):
    paths = tmp_path / "a.txt", tmp_path / "b.txt"
    paths[0].write_text("The bank." + " " * size + "A lake.")
    paths[1].write_text("The river." + " " * 200)
    lines = tag(*paths, "--format", "table").splitlines()
    assert [line for line in lines if line.startswith("#")] == [f"# {path}" for path in paths]
    assert lines[1].startswith("#")
    assert "#" not in tag(paths[1], "--format", "table")


def test_conllu_does_not_keep_every_inventory_alive():
    names = Strings.of(["a|b"])
    assert list(_escaped(names)) == ["a\\pb"]
    reference = weakref.ref(names)
    for _ in range(3):
        names = Strings.of(["c"])
        _escaped(names)
    assert reference() is None

import shutil
import subprocess
import sys

import pytest

from fastsense.inventory import bundled, definitions
from fastsense.inventory.wordnet import open_wordnet


def describe(name):
    return definitions.describe(bundled(), bundled().find_sense(name))


@pytest.fixture
def installed(monkeypatch):
    return lambda *places: monkeypatch.setattr(definitions, "_places", lambda: places)


def test_senses_are_matched_by_key_whatever_their_offset_and_order(tiny_wordnet, installed):
    installed(tiny_wordnet.with_name("absent"), tiny_wordnet)
    assert describe("bank%1:17:01::") == "land beside the water"
    assert describe("bank%1:14:00::") == "a firm that keeps money"
    assert describe("above%5:00:00:preceding:00") == "said earlier"
    assert describe("preceding%3:00:00::") == "coming before"
    assert describe("bank%1:17:00::") == "a kind of ridge"


def test_an_archive_in_nltks_folders_is_read(tiny_wordnet, tmp_path, monkeypatch):
    shutil.make_archive(tmp_path / "nltk/corpora/wordnet", "zip", tiny_wordnet.parent, "wordnet")
    monkeypatch.delenv("FASTSENSE_DATA", raising=False)
    monkeypatch.setenv("NLTK_DATA", str(tmp_path / "nltk"))
    assert describe("bank.n.01") == "land beside the water"


@pytest.mark.parametrize("content", [b"", b"bank n 9", b"\xff\x00 bank"])
@pytest.mark.parametrize("name", ["index.noun", "data.noun", "wordnet.zip"])
def test_a_damaged_copy_is_as_good_as_none(tiny_wordnet, installed, name, content):
    (tiny_wordnet / name).write_bytes(content)
    installed(tiny_wordnet / name if name.endswith("zip") else tiny_wordnet)
    assert describe("bank.n.01") == "a kind of slope"


def test_without_a_wordnet_the_relatives_are_named(installed):
    installed()
    assert describe("car.n.01") == "auto, automobile, machine, motorcar; a kind of motor vehicle"
    assert describe("paris.n.01").endswith("; an instance of national capital")
    assert describe("entity.n.01") == "entity"


def test_nltk_is_not_imported():
    script = (
        "import sys; from fastsense.inventory import bundled, definitions;"
        "definitions.describe(bundled(), 0); sys.exit('nltk' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_definitions_agree_with_nltk(real_data):
    oracle = open_wordnet(real_data / "wordnet")
    for key in bundled().sense_keys.take(range(0, len(bundled().sense_keys), 211)):
        # NLTK leaves the author of a quoted example on the definition, and drops quoted words from it.
        ours, theirs = describe(key), oracle.lemma_from_key(key).synset().definition()
        assert ours and theirs.startswith(ours.partition('"')[0].strip())

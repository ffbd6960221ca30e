"""Other wordnets: folders, and lexicons of the wn package."""

import os
import sys
from pathlib import Path

import pytest

import fastsense
from fastsense import InputError, SettingsError
from fastsense.inventory import bundled
from fastsense.inventory.definitions import describe
from fastsense.inventory.inventory import Relation
from fastsense.inventory.sources import read_inventory

LEXICONS = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="oewn" version="2024" language="en" label="A stand-in" email="" license="MIT">
  <LexicalEntry id="goose"><Lemma writtenForm="goose" partOfSpeech="n"/><Form writtenForm="geese"/>
    <Sense id="oewn-goose__1.05.00.." synset="bird"><Count>3</Count>
      <SenseRelation relType="derivation" target="oewn-give_up__2.40.00.."/></Sense>
    <Sense id="fool-1" synset="fool"/></LexicalEntry>
  <LexicalEntry id="give"><Lemma writtenForm="give up" partOfSpeech="v"/>
    <Sense id="oewn-give_up__2.40.00.." synset="quit"/></LexicalEntry>
  <LexicalEntry id="of"><Lemma writtenForm="of" partOfSpeech="p"/><Sense id="of-1" synset="quit"/>
  </LexicalEntry>
  <LexicalEntry id="yield"><Lemma writtenForm="give" partOfSpeech="v"/><Form writtenForm="gave"/>
    <Sense id="give-1" synset="quit"/></LexicalEntry>
  <Synset id="bird" ili="i1" partOfSpeech="n" lexfile="noun.animal"><Definition>a water bird</Definition>
  </Synset>
  <Synset id="fool" ili="i2" partOfSpeech="n"><Definition>a silly person</Definition>
    <SynsetRelation relType="hypernym" target="bird"/></Synset>
  <Synset id="quit" ili="i3" partOfSpeech="v"><Definition>stop trying</Definition></Synset>
</Lexicon>
<Lexicon id="de" version="1" language="de" label="German" email="" license="MIT">
  <LexicalEntry id="bank"><Lemma writtenForm="Bank" partOfSpeech="n"/><Form writtenForm="Bänke"/>
    <Sense id="de-geld" synset="de-1"/></LexicalEntry>
  <LexicalEntry id="banken"><Lemma writtenForm="bank" partOfSpeech="v"/><Sense id="de-sitz" synset="de-2"/>
  </LexicalEntry>
  <LexicalEntry id="ruhe"><Lemma writtenForm="Ruhe" partOfSpeech="v"/><Sense id="de-ruhe" synset="de-2"/>
  </LexicalEntry>
  <Synset id="de-1" ili="" partOfSpeech="n"><SynsetRelation relType="also" target="de-3"/></Synset>
  <Synset id="de-2" ili="" partOfSpeech="v"/>
  <Synset id="de-3" ili="" partOfSpeech="n"><Definition>Geld und Kredit</Definition></Synset>
</Lexicon>
</LexicalResource>
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    import wn

    folder, before = tmp_path_factory.mktemp("wn"), wn.config.data_directory
    wn.config.data_directory = folder
    (folder / "lexicons.xml").write_text(LEXICONS, "utf-8")
    wn.add(folder / "lexicons.xml", progress_handler=None)
    yield
    wn.config.data_directory = before


def test_a_wordnet_folder_is_saved_with_its_definitions(tiny_wordnet, news, tmp_path):
    fastsense.train(news, tmp_path / "model", inventory=tiny_wordnet, dim=8, epochs=1, threads=1)
    model = fastsense.load(tmp_path / "model")
    assert [sense.sense_key for sense in model.tag("She went to the banks.", "first")] == [
        "go%2:38:00::",
        "bank%1:14:00::",
    ]
    assert describe(model.inventory, model.inventory.find_sense("bank.n.02")) == "land beside the water"
    assert len(model.tag("She went to the banks.")) == 2


def test_wordnet_3_1():
    folder = os.environ.get("FASTSENSE_WORDNET31")
    if not folder:
        pytest.skip("needs the WordNet 3.1 folder that FASTSENSE_WORDNET31 names")
    inventory = read_inventory(folder)
    rows = [line.split() for line in Path(folder, "index.sense").read_text().splitlines()]
    senses = inventory.find_senses(row[0] for row in rows)
    assert sorted(senses) == list(range(207_235))
    places = {(row[0].partition("%")[2][0], row[1]) for row in rows}
    assert len(set(inventory.sense_synsets[senses])) == len(places) == 117_791
    assert inventory.fingerprint != bundled().fingerprint
    assert describe(inventory, inventory.find_sense("bank.n.01")).startswith("sloping land")


@pytest.mark.usefixtures("installed")
def test_an_english_lexicon_has_lemmas_sense_keys_and_relations(news):
    model = fastsense.train(news[:50], inventory="wn:oewn:2024", dim=8, epochs=1, threads=1)
    inventory = model.inventory
    assert list(inventory.sense_keys) == ["give-1", "give_up%2:40:00::", "goose%1:05:00::", "fool-1"]
    assert inventory.sense_counts.tolist() == [0, 0, 3, 0] and inventory.synset_lexfiles[0] == 5
    assert inventory.relation_kinds.tolist() == [Relation.DERIVATIONALLY_RELATED_FORM, Relation.HYPERNYM]
    assert describe(inventory, 3) == "a silly person"
    senses = model.tag("The geese of the lake gave up.", "first")
    assert [(sense.text, sense.synset) for sense in senses] == [("geese", "bird"), ("gave up", "quit")]


@pytest.mark.usefixtures("installed")
def test_another_language_needs_no_tagger_and_no_definitions(train_german):
    model = train_german("wn:de", sense_epochs=0)
    texts = ["Die Bank ist nicht das Konto", "Die Bänke im Schatten und der Baum"]
    assert [(sense.sense_key, sense.pos) for (sense,) in model.tag_many(texts)] == [
        ("de-geld", "n"),
        ("de-sitz", "v"),
    ]


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("wn:fr", r"no lexicon 'fr' \(installed: .*oewn:2024"),
        ("wn:", "no lexicon ''"),
        ("wn:*", "names several lexicons"),
        ("missing.csv", "does not exist. An inventory is"),
        (Path(__file__).parent, "has no data.noun"),
    ],
)
def test_a_wrong_inventory_is_refused_before_the_corpus_is_read(source, message, tmp_path):
    with pytest.raises(InputError, match=message):
        fastsense.train(tmp_path / "no corpus", tmp_path / "model", inventory=source)
    assert not list(tmp_path.iterdir())


def test_the_cure_for_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "wn", None)
    with pytest.raises(SettingsError, match=r"\.\[wn\]"):
        read_inventory("wn:oewn")
    with pytest.raises(SettingsError, match="not list"):
        read_inventory([("IT", "1", "computers")])


def test_a_damaged_wordnet_folder_is_read_or_refused(tiny_wordnet):
    refused = 0
    for path in sorted(tiny_wordnet.iterdir()):
        whole = path.read_bytes()
        for content in b"", whole[: len(whole) // 2], whole[3:], whole.replace(b"\n", b"\r\n"), b"\xff x\n":
            path.write_bytes(content)
            try:
                read_inventory(tiny_wordnet)
            except InputError as error:
                refused += str(tiny_wordnet) in str(error)
        path.write_bytes(whole)
    assert refused > 20


def test_the_cure_for_condas_hard_links_is_named(tiny_wordnet, tmp_path):
    (tmp_path / "link").hardlink_to(tiny_wordnet / "lexnames")
    try:
        assert len(read_inventory(tiny_wordnet).sense_keys) == 7  # NLTK before 3.10
    except InputError as error:
        assert "give it a copy" in str(error)

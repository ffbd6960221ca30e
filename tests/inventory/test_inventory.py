import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsense.common.arrays import write_arrays
from fastsense.errors import InputError, ModelError
from fastsense.inventory import BUNDLED_FOLDER, bundled
from fastsense.inventory.builder import SenseRecord, SynsetRecord, build_inventory
from fastsense.inventory.inventory import Inventory, Relation
from fastsense.inventory.wordnet import open_wordnet, read_wordnet
from fastsense.text.tokens import Tag


def gloss(inventory, synset):
    start, end = inventory.gloss_starts[synset : synset + 2]
    return set(inventory.gloss_words.take(inventory.gloss_ids[start:end]))


def related(inventory, synset, kind):
    pointers = slice(*inventory.relation_starts[synset : synset + 2])
    targets = inventory.relation_targets[pointers][inventory.relation_kinds[pointers] == kind]
    return set(inventory.synset_names.take(targets))


@pytest.mark.parametrize(
    ("written", "key"),
    [
        (" BANK%1:17:01::\r", "bank%1:17:01::"),
        ("bank.n.01", "bank%1:17:01::"),
        ("Bank.N.2", "bank%1:14:00::"),
        ("above%3:00:00:preceding:00", "above%5:00:00:preceding:00"),
        ("above%5:00:00:preceding(a):00", "above%5:00:00:preceding:00"),
        ("above.s.01", "above%5:00:00:preceding:00"),
        ("u.s..n.02", "u.s.%1:15:00::"),
    ],
)
def test_keys_and_names_resolve(written, key):
    assert bundled().sense_keys[bundled().find_sense(written)] == key


@pytest.mark.parametrize(
    "written", ["", "bank", "bank.n.00", "bank.n.99", "bank.r.01", "bank%1:99:01::", "😀.n.01"]
)
def test_what_is_no_sense_gives_minus_one(written):
    assert bundled().find_sense(written) == -1


@given(st.lists(st.sampled_from(["bank.n.01", "Bank%1:17:01::", "go%2:38:00::"]) | st.text(max_size=8)))
def test_the_batch_form_agrees(keys):
    assert bundled().find_senses(keys).tolist() == [bundled().find_sense(key) for key in keys]


@pytest.mark.parametrize(
    ("written", "pos", "lemma"),
    [
        ("Interest-Rate", Tag.NOUN, "interest_rate"),
        ("well known", Tag.ADJ, "well-known"),
        ("Go", Tag.VERB, "go"),
    ],
)
def test_entries_are_found_however_written(written, pos, lemma):
    inventory = bundled()
    entry = inventory.find_entry(written, pos)
    assert (inventory.lemmas[inventory.entry_lemmas[entry]], inventory.entry_pos[entry]) == (lemma, pos)
    assert inventory.find_entry(written, Tag.ADV) == inventory.find_entry(written, Tag.PROPN) == -1


def test_the_bundled_data_is_small_and_carries_its_licences():
    for folder, limit in ((BUNDLED_FOLDER, 13e6), (BUNDLED_FOLDER.with_name("tagger"), 4e6)):
        assert sum(path.stat().st_size for path in folder.iterdir()) < limit
        assert "Princeton University" in (folder / "LICENSE").read_text()


def test_a_wordnet_folder_is_read(tiny_wordnet):
    inventory = read_wordnet(tiny_wordnet)
    senses = inventory.senses(inventory.find_entry("bank", Tag.NOUN))
    assert inventory.sense_keys.take(senses) == ["bank%1:14:00::", "bank%1:17:01::"]
    assert inventory.sense_counts[senses].tolist() == [4, 0]
    assert inventory.sense_counts[inventory.find_sense("above.a.01")] == 13
    assert inventory.sense_keys.take(np.flatnonzero(inventory.sense_capitals)) == ["riverside%1:17:00::"]
    synset = inventory.sense_synsets[senses[1]]
    assert gloss(inventory, synset) == {"land", "beside", "water", "muddy", "bank"}
    assert related(inventory, synset, Relation.HYPERNYM) == {"slope.n.01"}
    assert list(inventory.exception_forms) == ["went"]
    assert inventory.exception_entries.tolist() == [inventory.find_entry("go", Tag.VERB)]
    assert inventory.fingerprint != bundled().fingerprint


@pytest.mark.parametrize("missing", ["index.noun", "lexnames", "data.verb"])
def test_an_incomplete_folder_is_named(tiny_wordnet, missing):
    (tiny_wordnet / missing).unlink()
    with pytest.raises(InputError, match=missing):
        read_wordnet(tiny_wordnet)


def test_counts_are_optional(tiny_wordnet):
    (tiny_wordnet / "cntlist.rev").unlink()
    assert read_wordnet(tiny_wordnet).sense_counts.tolist() == [0] * 7


def test_a_folder_that_a_group_may_write_to_is_read_or_the_cure_is_named(tiny_wordnet):
    for path in (tiny_wordnet, *tiny_wordnet.iterdir()):
        path.chmod(0o775)
    try:
        assert len(read_wordnet(tiny_wordnet).sense_keys) == 7
    except InputError as error:
        assert "chmod -R go-w" in str(error)


def test_any_ids_survive_saving(tmp_path):
    synsets = [SynsetRecord("T-1", "Le matériel"), SynsetRecord("it.n.01", "")]
    senses = [
        SenseRecord(["IT"], Tag.NOUN, "Term 1", "T-1"),
        SenseRecord(["it"], Tag.NOUN, "it/2", "it.n.01"),
    ]
    write_arrays(tmp_path, build_inventory(synsets, senses).arrays())
    inventory = Inventory.read(tmp_path)
    assert list(inventory.sense_keys) == ["Term 1", "it/2"]
    assert list(inventory.synset_names) == ["T-1", "it.n.01"]
    assert inventory.find_sense("Term 1") == 0
    assert gloss(inventory, 0) == {"le", "matériel"}


def test_every_damaged_array_is_refused(tiny_wordnet, tmp_path):
    arrays = read_wordnet(tiny_wordnet).arrays()
    for name, array in arrays.items():
        damaged = [array.astype(np.float32)]
        if array.size and array.dtype != np.uint8 and name != "sense_counts":
            damaged.append(array + 1000)
        for replacement in damaged:
            write_arrays(tmp_path / name, {**arrays, name: replacement})
            with pytest.raises(ModelError, match=rf"{name}\.npy"):
                Inventory.read(tmp_path / name, worded=True)


def test_every_key_of_index_sense_resolves(real_data):
    inventory = bundled()
    rows = [line.split() for line in (real_data / "wordnet/index.sense").read_text().splitlines()]
    keys, offsets, numbers, counts = zip(*rows, strict=True)
    senses = inventory.find_senses(keys)
    assert sorted(senses.tolist()) == list(range(206_941))
    entries = inventory.sense_entries[senses]
    assert (senses - inventory.entry_starts[entries] + 1).tolist() == list(map(int, numbers))
    assert inventory.sense_counts[senses].tolist() == list(map(int, counts))
    # Synsets are numbered by part of speech, then offset.
    places = inventory.entry_pos[entries] * np.int64(10**8) + np.array(offsets, np.int64)
    assert np.array_equal(np.unique(places, return_inverse=True)[1], inventory.sense_synsets[senses])


def test_synsets_agree_with_nltk(real_data):
    inventory, oracle = bundled(), open_wordnet(real_data / "wordnet")
    for synset in range(0, len(inventory.synset_names), 97):
        name = inventory.synset_names[synset]
        theirs = oracle.synset(name)
        senses = inventory.find_senses([name, *(lemma.key() for lemma in theirs.lemmas())])
        assert set(inventory.sense_synsets[senses]) == {synset}
        assert related(inventory, synset, Relation.HYPERNYM) == {other.name() for other in theirs.hypernyms()}
        antonyms = {other.synset().name() for lemma in theirs.lemmas() for other in lemma.antonyms()}
        assert related(inventory, synset, Relation.ANTONYM) == antonyms
        text = " ".join([theirs.definition(), *theirs.examples()]).lower()
        assert all(word in text for word in gloss(inventory, synset))

import contextlib
import errno
import json
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest

import fastsense
from fastsense import ModelError, storage

FIXTURES = Path(__file__).parent / "models"
RELEASED = [
    f"format-{version}-{kind}"
    for version in range(1, storage.FORMAT_VERSION + 1)
    for kind in ("wordnet", "all-parts")
]
TEXT = "The bass swam near the muddy bank of the lake, with a ledger."


@pytest.fixture
def saved(request, tmp_path):
    shutil.unpack_archive(
        FIXTURES / f"{getattr(request, 'param', 'format-1-wordnet')}.zip", tmp_path / "model"
    )
    return tmp_path / "model"


def edit_manifest(path, **changes):
    manifest = path / storage.MANIFEST
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | changes))


def test_a_saved_model_answers_as_before(small_model, small_model_path, news):
    loaded = fastsense.load(small_model_path)
    assert loaded.tag(news[0], top=3) == small_model.tag(news[0], top=3)
    assert loaded.most_similar("bank.n.01") == small_model.most_similar("bank.n.01")
    assert loaded.info() == small_model.info()
    assert not loaded.words.vectors.flags.owndata


@pytest.mark.parametrize(("saved", "name"), [(name, name) for name in RELEASED], indirect=["saved"])
def test_every_format_version_opens_whole(saved, name):
    model = fastsense.load(saved)
    expected = json.loads((FIXTURES / f"{name}.json").read_text())
    assert model.methods == expected["methods"]
    for query, vector in expected["vectors"].items():
        assert model.vector(query).tolist() == pytest.approx(vector)
    for method, keys in expected["senses"].items():
        senses = model.tag(expected["text"], method, backoff=False)
        assert [sense.sense_key for sense in senses] == keys
        assert [sense.score for sense in senses] == pytest.approx(expected["scores"][method], abs=2e-3)


def test_saving_over_a_model_replaces_only_the_model(saved, small_model):
    (saved / "notes.txt").write_text("mine")
    old = fastsense.load(saved)
    before = old.tag(TEXT)
    small_model.save(saved)
    assert fastsense.load(saved).info() == small_model.info()
    assert len(list(saved.iterdir())) == 3
    assert (saved / "notes.txt").read_text() == "mine"
    assert old.tag(TEXT) == before


def test_a_model_can_be_saved_over_itself(saved):
    before = fastsense.load(saved).tag(TEXT)
    fastsense.load(saved).save(saved)
    assert fastsense.load(saved).tag(TEXT) == before


def test_a_full_disk_leaves_the_old_model(saved, small_model, monkeypatch):
    before = sorted(saved.rglob("*"))

    def fill_up(file, header):
        file.write(b"half")
        if Path(file.name).parent.name == "senses":
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(np.lib.format, "write_array_header_1_0", fill_up)
    with pytest.raises(ModelError, match="No space left"):
        small_model.save(saved)
    assert sorted(saved.rglob("*")) == before


@pytest.mark.parametrize("fatal_call", ["numpy.lib.format.write_array_header_1_0", "pathlib.Path.replace"])
@pytest.mark.parametrize("has_old_model", [True, False])
def test_a_kill_midway_harms_nothing(saved, small_model, small_model_path, fatal_call, has_old_model):
    before = fastsense.load(saved).info()
    path = saved if has_old_model else saved.with_name("new")
    program = f"""
import os, pathlib, numpy, fastsense
{fatal_call} = lambda *arguments, **options: os.kill(os.getpid(), 9)
fastsense.load({str(small_model_path)!r}).save({str(path)!r})
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == -9
    assert fastsense.load(saved).info() == before
    small_model.save(path)
    assert len(list(path.iterdir())) == 2


@pytest.mark.parametrize("name", ["thesis.txt", "model.json"])
def test_a_folder_that_is_not_a_model_is_never_replaced(tmp_path, small_model, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(ModelError, match="left alone"):
        small_model.save(tmp_path)
    with pytest.raises(ModelError, match="is a file"):
        small_model.save(tmp_path / name)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "{}")]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": storage.FORMAT_VERSION + 1}, "Upgrade fastsense"),
        ({"version": "1"}, "no format version"),
        ({"arrays": "../elsewhere"}, "no folder of arrays"),
        ({"parts": None}, "no parts"),
        ({"inventory": "0"}, "unknown inventory"),
        ({"history": 3}, "no history"),
    ],
)
def test_an_edited_manifest_is_refused(saved, changes, message):
    edit_manifest(saved, **changes)
    with pytest.raises(ModelError, match=message):
        fastsense.load(saved)


def test_every_truncated_or_missing_file_is_named(saved):
    for path in filter(Path.is_file, saved.rglob("*")):
        whole = path.read_bytes()
        path.write_bytes(whole[:-3])
        with pytest.raises(ModelError, match=path.name):
            fastsense.load(saved)
        path.unlink()
        with pytest.raises(ModelError, match=path.name):
            fastsense.load(saved)
        path.write_bytes(whole)


def test_pickles_are_never_loaded(saved):
    np.save(next(saved.rglob("vectors.npy")), np.array([{}], object), allow_pickle=True)
    with pytest.raises(ModelError, match="damaged"):
        fastsense.load(saved)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("saved", RELEASED, indirect=True)
def test_random_damage_gives_an_error_or_an_answer(saved):
    rng, files, refused = np.random.default_rng(0), sorted(saved.rglob("*.npy")), 0
    for path in files * 3:
        whole = path.read_bytes()
        damaged = np.frombuffer(whole, np.uint8).copy()
        damaged[rng.integers(rng.choice([0, 128]) % len(damaged), len(damaged), 4)] = rng.integers(0, 256, 4)
        path.write_bytes(damaged.tobytes())
        try:
            model = fastsense.load(saved)
        except ModelError:
            refused += 1
        else:
            for method in model.methods:
                model.tag(TEXT, method, backoff=False, top=3)
            with contextlib.suppress(fastsense.NotFoundError):
                model.most_similar("bass")
        path.write_bytes(whole)
    assert 0 < refused < len(files) * 3


def test_the_bundled_inventory_keeps_the_numbering_that_saved_models_use():
    inventory = fastsense.inventory.bundled()
    numbering = inventory.sense_synsets.tobytes() + inventory.entry_starts.tobytes()
    assert (inventory.fingerprint, zlib.crc32(numbering)) == ("3fb0c6b6cb51cccc", 2772152310)

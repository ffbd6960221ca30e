import gzip

import numpy as np
import pytest
from click.testing import CliRunner
from gensim.models import KeyedVectors

import fastsense
from fastsense import InputError, SettingsError, TrainingError
from fastsense.cli import main
from fastsense.training.pretrained import Pretrained

CLEAN = "3 2\nbank 0.5 -1\ncafé 2e-1 3\nriver 4 5\n".encode()
HEADLESS = CLEAN.partition(b"\n")[2]
VECTORS = np.array([[0.5, -1], [0.2, 3], [4, 5]], np.float32)


def written(path, data):
    path.write_bytes(data)
    return path


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("clean.vec", CLEAN),
        ("text.bin", CLEAN),
        ("windows.txt", b"\xef\xbb\xbf" + CLEAN.replace(b"\n", b" \r\n") + b"\r\n"),
        ("glove.txt", b"\xef\xbb\xbf" + HEADLESS + b"\n\n"),
        ("unended.txt", CLEAN.strip()),
        ("repeats.txt", HEADLESS.replace(b"river", b"bank 9 9\nriver")),
        ("PACKED.TXT.GZ", gzip.compress(CLEAN, mtime=0)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_text_as_people_save_it(tmp_path, name, data):
    read = Pretrained.read(written(tmp_path / name, data))
    assert list(read.words) == ["bank", "café", "river"]
    assert np.array_equal(read.vectors, VECTORS)


@pytest.mark.parametrize("binary", [False, True])
def test_what_gensim_writes(small_model, tmp_path, binary):
    small_model.to_gensim().save_word2vec_format(str(tmp_path / "vectors"), binary=binary)
    read = Pretrained.read(tmp_path / "vectors")
    assert list(read.words) == list(small_model.words.vocabulary.strings)
    assert np.array_equal(read.vectors, small_model.words.vectors)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "word2vec file|must hold vectors"),
        (b"Plain prose is no vector.\n", "not a whole word2vec file"),
        (CLEAN.replace(b"3 2", b"2 2"), "announces 2 words, and 3 follow"),
        (CLEAN.replace(b"3 2", b"3 4"), "not a whole word2vec file"),
        (CLEAN[:-3], "not a whole word2vec file"),
        (CLEAN.replace(b"0.5", b"0,5"), "not a whole word2vec file"),
        (b"2 2\nbank " + VECTORS[0].tobytes(), "not a whole word2vec file"),
        (CLEAN.replace(b"0.5", b"nan"), "finite"),
        (b"999999999999999 300\nbank \0\0\0\0", "do not fit in memory"),
    ],
)
def test_bad_files(tmp_path, data, message):
    with pytest.raises(InputError, match=message):
        Pretrained.read(written(tmp_path / "bad", data))


def test_training_starts_from_the_file_and_keeps_its_other_words(news, tmp_path):
    keyed = KeyedVectors(6)
    words = ["Police", "Fire", "fire", "Zebra", "Quark", "quark"]
    keyed.add_vectors(words, np.eye(6))
    keyed.save_word2vec_format(str(tmp_path / "start"))
    model = fastsense.train(news[:50], vectors=tmp_path / "start", words_only=True, alpha=1e-9, threads=1)
    for word, row in {"police": 0, "fire": 2, "zebra": 3, "quark": 5}.items():
        np.testing.assert_allclose(model.vector(word), np.eye(6)[row], atol=1e-4)
    assert 0 < np.abs(model.vector("said")).max() < 0.1
    strings = list(model.words.vocabulary.strings)
    assert len(set(strings)) == len(strings)


def test_the_command_trains_a_tagger_from_exported_vectors(small_model, news, tmp_path):
    small_model.export(tmp_path / "start.bin", binary=True)
    corpus = written(tmp_path / "corpus.txt", "\n".join(news[:80]).encode())
    arguments = [
        "train",
        corpus,
        "-o",
        tmp_path / "model",
        "--vectors",
        tmp_path / "start.bin",
        "--topics",
        2,
    ]
    result = CliRunner().invoke(main, list(map(str, [*arguments, "--documents=line", "-q"])))
    assert result.exit_code == 0, result.stderr
    model = fastsense.load(tmp_path / "model")
    assert model.words.vectors.shape == small_model.words.vectors.shape
    assert not np.array_equal(model.vector("said"), small_model.vector("said"))
    assert model.most_similar("said", topic=int(model.topics.documents.argmax()))
    assert model.tag("The police said so.")[0].lemma == "police"


def test_mistakes(news, tmp_path):
    with pytest.raises(InputError, match="no file of vectors"):
        fastsense.train(news, vectors=tmp_path / "absent")
    with pytest.raises(SettingsError, match="dim is 8, but the starting vectors have 2"):
        fastsense.train(news, vectors=written(tmp_path / "two", CLEAN), dim=8)
    with pytest.raises(TrainingError, match="words such as 'bank_NOUN'"):
        fastsense.train(news, vectors=written(tmp_path / "tagged", b"bank_NOUN 1 2\n"))

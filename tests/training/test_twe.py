import json
import shutil

import numpy as np
import pytest
from click.testing import CliRunner
from gensim.models import KeyedVectors

import fastsense
from fastsense import InputError, ModelError, NotFoundError, SettingsError, TrainingError
from fastsense.cli import main
from fastsense.embedding.skipgram import SkipGram

TEXT = "The police said the bank lent money to the plant."


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def saved(topical_model, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "topical"
    topical_model.save(path)
    return path


@pytest.fixture
def no_vectors(monkeypatch):
    monkeypatch.setattr(SkipGram, "train", lambda *_, **__: pytest.fail("training started"))


def test_the_preset_from_the_command(news_path, labelled_path, tmp_path, caplog):
    quick = ["--dim=8", "--epochs=1", "--topic-epochs=1", "--topics=3", "--documents=line", "--top-topics=2"]
    run("train", news_path, "-o", tmp_path, "--preset=twe2021", "--labelled", labelled_path, *quick)
    assert caplog.messages == ["Left out 1 labels that the inventory lacks, such as plant%1:99:00:: (1)."]
    model = fastsense.load(tmp_path)
    assert model.methods == ["twe", "experts", "s2c", "l2r", "first"]
    assert model.topics.vectors.independent and model.topical_experts.settings.top_topics == 2
    assert "100.00" in run("evaluate", "-m", tmp_path, "--method=twe", labelled_path).stdout
    assert "financial" in run("tag", "-m", tmp_path, "--method=twe", "--text", TEXT).stdout


@pytest.mark.parametrize("hs", [False, True])
def test_a_shared_start_stays_near_the_global_vectors(news, hs):
    def mean_cosine(independent):
        options = {"dim": 16, "sample": 1e-3, "sense_epochs": 0, "hs": hs, "threads": 1}
        model = fastsense.train(news[:100], topics=2, independent_topics=independent, **options)
        topical, whole = model.topics.vectors.vectors, model.words.vectors[model.topics.vectors.words]
        return np.mean(
            (topical * whole).sum(1) / np.linalg.norm(topical, axis=1) / np.linalg.norm(whole, axis=1)
        )

    assert mean_cosine(False) > 0.95 > 0.7 > mean_cosine(True)


def test_a_saved_model_answers_as_before(topical_model, saved):
    loaded = fastsense.load(saved)
    assert loaded.info() == topical_model.info()
    for method in "twe", "experts":
        assert loaded.tag(TEXT, method, top=3) == topical_model.tag(TEXT, method, top=3)


def test_info_similar_and_export_by_topic(topical_model, saved, tmp_path):
    topics = json.loads(run("info", "-m", saved, "--json").stdout)["topics"]
    assert sum(topic["documents"] for topic in topics) == 300
    assert all(bool(topic["vectors"]) == (topic["documents"] >= 10) for topic in topics)
    largest = max(topics, key=lambda topic: topic["documents"])
    assert ", ".join(largest["words"]) in run("info", "-m", saved).stdout

    run("export", saved, tmp_path / "topic.txt", "--topic", largest["topic"])
    keyed, word = KeyedVectors.load_word2vec_format(tmp_path / "topic.txt"), largest["words"][0]
    assert len(keyed) == largest["vectors"] and keyed.index_to_key[0] == "the"
    assert not np.allclose(keyed[word], topical_model.vector(word))
    lines = run("similar", word, "-m", saved, "--topic", largest["topic"], "--top=3").stdout.splitlines()
    assert [line.split()[1] for line in lines] == [name for name, _ in keyed.most_similar(word, topn=3)]


def test_a_query_that_a_topic_cannot_answer(topical_model, small_model):
    documents = topical_model.topics.documents
    largest, smallest = int(documents.argmax()), int(documents.argmin())
    absent = min(
        set(topical_model.words.vocabulary.strings) - set(topical_model.to_gensim(topic=largest).index_to_key)
    )
    for query, options, error, message in [
        (absent, {"topic": largest}, NotFoundError, "min_count"),
        ("bank.n.01", {"topic": largest}, NotFoundError, "in this topic"),
        ("said", {"topic": smallest}, ModelError, "no vectors"),
        ("said", {"topic": 20}, SettingsError, "from 0 to 19"),
        ("said", {"topic": -1}, SettingsError, "from 0 to 19"),
        ("said", {"topic": largest, "among": "senses"}, SettingsError, "not for senses"),
    ]:
        with pytest.raises(error, match=message):
            topical_model.most_similar(query, **options)
    with pytest.raises(ModelError, match="--topics"):
        small_model.most_similar("said", topic=0)


@pytest.mark.parametrize(
    ("method", "option"), [("experts", "--labelled"), ("twe", "--topics and --labelled")]
)
def test_a_missing_method_names_its_option(small_model, method, option):
    with pytest.raises(ModelError, match=option):
        small_model.tag(TEXT, method)


def test_too_few_documents_are_reported_before_training(news_path, no_vectors):
    with pytest.raises(TrainingError, match=r"at least 1,000 documents.* has 1\.\n.*--documents"):
        fastsense.train(news_path, preset="twe2021")


def test_topics_too_large_for_memory_are_refused_before_training(news, no_vectors, monkeypatch):
    monkeypatch.setattr("fastsense.training.twe.usable_bytes", lambda: 4_000_000)
    with pytest.raises(TrainingError, match=r"topics' [\d,]+ vectors need.*min_count"):
        fastsense.train(news, topics=4)


def test_a_corpus_of_function_words_has_no_topics(no_vectors):
    with pytest.raises(TrainingError, match="no content words"):
        fastsense.train(["of the 12"] * 20, topics=2)


def test_labels_that_teach_nothing_are_reported_before_training(news, tmp_path, no_vectors):
    (tmp_path / "a.gold.key.txt").write_text("t0 oboe%1:06:00::")
    instance = '<instance id="t0" lemma="oboe" pos="NOUN">oboe</instance>'
    (tmp_path / "a.data.xml").write_text(
        f'<corpus><text id="d"><sentence>{instance}</sentence></text></corpus>'
    )
    with pytest.raises(TrainingError, match="more than one sense"):
        fastsense.train(news, labelled=[tmp_path])


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"labelled": "no-such-folder"}, InputError),
        ({"labelled": [7]}, SettingsError),
        ({"labelled": "any", "words_only": True}, SettingsError),
        ({"topics": 2, "words_only": True}, SettingsError),
        ({"topics": -1}, SettingsError),
        ({"top_topics": 0}, SettingsError),
        ({"topic_context": "page"}, SettingsError),
        ({"cost": 0}, SettingsError),
        ({"syntax": True}, SettingsError),
    ],
)
def test_bad_settings_are_refused_before_the_corpus_is_read(options, error):
    with pytest.raises(error):
        fastsense.train(iter(pytest.fail, None), **options)


def test_edited_arrays_are_refused_or_harmless(saved, tmp_path):
    model = shutil.copytree(saved, tmp_path / "model")
    refused = []
    for path in sorted([*model.glob("*/topics/*"), *model.glob("*/twe/*")]):
        array = np.load(path)
        for edited in (
            array[:-1],
            array[..., :0],
            np.full_like(array, 255),
            ~array if array.dtype.kind != "f" else -array,
        ):
            np.save(path, edited)
            try:
                loaded = fastsense.load(model)
                (
                    loaded.tag(TEXT, "twe"),
                    loaded.info(),
                    loaded.table("words", int(loaded.topics.documents.argmax())),
                )
            except ModelError:
                refused.append(path.stem)
        np.save(path, array)
    assert {path.stem for path in model.glob("*/t*/*")} == set(refused)
    assert all(refused.count(name) == 4 for name in ("starts", "sense_starts", "key_starts", "choices"))

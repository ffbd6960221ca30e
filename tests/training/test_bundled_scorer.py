"""What the bundled scorer does for a user's own model."""

import pytest
from click.testing import CliRunner

import fastsense
from fastsense import ModelError, SettingsError, TrainingError
from fastsense.cli import main
from fastsense.evaluation import evaluate, load_benchmark

FISHING = ["The angler caught a big bass in the lake with a worm on his hook."] * 200


def score_of_fish(model):
    (bass,) = (sense for sense in model.tag("He likes the bass.", top=20) if sense.lemma == "bass")
    return sum(
        choice.score for choice in (bass, *bass.alternatives) if choice.sense_key[5:9] in ("1:05", "1:13")
    )


@pytest.fixture(scope="module")
def own_model(news):
    return fastsense.train(news, dim=8, epochs=1)


def test_the_bundled_model_has_the_name_default(tmp_path, monkeypatch, small_model):
    monkeypatch.chdir(tmp_path)
    assert fastsense.load("default").info() == fastsense.load().info()
    small_model.save("default")
    with pytest.raises(ModelError, match=r"\./default"):
        fastsense.load("default")
    assert fastsense.load("./default").info() == small_model.info() != fastsense.load().info()


def test_a_new_model_carries_the_scorer_and_learns_from_its_labels(own_model, tmp_path, news):
    own_model.save(tmp_path)
    loaded = fastsense.load(tmp_path)
    assert loaded.methods[0] == "best"
    assert loaded.tag(news[0]) == own_model.tag(news[0])
    assert loaded.words.dim == 8
    assert own_model.history["labelled_tokens"] > 0.08 * own_model.history["tokens"]


def test_the_papers_preset_has_no_scorer(news):
    assert fastsense.train(news[:20], preset="chen2014", dim=4).methods == ["s2c", "l2r", "first"]


def test_a_few_labels_do_not_replace_the_scorer(news, labelled_path, caplog):
    options = {"dim": 4, "epochs": 1, "sense_epochs": 0}
    model = fastsense.train(news[:20], labelled=labelled_path, **options)
    assert model.tag(news[0]) == fastsense.train(news[:20], **options).tag(news[0])
    assert "--method experts" in caplog.text


def test_adapting_favours_the_senses_of_the_corpus(tmp_path):
    (tmp_path / "fishing.txt").write_text("\n".join(FISHING))
    arguments = ["train", str(tmp_path / "fishing.txt"), "--from", "default", "-o", str(tmp_path / "model")]
    assert CliRunner().invoke(main, arguments).exit_code == 0
    adapted, bundled = fastsense.load(tmp_path / "model"), fastsense.load()
    assert score_of_fish(adapted) > score_of_fish(bundled)
    assert adapted.most_similar("bank.n.01") == bundled.most_similar("bank.n.01")


def test_what_cannot_be_adapted_is_refused(small_model):
    with pytest.raises(SettingsError, match="dim does not apply"):
        fastsense.train(FISHING, base="default", dim=10)
    with pytest.raises(ModelError, match="--from default"):
        fastsense.train(FISHING, base=small_model)
    with pytest.raises(TrainingError, match="empty"):
        fastsense.train([], base="default")


def test_small_or_narrow_corpora_cost_under_a_point(real_data, own_model):
    bundled = fastsense.load()
    benchmark = load_benchmark("koeling-bnc", bundled.inventory)
    models = own_model, fastsense.train(FISHING, base=bundled), fastsense.train(["One bank."], base=bundled)
    assert min(evaluate(model, benchmark).f1 for model in models) > evaluate(bundled, benchmark).f1 - 1

import numpy as np
import pytest

import fastsense
from fastsense import InputError, SettingsError, TrainingError
from fastsense.training.settings import choose_settings

QUICK = {"words_only": True, "dim": 8, "epochs": 1, "threads": 1}


def test_every_kind_of_source_gives_the_same_model(news, news_path):
    expected = fastsense.train(news, **QUICK).words.vectors
    for source in (iter(news), map(str, news)):
        np.testing.assert_array_equal(fastsense.train(source, **QUICK).words.vectors, expected)
    for source in (str(news_path), [news_path]):
        np.testing.assert_array_equal(
            fastsense.train(source, documents="line", **QUICK).words.vectors, expected
        )


def test_raw_text_is_lower_cased_and_given_tokens_are_not():
    def counted(corpus):
        vocabulary = fastsense.train(corpus, min_count=2, **QUICK).words.vocabulary
        return dict(zip(vocabulary.strings, vocabulary.counts.tolist(), strict=True))

    assert counted(["Bank bank Bank lake lake once"]) == {"bank": 3, "lake": 2}
    assert counted([["Bank", "bank", "Bank", "lake", "lake"]]) == {"Bank": 2, "lake": 2}


@pytest.mark.parametrize("preset", ["default", "chen2014"])
def test_senses_learn_what_their_glosses_do_not_say(preset):
    # Only the made-up words tell the kinds of bass apart for sure, and no gloss holds them.
    topics = {
        "fish": ["fish", "freshwater", "marine", "zorp"],
        "music": ["singing", "voice", "musical", "quib"],
    }
    rng = np.random.default_rng(0)
    texts = [
        "The {} of the {} and the bass of the {}.".format(*rng.choice(words, 3, replace=False))
        for words in [*topics.values()] * 1500
    ]
    options = {
        "preset": preset,
        "dim": 12,
        "window": 8,
        "sample": 0,
        "margin": 0.001,
        "scorer": False,
        "threads": 1,
    }
    model = fastsense.train(texts, **options)
    keyed = model.to_gensim("senses")
    labelled = [
        key for key in keyed.index_to_key if key.startswith("bass%") and keyed.get_vecattr(key, "count") > 300
    ]
    nearest = set()
    for key in labelled:
        is_fish = key.split(":")[1] in ("05", "13")  # WordNet's files of animals and of food
        nearest.add(max(["zorp", "quib"], key=lambda word: model.similarity(key, word)))
        assert (model.similarity(key, "zorp") > model.similarity(key, "quib")) == is_fish
    assert nearest == {"zorp", "quib"}
    assert not np.allclose(model.vector(key), fastsense.train(texts, sense_epochs=0, **options).vector(key))


def test_the_mean_loss_of_each_epoch_is_kept(small_model):
    losses = small_model.history["word_losses"]
    assert len(losses) == 5
    assert losses[-1] < losses[0]
    assert small_model.history["labelled_tokens"] == small_model.senses.counts.sum() > 0


@pytest.mark.parametrize("dim", [1, 333])
def test_odd_dimensions_train_and_tag(news, dim):
    model = fastsense.train(news[:30], preset="chen2014", dim=dim)
    assert model.senses.vectors.shape[1] == len(model.vector("fire")) == dim
    assert np.isfinite(model.senses.vectors).all()
    assert [sense.lemma for sense in model.tag("a fire")] == ["fire"]


@pytest.mark.parametrize("preset", ["default", "chen2014"])
def test_a_corpus_without_english_still_makes_a_model(tmp_path, preset):
    fastsense.train(["xqzzy blorft"] * 9, preset=preset, dim=4).save(tmp_path)
    assert fastsense.load(tmp_path).tag("a bank", "s2c")[0].synset == "bank.n.01"


@pytest.mark.parametrize(
    ("corpus", "message"),
    [([], "empty"), ([" "], "empty"), (["one"] * 9, "min_count"), (["a b"], "min_count")],
)
def test_too_little_text_is_refused(corpus, message):
    with pytest.raises(TrainingError, match=message):
        fastsense.train(corpus)


def test_divergence_is_an_error(news):
    with pytest.raises(TrainingError, match="alpha"):
        fastsense.train(news, alpha=10, sample=0)


@pytest.mark.parametrize(
    "options",
    [
        {"negative": 0},
        {"dim": 0},
        {"min_count": 0},
        {"margin": float("nan")},
        {"delta": 2},
        {"threads": 0},
        {"threads": 1.5},
        {"preset": "fast"},
        {"dimension": 10},
        {"negative": 5, "hs": True},
        {"encoding": "utf-9"},
    ],
)
def test_bad_settings_are_refused_before_the_corpus_is_read(options):
    corpus = iter(["unread"])
    with pytest.raises(SettingsError):
        fastsense.train(corpus, **options)
    assert list(corpus) == ["unread"]


def test_file_names_as_strings_are_refused(news_path):
    with pytest.raises(InputError, match="Path"):
        fastsense.train([str(news_path)])


def test_an_option_overrides_one_setting_of_the_preset():
    settings = choose_settings("chen2014", {"negative": np.int64(3), "dim": None})
    assert (settings.hs, settings.negative, settings.dim, settings.sample) == (False, 3, 200, 0)
    assert type(settings.negative) is int

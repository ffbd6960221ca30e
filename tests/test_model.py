import numpy as np
import pytest

from fastsense import InputError, Model, ModelError, NotFoundError, SettingsError


def test_a_name_a_key_and_a_spelling_find_the_same_vector(small_model):
    assert small_model.most_similar("bank.n.01") == small_model.most_similar("bank%1:17:01::")
    assert small_model.most_similar("BANK") == small_model.most_similar("bank")
    assert "bank" not in dict(small_model.most_similar("bank"))
    assert "bank%1:17:01::" not in dict(small_model.most_similar("bank.n.01", among="senses"))


@pytest.mark.parametrize("query", ["xqzzy", "", "bank.n.99"])
def test_an_unknown_word_names_min_count(small_model, query):
    with pytest.raises(NotFoundError, match=r"not in the vocabulary.*min_count"):
        small_model.most_similar(query)


def test_word_vectors_alone_name_the_option_that_left_out_senses(small_model):
    model = Model(small_model.words)
    for call in (model.tag, model.vector):
        with pytest.raises(ModelError, match="--words-only"):
            call("bank.n.01")
    assert model.tag("a bank", "first")[0].synset == "bank.n.01"


def test_mistaken_calls_are_explained(small_model):
    with pytest.raises(InputError, match="call tag"):
        small_model.tag_many("one text")
    with pytest.raises(InputError, match="call most_similar"):
        small_model.most_similar_many("bank")
    with pytest.raises(InputError, match="call similarity"):
        small_model.similarities(("a [bank]", "a [fire]"))
    with pytest.raises(SettingsError, match="measure"):
        small_model.similarity("bank", "fire", "bogus")
    with pytest.raises(InputError, match="bytes"):
        small_model.tag(b"bytes")
    with pytest.raises(SettingsError, match="s2c"):
        small_model.tag("text", "lesk")
    with pytest.raises(SettingsError, match="top"):
        small_model.tag_many(["text"], top=0)
    with pytest.raises(InputError, match="brackets"):
        small_model.similarity("a [bank]", "a bank")
    with pytest.raises(NotFoundError, match="min_count"):
        small_model.similarity("a [bank]", "a [xqzzy]")


def test_similarity_measures_follow_their_definitions(small_model):
    texts = "She ran a [bank].", "The [fire] was hot."
    targets = [
        next(
            sense for sense in small_model.tag(text, backoff=False, top=50) if sense.text in ("bank", "fire")
        )
        for text in (text.replace("[", "").replace("]", "") for text in texts)
    ]
    first, second = ([target, *target.alternatives] for target in targets)
    cosines = np.array([[small_model.similarity(a.sense_key, b.sense_key) for b in second] for a in first])
    weights = np.outer([sense.score for sense in first], [sense.score for sense in second])
    expected = {
        "word": small_model.to_gensim().similarity("bank", "fire"),
        "avgsim": cosines.mean(),
        "avgsimc": (weights * cosines).sum(),
        "maxsimc": cosines[0, 0],
    }
    for measure, value in expected.items():
        assert small_model.similarity(*texts, measure) == pytest.approx(value, abs=1e-4)
    low, high = sorted([expected["word"], expected["avgsimc"]])
    assert low < small_model.similarity(*texts) < high

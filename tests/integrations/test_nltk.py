import inspect
import os
import shutil
import subprocess

import nltk.wsd
import pytest

from bench.processes import python
from fastsense import NotFoundError, SettingsError
from fastsense.integrations.nltk import find_wordnet, lesk, to_synset

SENTENCE = "The banks have raised interest rates , and they saw a good well-known dog ."


@pytest.fixture(scope="module")
def wordnet(real_data):
    return find_wordnet()


def test_a_result_becomes_its_synset(wordnet, small_model, news):
    senses = small_model.tag(" ".join(news[:3]), top=2)
    choices = [choice for sense in senses for choice in (sense, *sense.alternatives)]
    assert any(".s." in choice.synset for choice in choices)
    assert [choice.to_nltk().name() for choice in choices] == [choice.synset for choice in choices]


def test_satellites_whose_heads_carry_a_position_marker(wordnet, small_model):
    inventory = small_model.inventory
    keys = [key for key in inventory.sense_keys if key.split(":")[3] in ("afraid", "asleep", "preceding")]
    names = inventory.synset_names.take(inventory.sense_synsets[inventory.find_senses(keys)])
    assert len(keys) > 20
    assert [to_synset(key, wordnet).name() for key in keys] == names


@pytest.mark.parametrize("key", ["bank%1:99:00::", "kubernetes.1", "a%b"])
def test_a_sense_that_wordnet_lacks(wordnet, key):
    with pytest.raises(NotFoundError, match="has no sense"):
        to_synset(key)


def test_lesk_takes_nltks_arguments():
    theirs = list(inspect.signature(nltk.wsd.lesk).parameters.values())
    ours = list(inspect.signature(lesk).parameters.values())[: len(theirs)]
    assert [(one.name, one.default) for one in ours] == [(one.name, one.default) for one in theirs]


def test_lesk_agrees_with_tag(wordnet, small_model, small_model_path):
    senses = small_model.tag(SENTENCE)
    assert len(senses) > 5
    for sense in senses:
        assert lesk(SENTENCE.split(), sense.lemma, model=small_model).name() == sense.synset
        assert lesk(SENTENCE, sense.lemma, sense.pos, model=small_model_path).name() == sense.synset
    assert lesk(SENTENCE.split(), "Banks", model=small_model).name() == senses[0].synset


@pytest.mark.parametrize(
    ("context", "word", "pos", "kinds", "lemma"),
    [
        (SENTENCE.split(), "banks", "v", "v", "bank"),
        (SENTENCE.split(), "saw", "n", "n", "saw"),
        (SENTENCE.split(), "good", "s", "s", "good"),
        (SENTENCE.split(), "well-known", "a", "s", "well-known"),
        (SENTENCE.split(), "rates", None, "n", "rate"),
        (SENTENCE.split(), "interest", None, "n", "interest"),
        ({"money", "loan"}, "bank", "n", "n", "bank"),
        ([], "geese", None, "n", "goose"),
    ],
)
def test_lesk_obeys_the_word_and_part_of_speech(wordnet, small_model, context, word, pos, kinds, lemma):
    synset = lesk(context, word, pos, model=small_model)
    assert synset.pos() in kinds
    assert lemma in synset.lemma_names()


def test_lesk_picks_the_best_of_the_synsets_given(wordnet, small_model):
    _, second, third = (banks := small_model.tag(SENTENCE, top=3)[0]), *banks.alternatives
    offered = [third.to_nltk(), second.to_nltk()]
    assert lesk(SENTENCE, "banks", synsets=offered, model=small_model) == offered[1]


def test_lesk_without_an_answer(wordnet, small_model):
    assert lesk(["xqzt"], "xqzt", model=small_model) is None
    assert lesk(["dog"], "dog", "r", model=small_model) is None
    assert lesk(["dog"], "dog", synsets=[], model=small_model) is None
    for mistake in {"lang": "fra"}, {"pos": "NN"}:
        with pytest.raises(SettingsError):
            lesk(["dog"], "dog", model=small_model, **mistake)


@pytest.mark.parametrize("mode", [0o755, 0o775], ids=["private", "as conda installs it"])
def test_nltks_own_wordnet_works_or_the_cure_is_named(real_data, tmp_path, mode):
    shutil.copytree(real_data / "wordnet", tmp_path / "nltk_data/corpora/wordnet")
    for path in tmp_path.rglob("*"):
        path.chmod(mode)
    script = """
import sys, nltk
nltk.data.path[:] = [sys.argv[1]]
from fastsense.integrations.nltk import to_synset
print(to_synset("dog%1:05:00::"))
"""
    environment = {name: value for name, value in os.environ.items() if name != "FASTSENSE_DATA"}
    command = python("-c", script, tmp_path / "nltk_data")
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    is_refused = mode == 0o775 and "chmod -R go-w" in result.stderr.splitlines()[-1]
    assert result.stdout == "Synset('dog.n.01')\n" or is_refused, result.stderr

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import fastsense
from fastsense import SettingsError
from fastsense.evaluation import load_benchmark
from fastsense.text.annotated.sources import read_labelled
from fastsense.text.tokenizer import from_sentences, tokenize
from fastsense.wsd.experts import disambiguator, syntax, training
from fastsense.wsd.experts.context import Contexts
from fastsense.wsd.experts.settings import ExpertSettings

METHODS = ["experts", "twe"]
MONEY, RIVER = "bank%1:14:00::", "bank%1:17:01::"


def with_experts(model, path, threads=1, **options):
    settings = ExpertSettings(**options)
    examples = training.Examples.of(read_labelled([path], model.inventory), settings.syntax)
    experts = training.train_experts(examples, Contexts(model.words, None, settings), threads)
    return replace(model, experts=experts)


def sense_of(word, model, text, method, **options):
    return next(sense for sense in model.tag(text, method, **options) if sense.text == word)


@pytest.mark.parametrize("method", METHODS)
def test_labelled_senses_are_told_apart(topical_model, method):
    def unadvised(experts):  # sense vectors from so little text are noise
        return replace(experts, settings=replace(experts.settings, fallback_weight=0))

    model = replace(
        topical_model,
        experts=unadvised(topical_model.experts),
        topical_experts=unadvised(topical_model.topical_experts),
    )
    assert sense_of("bank", model, "The police said the bank lent money.", method).sense_key == MONEY
    assert sense_of("bank", model, "Boats lay on the river bank", method).sense_key == RIVER


def test_a_word_with_one_labelled_sense_gets_it(topical_model, labelled_path):
    model = with_experts(topical_model, labelled_path, fallback_weight=0)
    assert (
        sense_of("plant", model, "Workers left the steel company and its plant.", "experts").sense_key
        == "plant%1:03:00::"
    )


@pytest.mark.parametrize(("context_weight", "fallback"), [(8, "s2c"), (0, "first")])
def test_words_that_were_never_labelled_fall_back(
    topical_model, labelled_path, news, context_weight, fallback
):
    """With so few labels, S2C backs off to the first sense."""
    model = with_experts(topical_model, labelled_path, context_weight=context_weight)
    found, expected = model.tag(news[0], "experts"), model.tag(news[0], fallback)
    assert [sense.sense_key for sense in found] == [sense.sense_key for sense in expected]
    assert [sense.score for sense in found] == pytest.approx([sense.score for sense in expected], abs=1e-4)


def test_scores_blend_margins_with_the_sense_vectors(topical_model):
    text = "Workers left the steel company and its plant."
    analysis = topical_model.analyzer.analyze(tokenize([text]))
    advice = topical_model.disambiguator("s2c", backoff=False).disambiguate(analysis).probabilities[-4:]
    margins = np.array([-1, 0, -1, -1])  # only the second of plant's four senses was labelled
    odds = np.exp((margins + 0.3 * np.log(advice + 1e-6)) / disambiguator.TEMPERATURE)
    found = topical_model.disambiguator("twe").disambiguate(analysis).probabilities[-4:]
    assert found == pytest.approx(odds / odds.sum(), rel=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_results_depend_on_neither_batching_nor_threads(topical_model, news, monkeypatch, method):
    texts = [f"{text} The bank is by the plant." for text in news[:30]] + ["", "bank"]
    alone = [topical_model.tag(text, method, top=3) for text in texts]
    monkeypatch.setattr(disambiguator, "BATCH_TARGETS", 7)
    assert list(topical_model.tag_many(texts, method, top=3, threads=3)) == alone


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("text", ["", "?!", "qwzx vbnmk", "🙂", "of the"])
def test_text_without_words_has_no_senses(topical_model, method, text):
    assert topical_model.tag(text, method) == []


def test_a_name_gets_no_common_sense_though_that_was_labelled(topical_model):
    tagged = topical_model.tag("Then Mr Bank met Robert Plant.", "twe")
    assert not {sense.lemma for sense in tagged} & {"bank", "plant"}


def test_training_does_not_depend_on_threads(topical_model, labelled_path, monkeypatch):
    monkeypatch.setattr(training, "BATCH_INSTANCES", 2)
    arrays = with_experts(topical_model, labelled_path, threads=3).experts.arrays()
    for name, expected in topical_model.experts.arrays().items():
        assert np.array_equal(arrays[name], expected), name


def test_tagging_imports_no_training_library(topical_model, tmp_path):
    topical_model.save(tmp_path)
    program = (
        f"import fastsense, sys; fastsense.load({str(tmp_path)!r}).tag('a bank', 'twe'); print(*sys.modules)"
    )
    modules = subprocess.run(
        [sys.executable, "-c", program], check=True, capture_output=True, text=True
    ).stdout
    assert not {"sklearn", "scipy", "spacy"} & set(modules.split())


def test_relations_name_each_word_s_head(topical_model, labelled_path, monkeypatch):
    pytest.importorskip(syntax.PIPELINE)
    found = syntax.relations(from_sentences([[["Hello"], ["Thieves", "robbed", "the", "bank", "."]]]))
    strings = syntax.parser().vocab.strings
    assert found[4].tolist() == [strings["rob"], strings["VBD"], strings["dobj"]]

    model = with_experts(topical_model, labelled_path, syntax=True)
    assert len(model.experts.keys) > len(topical_model.experts.keys)
    monkeypatch.setattr(syntax, "MOST_TOKENS", 4)
    assert sense_of("bank", model, "Boats lay on the river bank", "experts").sense_key == RIVER
    assert model.tag("", "experts") == []


def test_a_missing_parser_is_reported_before_the_corpus_is_read(labelled_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    syntax.parser.cache_clear()
    with pytest.raises(SettingsError, match="spacy download"):
        fastsense.train(iter(pytest.fail, None), labelled=labelled_path, syntax=True)


def test_semcor_without_vectors_matches_ims(topical_model, real_data):
    """The published IMS scores 68.4."""
    model = with_experts(topical_model, real_data / "semcor3.0", threads=2, context_weight=0)
    assert load_benchmark("all", model.inventory).mark(model.disambiguator("experts")).f1 >= 68.2

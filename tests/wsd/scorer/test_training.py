from dataclasses import replace

import numpy as np
import pytest

import fastsense
from fastsense.errors import ModelError, TrainingError
from fastsense.inventory import bundled
from fastsense.model import Model
from fastsense.text.tokenizer import tokenize
from fastsense.training.scorer import is_scorer_wanted
from fastsense.training.settings import Settings
from fastsense.wsd.scorer import examples
from fastsense.wsd.scorer.examples import labelled_examples, priors_of, sense_counts
from fastsense.wsd.scorer.syntax import syntax_vectors

OPTIONS = {"dim": 16, "sense_epochs": 0, "min_count": 2, "threads": 1, "scorer": True}


@pytest.fixture(scope="module")
def model(news, eight_senses):
    return fastsense.train(news[:40], labelled=eight_senses, **OPTIONS)


def test_labelled_text_gives_a_model_the_method_best(model, labelled, tmp_path):
    model.save(tmp_path)
    loaded = fastsense.load(tmp_path)
    assert loaded.methods[0] == "best" and loaded.words.dim == 16
    choices = loaded.disambiguator().disambiguate(labelled.analysis)
    chosen = choices.senses[np.isin(choices.positions, labelled.positions)]
    first = bundled().entry_starts[labelled.entries]
    assert np.mean(chosen == labelled.gold) == 1 > 0.5 >= np.mean(first == labelled.gold)
    with pytest.raises(ModelError, match="cannot tag by the method best"):
        Model(model.words).tag("The bank.", "best")


def test_a_few_labels_train_no_scorer_unasked(labelled):
    assert not is_scorer_wanted(labelled, Settings())
    assert is_scorer_wanted(replace(labelled, positions=np.arange(100_000)), Settings())


def test_a_scorer_alone_is_a_whole_model(model, tmp_path):
    Model.of_scorer(model.scorer, {}).save(tmp_path)
    assert [part.name for part in tmp_path.glob("arrays-*/*")] == ["scorer"]
    alone, text = fastsense.load(tmp_path), "The government raised money."
    assert alone.tag(text) == model.tag(text) and alone.info()["dimensions"] == 128
    assert "vectors" not in vars(alone.words) | vars(alone.senses)  # nothing was expanded
    assert len(alone.tag(text, "s2c")) == len(alone.most_similar("government.n.01", 3)) == 3
    assert np.linalg.norm(alone.vector("government")) == pytest.approx(1, abs=0.01)


def test_a_document_is_shown_the_counts_without_its_own_labels(trainer, labelled):
    inventory, knowledge = bundled(), trainer.layout.knowledge
    counts = sense_counts(labelled, inventory.sense_counts)
    river = inventory.find_sense("bank%1:17:01::")
    assert counts[river] == inventory.sense_counts[river] + 40
    blind = replace(knowledge, evidence=0 * knowledge.evidence)
    first = labelled_examples(blind, labelled, counts)[0].take(np.array([0]))
    senses = np.array(inventory.senses(labelled.entries[0]))
    assert first.wanted.tolist() == (senses == river).tolist()
    np.testing.assert_allclose(
        first.offsets, examples.FAMILIARITY * priors_of(counts[senses] - (senses == river))
    )


def test_the_corpus_is_labelled_alike_on_any_number_of_threads(trainer, scorer, monkeypatch):
    monkeypatch.setattr(examples, "SLICE_TOKENS", 1000)
    one, three = (replace(trainer, threads=threads).taught([scorer]) for threads in (1, 3))
    assert len(one) > 1000
    assert one.views.tobytes() == three.views.tobytes() and one.wanted.tobytes() == three.wanted.tobytes()


def test_a_corpus_without_senses_still_trains(trainer):
    scorer = replace(trainer, tokens=tokenize(["of the of the"])).train()
    assert np.isfinite(scorer.inner).all() and scorer.outputs.scales.any()


def test_labels_without_a_choice_are_refused(trainer, labelled):
    nothing = labelled.select_instances(np.zeros(len(labelled), bool))
    with pytest.raises(TrainingError, match="more than one sense"):
        labelled_examples(trainer.layout.knowledge, nothing, bundled().sense_counts)


def test_syntax_vectors_tell_left_from_right():
    # Words 2 and 3 follow word 0, and word 4 comes before it.
    text = np.array([0, 2, -1, -1, 0, 3, -1, -1, 4, 0, -1, -1] * 5, np.int32)
    vectors = syntax_vectors([text, text[:1]], 5, 4)
    np.testing.assert_allclose(vectors[2], vectors[3], atol=1e-5)
    assert abs(vectors[2] @ vectors[4]) < 1e-5 < vectors[4] @ vectors[4]

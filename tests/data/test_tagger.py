import numpy as np
import pytest

from fastsense.data.tagger_labels import ANY_TAG, answers_of
from fastsense.data.tagger_report import CASES, development_documents, measure
from fastsense.data.tagger_training import train_tagger
from fastsense.inventory import bundled
from fastsense.text.analyzer import PosTagger, bundled_tagger
from fastsense.text.annotated.document import Document, Word
from fastsense.text.tokens import Tag

SENTENCE = [
    Word("Ann Lee", Tag.PROPN, "person", keys=("person%1:03:00::",), is_name=True),
    Word("gave up", Tag.VERB, "give_up", keys=("give_up%2:40:00::",)),
    Word("the", Tag.DET),
    Word("banks", Tag.NOUN, "bank", keys=("bank%1:14:00::",)),
    Word(".", Tag.PUNCT),
]


def test_joined_words_are_taken_apart():
    answers = answers_of([Document("d", [SENTENCE])], bundled())
    assert answers.tokens.forms.take(answers.tokens.ids) == ["Ann", "Lee", "gave", "up", "the", "banks", "."]
    assert answers.tags[:4].tolist() == [1 << Tag.PROPN, 1 << Tag.PROPN, 1 << Tag.VERB, ANY_TAG]
    assert (answers.entries[2], answers.widths[2]) == (bundled().find_entry("give up", Tag.VERB), 2)
    assert np.flatnonzero(answers.senses >= 0).tolist() == [2, 5]


def test_training_learns_its_examples_and_repeats_exactly():
    documents = [Document("d", [SENTENCE] * 20)]
    tagger = train_tagger(documents, bundled())
    assert measure(tagger, documents) == (1, 1, 1)
    assert measure(PosTagger(np.ones_like(tagger.weights), bundled()), [Document("d", [SENTENCE])]).tags < 1
    assert np.array_equal(tagger.weights, train_tagger(documents, bundled()).weights)


@pytest.mark.parametrize("case", CASES)
def test_the_bundled_weights_fit_the_code(real_data, case):
    accuracy = measure(bundled_tagger(), development_documents(), CASES[case])
    assert accuracy.tags > 0.94
    assert accuracy.recall > 0.915
    assert accuracy.precision > 0.84

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsense.common.strings import Strings
from fastsense.embedding import gloss
from fastsense.embedding.senses import WordSpace


def gloss_words(inventory, synset):
    return inventory.gloss_words.take(
        inventory.gloss_ids[slice(*inventory.gloss_starts[synset : synset + 2])]
    )


@pytest.mark.parametrize("delta", [-1, 0, 0.8])
def test_mean_glosses_follow_equations_3_and_4(small_model, delta):
    inventory, keyed = small_model.inventory, small_model.to_gensim()
    means = gloss.mean_glosses(small_model.words, inventory, delta)
    for lemma in ("bank", "fire", "attack", "canoe"):  # the last has no vector, so nothing is dropped
        for sense in inventory.senses(inventory.find_entry(lemma, 0)):
            kept = [
                keyed[word]
                for word in gloss_words(inventory, inventory.sense_synsets[sense])
                if word in keyed
                and word != lemma
                and (lemma not in keyed or keyed.similarity(word, lemma) > delta)
            ]
            np.testing.assert_allclose(means[sense], np.mean(kept, axis=0) if kept else 0, atol=1e-5)


def test_smoothing_brings_neighbours_together(small_model, monkeypatch):
    inventory, words = small_model.inventory, small_model.words
    sources = np.repeat(np.arange(len(inventory.synset_lexfiles)), np.diff(inventory.relation_starts))[::50]

    def mean_cosine():
        vectors = gloss.smoothed_glosses(words, WordSpace.centred(words), inventory, -1)
        assert set(np.linalg.norm(vectors, axis=1).round(3)) <= {0, 1}
        return (vectors[sources] * vectors[inventory.relation_targets[::50]]).sum(axis=1).mean()

    smoothed = mean_cosine()
    monkeypatch.setattr(gloss, "SMOOTHING_ROUNDS", 0)
    assert smoothed > mean_cosine() + 0.2


@given(st.lists(st.text("aé_-", max_size=5)))
def test_lemmas_are_cut_as_a_regular_expression_would(lemmas):
    parts, owners = gloss._parts(Strings.of(lemmas))
    wanted = [(part, owner) for owner, lemma in enumerate(lemmas) for part in re.split("[_-]", lemma)]
    assert list(zip(parts, owners.tolist(), strict=True)) == wanted


def test_the_vectors_are_the_same_on_any_number_of_threads(small_model):
    words = small_model.words
    one, three = (
        gloss.smoothed_glosses(words, WordSpace.centred(words), small_model.inventory, 0, threads=threads)
        for threads in (1, 3)
    )
    assert one.tobytes() == three.tobytes()

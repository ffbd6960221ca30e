import numpy as np
import pytest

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

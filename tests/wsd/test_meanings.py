import numpy as np
import pytest

from fastsense.common.strings import Strings
from fastsense.embedding.words import Vocabulary, WordVectors
from fastsense.text.tokenizer import from_sentences
from fastsense.wsd.terms.meanings import REACH, Meanings, places_of


@pytest.mark.parametrize("dim", [2, 7, 33, 200])
def test_contexts_are_those_of_a_naive_sum(each_isa, dim):
    generator = np.random.default_rng(dim)
    names = [f"w{number}" for number in range(30)]
    vocabulary = Vocabulary(Strings.of(names[:25]), np.arange(25, 0, -1) ** 3)
    words = WordVectors(vocabulary, generator.normal(size=(25, dim)).astype(np.float32))
    meanings = Meanings.balanced(words)
    documents = [generator.choice(names, size).tolist() for size in (2, 0, 3 * REACH, 9)]
    tokens = from_sentences([document] for document in documents)
    placed = meanings.space.place(words, np.arange(25)) * meanings.space.weights[:, None]
    vectors = dict(zip(names, placed, strict=False))
    assert np.abs(vocabulary.counts @ placed).max() < 1e-4 * vocabulary.counts.sum()

    expected, spans, before = [], [], 0
    for document in documents:
        for first in range(len(document) - 1):
            width, total = 1 + first % 2, np.zeros(dim)
            for at, word in enumerate(document):
                distance = max(first - at, at - first - width + 1)
                if 0 < distance <= REACH and (width > 1 or word != document[first]):
                    total += vectors.get(word, 0) / distance
            expected.append(total / (np.linalg.norm(total) or 1))
            spans.append((before + first, width))
        before += len(document)
    places = places_of(tokens, *np.array(spans).T)
    contexts = meanings.contexts(tokens, meanings.rows_of(tokens.forms), places)
    np.testing.assert_allclose(contexts, expected, atol=2e-3)

import numpy as np
import pytest

from fastsense.embedding.words import Vocabulary
from fastsense.text.tokenizer import from_sentences


@pytest.fixture(scope="session")
def themes():
    """Documents that each draw on one of three vocabularies, and the theme of each.

    Theme 2 has only 9 documents. One more document is empty, and one has only function words.
    """
    random = np.random.default_rng(0)
    truth = random.permutation([0] * 40 + [1] * 20 + [2] * 9)
    documents = [
        [
            ["the", *(f"{('sea', 'law', 'art')[theme]}{word}" for word in random.integers(20, size=length))]
            for length in random.integers(5, 90, size=12)
        ]
        for theme in truth
    ]
    tokens = from_sentences([*documents, [], [["of", "the"]]])
    vocabulary = Vocabulary.count(tokens.forms, np.bincount(tokens.ids), 2)
    return (
        tokens,
        vocabulary,
        vocabulary.strings.find_all(tokens.forms),
        np.append(truth, [-1, -1]).astype(np.int32),
    )

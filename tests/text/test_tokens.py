from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fastsense.text.tokenizer import from_sentences


def of_sizes(documents):
    words = map(str, range(10**6))
    return from_sentences([[[next(words) for _ in range(size)] for size in sizes] for sizes in documents])


def sizes_of(tokens):
    sizes = np.diff(tokens.sentence_starts).tolist()
    return [sizes[first:last] for first, last in pairwise(tokens.document_starts)]


def test_slices_keep_documents_and_then_sentences_whole():
    slices = of_sizes([[2], [], [1, 1], [2, 3], [4, 4], [12]]).slices(5)
    assert list(map(sizes_of, slices)) == [[[2], [], [1, 1]], [[2, 3]], [[4]], [[4]], [[5]], [[5]], [[2]]]


@given(st.lists(st.lists(st.integers(1, 9), max_size=4), max_size=6), st.integers(1, 20))
def test_slices_cover_every_token_once(documents, size):
    tokens = of_sizes(documents)
    slices = list(tokens.slices(size))
    assert [form for part in slices for form in part.ids] == tokens.ids.tolist()
    for part in slices:
        sentences = [sentence for document in sizes_of(part) for sentence in document]
        assert part.forms is tokens.forms
        assert 0 < sum(sentences) == len(part) <= size
        assert min(sentences) > 0

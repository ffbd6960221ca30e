from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsense.common.progress import SILENT
from fastsense.topics import lda
from fastsense.topics.model import TopicModel


def test_no_topic_mixes_themes(themes):
    tokens, vocabulary, row_of_form, truth = themes
    words = lda.telling_words(vocabulary)
    assert set(vocabulary.strings) - set(vocabulary.strings.take(words)) == {"the"}
    model = lda.fit_topics(tokens, row_of_form, words, 6, 1, SILENT)
    found = lda.assign_documents(model, tokens, row_of_form, threads=2)
    assert found[-2:].tolist() == [-1, -1]
    assert len(set(zip(found, truth, strict=True))) == len(set(found))
    top_words = model.top_words(vocabulary, 8)[found[truth == 1][0]]
    assert [word[:3] for word in top_words] == ["law"] * 8


@given(st.lists(st.integers(1, 3 * lda.SAMPLE_TOKENS), min_size=1, max_size=5))
def test_a_sample_is_spread_over_its_own_document(lengths):
    ends = np.cumsum(lengths)
    owners, positions = lda._sample(ends - lengths, ends, np.random.default_rng(0))
    for document, (length, end) in enumerate(zip(lengths, ends, strict=True)):
        drawn = positions[owners == document] - (end - length)
        if length <= lda.SAMPLE_TOKENS:
            assert drawn.tolist() == list(range(length))
        assert len(drawn) == min(length, lda.SAMPLE_TOKENS)
        assert 0 <= drawn.min() <= 3 and length - 4 <= drawn.max() < length


@pytest.mark.parametrize(("topics", "refinements"), [(1, 0), (7, 0), (100, 0), (37, 4)])
def test_shares_match_the_equations(each_isa, topics, refinements):
    random = np.random.default_rng(topics)
    word_topics = random.dirichlet(np.full(topics, 0.5), 30).astype(np.float32)
    model = TopicModel(np.arange(30, dtype=np.int32), word_topics, word_topics.mean(axis=0))
    word_of_form = np.arange(-1, 30, dtype=np.int32)
    ids = np.append([0, 0], random.integers(31, size=200)).astype(np.int32)
    starts, top = np.array([0, 0, 2, 40, 202]), min(topics, 3)
    found, shares = model.largest(word_of_form, ids, starts, top, refinements)
    assert (found[:2] == -1).all() and not shares[:2].any()
    for run, (start, end) in enumerate(pairwise(starts[2:]), 2):
        rows = word_topics[[form - 1 for form in ids[start:end] if form]]
        expected = rows.mean(axis=0)
        for _ in range(refinements):
            lifted = rows * expected / model.priors
            expected = (lifted / lifted.sum(axis=1, keepdims=True)).mean(axis=0)
        assert found[run].tolist() == np.argsort(-expected)[:top].tolist()
        assert shares[run] == pytest.approx(expected[found[run]], rel=1e-3)

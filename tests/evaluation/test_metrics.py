import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from fastsense.evaluation import Marks, compare, score

KEYS = st.frozensets(st.sampled_from("abcd"))


def marks_of(right):
    return Marks.of([["a" if is_right else "b"] for is_right in right], [frozenset("a")] * len(right))


@given(st.lists(st.tuples(KEYS, KEYS), min_size=1, max_size=20))
def test_scores_follow_the_official_definition(pairs):
    right = sum(1 / len(answer) for answer, gold in pairs for key in answer if key in gold)
    answered = sum(bool(answer) for answer, _ in pairs)
    precision, recall = right / max(answered, 1), right / len(pairs)
    f1 = 2 * precision * recall / (precision + recall) if right else 0
    got = score(Marks.of(*zip(*pairs, strict=True)))
    expected = 100 * np.array([precision, recall, f1, answered / len(pairs)])
    assert [got.precision, got.recall, got.f1, got.coverage] == pytest.approx(expected)


def test_silence_can_count_as_wrong():
    got = score(Marks.of([["a"], []], [frozenset("a")] * 2, silence_is_wrong=True))
    assert (got.precision, got.f1, got.coverage) == (50, 50, 50)


def test_interval_is_seeded_and_agrees_with_scipy():
    right = np.random.default_rng(1).random(400) < 0.7
    expected = stats.bootstrap((100.0 * right,), np.mean, method="percentile").confidence_interval
    assert score(marks_of(right)).interval == pytest.approx(tuple(expected), abs=0.6)
    assert score(marks_of(right)) == score(marks_of(right))


def test_paired_test_agrees_with_the_exact_sign_test():
    both = [True] * 500 + [False] * 450
    first, second = marks_of(both + [True] * 32 + [False] * 18), marks_of(both + [False] * 32 + [True] * 18)
    test = compare(first, second)
    assert test.difference == pytest.approx(1.4)
    assert test.p_value == pytest.approx(stats.binomtest(32, 50).pvalue, abs=0.01)
    assert test.interval == pytest.approx((0, 2.8), abs=0.2)
    assert (compare(first, first).p_value, compare(first, first).interval) == (1, (0, 0))

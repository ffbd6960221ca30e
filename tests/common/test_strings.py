import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsense.common.strings import Strings

words = st.lists(st.text(max_size=20) | st.sampled_from(["a", "", "bank"]))


@given(words, words)
def test_behaves_like_a_list(listed, wanted):
    strings = Strings.of(listed)
    expected = [listed.index(word) if word in listed else -1 for word in wanted + listed]
    assert list(strings) == listed
    assert [strings.find(word) for word in wanted + listed] == expected
    assert strings.find_all(Strings.of(wanted + listed)).tolist() == expected


@pytest.mark.parametrize("position", [-1, 1])
def test_refuses_positions_outside_the_list(position):
    with pytest.raises(IndexError):
        Strings.of(["bank"])[position]


@given(st.lists(st.text("aAbİΣß語", max_size=20)))
def test_lowered_subset_and_distinct_equal_python(items):
    strings = Strings.of(items)
    assert list(strings.lowered) == [item.lower() for item in items]
    assert list(strings.subset(range(len(items))[::-2])) == items[::-2]
    distinct, places = strings.distinct()
    assert list(distinct) == list(dict.fromkeys(items))
    assert distinct.take(places) == items

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsense.strings import Strings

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

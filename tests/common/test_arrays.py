import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fastsense.common.arrays import ranges


@given(
    st.lists(st.tuples(st.integers(0, 99), st.integers(0, 5))),
    st.sampled_from([np.int32, np.uint32, np.int64]),
)
def test_ranges_are_what_a_loop_gives(pairs, dtype):
    found = ranges(*np.array(pairs, dtype).reshape(-1, 2).T)
    assert found.dtype == np.int64
    assert found.tolist() == [number for first, size in pairs for number in range(first, first + size)]

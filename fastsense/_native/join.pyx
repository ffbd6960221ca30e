from libc.stdint cimport UINT32_MAX, int32_t, uint8_t, uint32_t

from fastsense._native.strings cimport fs_strings, listed

import numpy as np


cdef extern from "common/strings_join.h" nogil:
    size_t fs_strings_join(const fs_strings *heads, const int32_t *head_ids, const fs_strings *tails,
                           const int32_t *tail_ids, size_t count, uint8_t *bytes, uint32_t *starts)


def join(heads, const int32_t[::1] head_ids, tails, const int32_t[::1] tail_ids):
    cdef fs_strings head_view = listed(heads), tail_view = listed(tails)
    cdef size_t count = head_ids.shape[0], size
    cdef uint32_t[::1] starts = np.empty(count + 1, np.uint32)
    size = fs_strings_join(&head_view, &head_ids[0], &tail_view, &tail_ids[0], count, NULL, &starts[0])
    if size > UINT32_MAX:
        raise OverflowError("the joined strings would take more than 4 GB")
    cdef uint8_t[::1] data = np.empty(size, np.uint8)
    with nogil:
        fs_strings_join(&head_view, &head_ids[0], &tail_view, &tail_ids[0], count, &data[0], &starts[0])
    return data.base, starts.base

from cpython.unicode cimport PyUnicode_DecodeUTF8

import numpy as np


cdef extern from "common/strings_table.h" nogil:
    int32_t fs_strings_find(const fs_strings *strings, const uint8_t *text, size_t length)
    void fs_strings_index(fs_strings strings, int32_t *slots)
    void fs_strings_find_all(const fs_strings *strings, const fs_strings *wanted, int32_t *positions)
    int32_t fs_strings_add(fs_strings strings, const fs_strings *wanted, int32_t *positions)
    void fs_strings_gather(const fs_strings *strings, const int32_t *positions, size_t count, uint8_t *bytes)
    size_t fs_strings_lower_ascii(const fs_strings *strings, uint8_t *bytes, int32_t *beyond_ascii)


cdef fs_strings listed(object strings) except *:
    cdef const uint8_t[::1] data = strings.data
    cdef const uint32_t[::1] starts = strings.starts
    return fs_strings(&data[0], &starts[0], starts.shape[0] - 1, NULL, 0)


cdef fs_strings indexed(object strings) except *:
    cdef const int32_t[::1] slots = strings.slots
    cdef fs_strings view = listed(strings)
    view.slots = &slots[0]
    view.slot_mask = slots.shape[0] - 1
    return view


def index(strings, size_t slot_count):
    cdef fs_strings view = listed(strings)
    result = np.empty(slot_count, np.int32)
    cdef int32_t[::1] slots = result
    view.slot_mask = slot_count - 1
    with nogil:
        fs_strings_index(view, &slots[0])
    return result


def find(strings, bytes text):
    cdef fs_strings view = indexed(strings)
    return fs_strings_find(&view, text, len(text))


def find_all(strings, wanted):
    cdef fs_strings view = indexed(strings), queries = listed(wanted)
    result = np.empty(queries.count, np.int32)
    cdef int32_t[::1] positions = result
    with nogil:
        fs_strings_find_all(&view, &queries, &positions[0])
    return result


def add(strings, int32_t count, wanted, int32_t[::1] positions):
    cdef fs_strings view = indexed(strings), queries = listed(wanted)
    view.count = count
    with nogil:
        count = fs_strings_add(view, &queries, &positions[0])
    return count


cdef check(const fs_strings *view, const int32_t[::1] positions):
    cdef Py_ssize_t at
    for at in range(positions.shape[0]):
        if positions[at] < 0 or positions[at] >= view.count:
            raise IndexError("string position out of range")


def measure(strings, const int32_t[::1] positions, uint32_t[::1] starts):
    """Writes where these strings start if they are laid end to end, and returns their whole size."""
    cdef fs_strings view = listed(strings)
    cdef Py_ssize_t at, size = 0
    check(&view, positions)
    starts[0] = 0
    with nogil:
        for at in range(positions.shape[0]):
            size += view.starts[positions[at] + 1] - view.starts[positions[at]]
            starts[at + 1] = <uint32_t>size
    return size


def gather(strings, const int32_t[::1] positions, uint8_t[::1] data):
    cdef fs_strings view = listed(strings)
    with nogil:
        fs_strings_gather(&view, &positions[0], positions.shape[0], &data[0])


def decode(strings, const int32_t[::1] positions):
    cdef fs_strings view = listed(strings)
    cdef int32_t at
    check(&view, positions)
    return [
        PyUnicode_DecodeUTF8(
            <const char *>view.bytes + view.starts[at], view.starts[at + 1] - view.starts[at], "replace"
        )
        for at in positions
    ]


def lower_ascii(strings):
    cdef fs_strings view = listed(strings)
    lowered, beyond_ascii = np.empty(len(strings.data), np.uint8), np.empty(view.count, np.int32)
    cdef uint8_t[::1] data = lowered
    cdef int32_t[::1] positions = beyond_ascii
    cdef size_t found
    with nogil:
        found = fs_strings_lower_ascii(&view, &data[0], &positions[0])
    return lowered, beyond_ascii[:found]

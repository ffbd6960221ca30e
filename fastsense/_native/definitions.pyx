from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport uint8_t

from fastsense._native.strings cimport fs_strings, listed


cdef extern from "inventory/definitions.h" nogil:
    ctypedef struct fs_slice:
        const uint8_t *at
        const uint8_t *end
    fs_slice fs_find_definition(fs_slice index, fs_slice data, fs_slice key)


cdef fs_slice whole(const uint8_t[::1] text) noexcept:
    return fs_slice(&text[0], &text[0] + text.shape[0])


def find_definitions(const uint8_t[::1] index, const uint8_t[::1] data, keys):
    cdef fs_strings view = listed(keys)
    cdef fs_slice index_text = whole(index), data_text = whole(data), key, found
    definitions = []
    for at in range(view.count):
        key = fs_slice(view.bytes + view.starts[at], view.bytes + view.starts[at + 1])
        found = fs_find_definition(index_text, data_text, key)
        definitions.append(PyUnicode_DecodeUTF8(<const char *>found.at, found.end - found.at, "replace"))
    return definitions

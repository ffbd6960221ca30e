from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport UINT32_MAX, int32_t, int64_t, uint8_t, uint32_t

from fastsense._native.strings cimport fs_strings, listed

import numpy as np


cdef extern from "tagging/columns.h" nogil:
    ctypedef struct fs_column:
        fs_strings strings
        const int32_t *positions
        size_t step
    int64_t fs_measure_columns(const fs_column *columns, size_t count, size_t rows)
    void fs_join_columns(
        const fs_column *columns, size_t count, size_t rows, uint8_t *text, size_t size, uint32_t *starts
    )


def join_columns(Py_ssize_t rows, list picks):
    cdef size_t count = len(picks)
    cdef uint8_t[::1] memory = np.empty(count * sizeof(fs_column), np.uint8)
    cdef fs_column *columns = <fs_column *>&memory[0]
    cdef const int32_t[::1] positions
    cdef int64_t size
    for place, (strings, positions) in enumerate(picks):
        if positions.shape[0] not in (1, rows):
            raise ValueError("a column has the wrong length")
        columns[place] = fs_column(listed(strings), &positions[0], positions.shape[0] == rows)
    with nogil:
        size = fs_measure_columns(columns, count, rows)
    if size < 0:
        raise IndexError("string position out of range")
    if size > UINT32_MAX:
        raise OverflowError("the joined strings would take more than 4 GB")
    text = PyBytes_FromStringAndSize(NULL, size)
    cdef uint8_t *data = <uint8_t *>PyBytes_AS_STRING(text)
    cdef uint32_t[::1] starts = np.empty(rows + 1, np.uint32)
    with nogil:
        fs_join_columns(columns, count, rows, data, size, &starts[0])
    return text, starts.base

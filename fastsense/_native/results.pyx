from cpython.object cimport PyObject, PyTypeObject
from cpython.ref cimport Py_DECREF, Py_INCREF
from cpython.tuple cimport PyTuple_SET_ITEM
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport int32_t
from libc.stdlib cimport calloc, free

from fastsense._native.strings cimport fs_strings, listed

import numpy as np


cdef extern from "Python.h":
    object new_tuple "PyTuple_Type.tp_new" (PyTypeObject *kind, tuple arguments, void *keywords)
    void PyObject_GC_UnTrack(void *item)


cdef inline void put(list rows, Py_ssize_t row, Py_ssize_t place, object cell) noexcept:
    Py_INCREF(cell)
    PyTuple_SET_ITEM(rows[row], place, cell)
    Py_DECREF(None)


cdef put_strings(list rows, Py_ssize_t place, strings, const int32_t[::1] positions):
    cdef fs_strings view = listed(strings)
    cdef Py_ssize_t row, count = len(rows)
    cdef int32_t at
    if positions.shape[0] != count:
        raise ValueError("a column has the wrong length")
    # A string that repeats is made once, unless the rows are too few for that to pay.
    cdef PyObject **made = <PyObject **>calloc(view.count, sizeof(PyObject *)) if count * 16 > view.count else NULL
    try:
        for row in range(count):
            at = positions[row]
            if not 0 <= at < view.count:
                raise IndexError("string position out of range")
            if made and made[at]:
                put(rows, row, place, <object>made[at])
                continue
            text = PyUnicode_DecodeUTF8(
                <const char *>view.bytes + view.starts[at], view.starts[at + 1] - view.starts[at], "replace"
            )
            put(rows, row, place, text)
            if made:
                made[at] = <PyObject *>text
    finally:
        free(made)


def named_tuples(type kind, Py_ssize_t count, *columns):
    cdef Py_ssize_t row, place
    cdef list rows = [], cells
    cdef tuple blank = ((None,) * len(columns),)
    if kind is tuple or not issubclass(kind, tuple):
        raise TypeError("expected a named tuple")
    for row in range(count):
        item = new_tuple(<PyTypeObject *>kind, blank, NULL)
        PyObject_GC_UnTrack(<void *>item)
        rows.append(item)
    for place, column in enumerate(columns):
        with nogil:  # gives the threads that tag a turn
            pass
        if isinstance(column, tuple):
            put_strings(rows, place, column[0], np.ascontiguousarray(column[1], np.int32))
            continue
        cells = column if isinstance(column, list) else column.tolist()
        if len(cells) != count:
            raise ValueError("a column has the wrong length")
        for row in range(count):
            put(rows, row, place, cells[row])
    return rows

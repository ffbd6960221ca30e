from cpython.object cimport PyTypeObject
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM


cdef extern from "Python.h":
    object new_tuple "PyTuple_Type.tp_new" (PyTypeObject *kind, tuple arguments, void *keywords)
    void PyObject_GC_UnTrack(void *item)


def named_tuples(type kind, *columns):
    cdef Py_ssize_t row, place, rows = len(columns[0]), width = len(columns)
    if not issubclass(kind, tuple) or any(type(column) is not list or len(column) != rows for column in columns):
        raise TypeError("expected a kind of tuple, and lists of one length")
    made = []
    for row in range(rows):
        cells = PyTuple_New(width)
        for place in range(width):
            cell = (<list>columns[place])[row]
            Py_INCREF(cell)
            PyTuple_SET_ITEM(cells, place, cell)
        item = new_tuple(<PyTypeObject *>kind, (cells,), NULL)
        PyObject_GC_UnTrack(<void *>item)
        made.append(item)
    return made

from libc.stdint cimport int64_t, uint8_t

from fastsense._native.strings cimport fs_strings, indexed, listed

import numpy as np


cdef extern from "text/wikitext.h" nogil:
    ctypedef struct fs_wiki:
        fs_strings entities
        fs_strings characters
        fs_strings files
        fs_strings categories
    size_t fs_wiki_prose(const fs_wiki *wiki, const uint8_t *markup, size_t size, uint8_t *prose)

cdef extern from "text/bzip2_marks.h" nogil:
    const int64_t FS_BZIP2_BLOCK, FS_BZIP2_END
    int64_t fs_next_bzip2_mark(const uint8_t *data, size_t size, int64_t start)

BZIP2_BLOCK, BZIP2_END = FS_BZIP2_BLOCK, FS_BZIP2_END


def wiki_prose(const uint8_t[::1] markup, const int64_t[:, ::1] bounds, entities, characters, files, categories):
    cdef fs_wiki wiki = fs_wiki(indexed(entities), listed(characters), indexed(files), indexed(categories))
    cdef uint8_t[::1] prose = np.empty(markup.shape[0] + 1, np.uint8)
    cdef int64_t[:, ::1] kept = np.empty((bounds.shape[0], 2), np.int64)
    cdef Py_ssize_t page, size = 0
    with nogil:
        for page in range(bounds.shape[0]):
            kept[page, 0] = size
            size += fs_wiki_prose(&wiki, &markup[bounds[page, 0]], bounds[page, 1] - bounds[page, 0], &prose[size])
            kept[page, 1] = size
            prose[size] = b"\n"
            size += 1
    return prose.base[:size], kept.base


def next_bzip2_mark(const uint8_t[::1] data, int64_t start):
    with nogil:
        start = fs_next_bzip2_mark(&data[0], data.shape[0], start)
    return start

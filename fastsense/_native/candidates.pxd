from libc.stdint cimport int32_t, int64_t, uint8_t


cdef extern from "wsd/candidates.h" nogil:
    ctypedef struct fs_candidates:
        int64_t count
        const int64_t *positions
        const int64_t *starts
        const int32_t *senses


# Points into the arrays of a `fastsense.wsd.base.Candidates`, which the caller keeps alive.
cdef fs_candidates viewed(object candidates) except *

from libc.stdint cimport int32_t, int64_t

import numpy as np


cdef extern from "wsd/surroundings.h" nogil:
    ctypedef struct fs_surroundings:
        int dim
        const float *words
        const float *centre
        const float *weights
        const float *lengths
        const float *by_distance
        int64_t reach
        const int32_t *form_ids
        const int32_t *row_of_form

    ctypedef struct fs_document_span:
        pass

    void fs_sum_surroundings(int isa, const fs_surroundings *text, const fs_document_span *places, int64_t count,
                             float *sums)


def sum_surroundings(int isa, const float[:, ::1] words, space, const float[::1] by_distance,
                     const int32_t[::1] form_ids, const int32_t[::1] row_of_form, const int64_t[:, ::1] places):
    cdef const float[::1] centre = space.centre, weights = space.weights, lengths = space.lengths
    cdef fs_surroundings text = fs_surroundings(
        words.shape[1], &words[0, 0], &centre[0], &weights[0], &lengths[0], &by_distance[0],
        by_distance.shape[0], &form_ids[0], &row_of_form[0],
    )
    result = np.zeros((places.shape[0], words.shape[1]), np.float32)
    cdef float[:, ::1] sums = result
    with nogil:
        fs_sum_surroundings(isa, &text, <const fs_document_span *>&places[0, 0], places.shape[0], &sums[0, 0])
    return result

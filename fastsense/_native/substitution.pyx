from libc.stdint cimport int32_t, int64_t, uint8_t

from fastsense._native.candidates cimport fs_candidates, viewed

import numpy as np


cdef extern from "wsd/substitution.h" nogil:
    ctypedef struct fs_substitution:
        int dim
        int64_t word_stride
        const float *words
        const float *centre
        const float *weights
        const float *lengths
        const float *senses
        const int32_t *row_of_sense
        float focus
        float margin
        float temperature
        int fewest_first
        int backoff

    ctypedef struct fs_sentences:
        int64_t sentence_count
        const int64_t *sentence_starts
        const int32_t *rows
        const uint8_t *tags
        const uint8_t *widths

    int fs_substitute(int isa, const fs_substitution *method, const fs_sentences *text,
                      const fs_candidates *candidates, float *probabilities, int32_t *confident)


def substitute(int isa, method, analysis, const int32_t[::1] rows, candidates, float temperature):
    space = method.senses.space
    cdef const float[:, :] words = method.words.vectors
    cdef const float[:, ::1] senses = method.senses.vectors
    cdef const float[::1] centre = space.centre, weights = space.weights, lengths = space.lengths
    cdef const int32_t[::1] row_of_sense = method.senses.row_of_sense
    cdef const int64_t[::1] sentence_starts = analysis.tokens.sentence_starts
    cdef const uint8_t[::1] tags = analysis.tags, widths = analysis.widths
    cdef fs_substitution settings = fs_substitution(
        words.shape[1], words.strides[0] // sizeof(float), &words[0, 0], &centre[0], &weights[0], &lengths[0],
        &senses[0, 0], &row_of_sense[0], method.senses.focus, method.senses.margin, temperature,
        method.fewest_first, method.backoff,
    )
    cdef fs_sentences text = fs_sentences(
        sentence_starts.shape[0] - 1, &sentence_starts[0], &rows[0], &tags[0], &widths[0]
    )
    cdef fs_candidates view = viewed(candidates)
    result = np.empty(view.starts[view.count], np.float32), np.empty(view.count, np.int32)
    cdef float[::1] probabilities = result[0]
    cdef int32_t[::1] confident = result[1]
    cdef int failed
    with nogil:
        failed = fs_substitute(isa, &settings, &text, &view, &probabilities[0], &confident[0])
    if failed:
        raise MemoryError
    return result

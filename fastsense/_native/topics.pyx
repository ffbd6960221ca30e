from libc.stdint cimport int32_t, int64_t

import numpy as np


cdef extern from "topics/shares.h" nogil:
    ctypedef struct fs_topic_model:
        int topics
        const float *word_topics
        const int32_t *word_of_form
        int64_t most_tokens
        int refinements
        const float *priors

    int fs_top_topics(int isa, const fs_topic_model *model, const int32_t *ids, const int64_t *starts,
                      int64_t runs, int top, int32_t *topics, float *shares)


def top_topics(int isa, const float[:, ::1] word_topics, const float[::1] priors,
               const int32_t[::1] word_of_form, const int32_t[::1] ids, const int64_t[::1] starts, int top,
               int refinements, int64_t most_tokens):
    cdef fs_topic_model model = fs_topic_model(
        word_topics.shape[1], &word_topics[0, 0], &word_of_form[0], most_tokens, refinements, &priors[0]
    )
    cdef int64_t runs = starts.shape[0] - 1
    result = np.empty((runs, top), np.int32), np.empty((runs, top), np.float32)
    cdef int32_t[:, ::1] topics = result[0]
    cdef float[:, ::1] shares = result[1]
    cdef int failed
    with nogil:
        failed = fs_top_topics(isa, &model, &ids[0], &starts[0], runs, top, &topics[0, 0], &shares[0, 0])
    if failed:
        raise MemoryError
    return result

import numpy as np


cdef extern from "wsd/candidates.h" nogil:
    void fs_list_candidates(int64_t count, const int32_t *entries, const uint8_t *tags,
                            const int32_t *entry_starts, const uint8_t *capitalised, int64_t *starts,
                            int32_t *senses)
    void fs_rank_priors(int64_t count, const int64_t *starts, float *probabilities)
    void fs_rank_candidates(int64_t count, const int64_t *starts, const float *probabilities, int64_t top,
                            int64_t *ranked)


cdef fs_candidates viewed(object candidates) except *:
    cdef const int64_t[::1] positions = candidates.positions, starts = candidates.starts
    cdef const int32_t[::1] senses = candidates.senses
    return fs_candidates(positions.shape[0], &positions[0], &starts[0], &senses[0])


def list_senses(const int32_t[::1] entries, const uint8_t[::1] tags, const int32_t[::1] entry_starts,
                const uint8_t[::1] capitalised, int64_t[::1] starts, int32_t[::1] senses):
    with nogil:
        fs_list_candidates(entries.shape[0], &entries[0], &tags[0], &entry_starts[0], &capitalised[0],
                           &starts[0], &senses[0])


def rank_priors(candidates):
    cdef fs_candidates view = viewed(candidates)
    result = np.empty(view.starts[view.count], np.float32)
    cdef float[::1] probabilities = result
    with nogil:
        fs_rank_priors(view.count, view.starts, &probabilities[0])
    return result


def rank(candidates, const float[::1] probabilities, int64_t top):
    cdef fs_candidates view = viewed(candidates)
    result = np.empty((view.count, top), np.int64)
    cdef int64_t[:, ::1] ranked = result
    with nogil:
        fs_rank_candidates(view.count, view.starts, &probabilities[0], top, &ranked[0, 0])
    return result

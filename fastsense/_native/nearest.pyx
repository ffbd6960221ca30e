from libc.stdint cimport int64_t


cdef extern from "embedding/nearest.h" nogil:
    ctypedef struct fs_nearest:
        int64_t queries, count
        int64_t *rows
        float *cosines

    void fs_nearest_offer(const fs_nearest *best, const float *products, const float *lengths, int64_t first,
                          int64_t width)


def offer(int64_t[:, ::1] rows, float[:, ::1] cosines, const float[:, ::1] products, const float[::1] lengths,
          int64_t first):
    cdef fs_nearest best = fs_nearest(rows.shape[0], rows.shape[1], &rows[0, 0], &cosines[0, 0])
    with nogil:
        fs_nearest_offer(&best, &products[0, 0], &lengths[0], first, products.shape[1])

from libc.stdint cimport int32_t, int64_t

import numpy as np


cdef extern from "wsd/scorer/bags.h" nogil:
    """
    #define fs_bag_dots(isa, ...) FS_CHOOSE(isa, fs_bag_dots)(__VA_ARGS__)
    #define fs_bag_sums(isa, ...) FS_CHOOSE(isa, fs_bag_sums)(__VA_ARGS__)
    #define fs_bag_steps(isa, ...) FS_CHOOSE(isa, fs_bag_steps)(__VA_ARGS__)
    """
    ctypedef struct fs_bags:
        int64_t count
        int size
        int dim
        const int32_t *rows
        const int32_t *owners

    void fs_bag_dots(int isa, const fs_bags *bags, const float *table, const float *owned, float *dots)
    void fs_bag_sums(int isa, const fs_bags *bags, const float *table, const float *weights, float *owned)
    void fs_bag_steps(int isa, const fs_bags *bags, float *table, float *squares, const float *weights,
                      const float *owned, float rate)


cdef class Bags:
    cdef int isa
    cdef const int32_t[:, ::1] rows
    cdef const int32_t[::1] owners

    def __init__(self, int isa, rows, owners):
        self.isa, self.rows, self.owners = isa, rows, owners

    cdef fs_bags viewed(self, int dim):
        return fs_bags(self.rows.shape[0], self.rows.shape[1], dim, &self.rows[0, 0], &self.owners[0])

    def dots(self, const float[:, ::1] table, const float[:, ::1] owned):
        cdef fs_bags bags = self.viewed(table.shape[1])
        result = np.empty(bags.count, np.float32)
        cdef float[::1] dots = result
        with nogil:
            fs_bag_dots(self.isa, &bags, &table[0, 0], &owned[0, 0], &dots[0])
        return result

    def add_to(self, float[:, ::1] owned, const float[:, ::1] table, const float[::1] weights):
        cdef fs_bags bags = self.viewed(table.shape[1])
        with nogil:
            fs_bag_sums(self.isa, &bags, &table[0, 0], &weights[0], &owned[0, 0])

    def step(self, float[:, ::1] table, float[::1] squares, const float[::1] weights, const float[:, ::1] owned,
             float rate):
        cdef fs_bags bags = self.viewed(table.shape[1])
        with nogil:
            fs_bag_steps(self.isa, &bags, &table[0, 0], &squares[0], &weights[0], &owned[0, 0], rate)

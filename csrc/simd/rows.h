/* Sums and products of unpadded rows of any length, as a saved model holds them. */
#ifndef FS_SIMD_ROWS_H
#define FS_SIMD_ROWS_H

#include "simd/vector.h"

FS_INLINE float fs_row_dot(const float *left, const float *right, int dim) {
    fs_vec sums = {0};
    int i = 0;
    for (; i + FS_LANES <= dim; i += FS_LANES) sums += fs_load(left + i) * fs_load(right + i);
    if (i < dim && i > 0) {
        /* The last whole vector overlaps what is summed already, so those lanes are masked out. */
        fs_ivec lanes;
        for (int lane = 0; lane < FS_LANES; lane++) lanes[lane] = dim - FS_LANES + lane;
        sums += (fs_vec)((fs_ivec)(fs_load(left + dim - FS_LANES) * fs_load(right + dim - FS_LANES)) & (lanes >= i));
        i = dim;
    }
    float total = fs_sum(sums);
    for (; i < dim; i++) total += left[i] * right[i];
    return total;
}

/* to += scale * from */
FS_INLINE void fs_row_add(float *restrict to, const float *restrict from, float scale, int dim) {
    for (int i = 0; i < dim; i++) to[i] += scale * from[i];
}

/* to = the sum of scales[i] * rows[i]. The sums stay in registers while the rows pass. */
FS_INLINE void fs_rows_combine(float *to, const float *const *rows, const float *scales, int count, int dim) {
    enum { WIDTH = 4 };
    int at = 0;
    for (; at + WIDTH * FS_LANES <= dim; at += WIDTH * FS_LANES) {
        fs_vec sums[WIDTH] = {0};
        for (int i = 0; i < count; i++)
            FS_UNROLLED for (int k = 0; k < WIDTH; k++) sums[k] += scales[i] * fs_load(rows[i] + at + k * FS_LANES);
        FS_UNROLLED for (int k = 0; k < WIDTH; k++) fs_store(to + at + k * FS_LANES, sums[k]);
    }
    memset(to + at, 0, (dim - at) * sizeof *to);
    for (int i = 0; i < count; i++) fs_row_add(to + at, rows[i] + at, scales[i], dim - at);
}

FS_INLINE void fs_row_prefetch(const void *row, size_t bytes) {
    for (size_t at = 0; at < bytes; at += 64) __builtin_prefetch((const char *)row + at);
}

#endif

/* Search in ascending numbers. On numbers that are out of order it may miss, but stays within them. */
#ifndef FS_COMMON_SORTED_H
#define FS_COMMON_SORTED_H

#include <stdint.h>

/* Writes the position of each wanted number, or -1. The searches advance together, so their cache misses overlap. */
static inline void fs_find_sorted(const uint32_t *sorted, int64_t length, const uint32_t *wanted, int64_t count,
                                  int64_t *positions) {
    for (int64_t i = 0; i < count; i++) positions[i] = 0;
    for (int64_t left = length; left > 1; left -= left / 2)
        for (int64_t i = 0; i < count; i++) positions[i] += (sorted[positions[i] + left / 2] <= wanted[i]) * (left / 2);
    for (int64_t i = 0; i < count; i++)
        if (!length || sorted[positions[i]] != wanted[i]) positions[i] = -1;
}

/* The same for numbers that are spread evenly, such as hashes, so that a number's size tells nearly where it is. */
static inline void fs_find_hashes(const uint32_t *sorted, int64_t length, const uint32_t *wanted, int64_t count,
                                  int64_t *positions) {
    enum { CORRECTIONS = 2, WINDOW = 16 };
    if (length < WINDOW || length > INT32_MAX) {
        fs_find_sorted(sorted, length, wanted, count, positions);
        return;
    }
    for (int64_t i = 0; i < count; i++) positions[i] = wanted[i] * length >> 32;
    for (int round = 0; round < CORRECTIONS; round++)
        for (int64_t i = 0; i < count; i++) {
            int64_t guess = positions[i] + (((int64_t)wanted[i] - sorted[positions[i]]) * length >> 32);
            guess = guess < WINDOW / 2 ? WINDOW / 2 : guess;
            positions[i] = guess > length - WINDOW / 2 ? length - WINDOW / 2 : guess;
        }
    for (int64_t i = 0; i < count; i++) {
        int64_t first = positions[i] - WINDOW / 2;
        const uint32_t *window = sorted + first;
        uint32_t below = 0;
        _Pragma("GCC unroll 1") /* so that it becomes one vector comparison */
        for (int place = 0; place < WINDOW; place++) below += window[place] < wanted[i];
        if (below - 1 < WINDOW - 1) positions[i] = (first + below) | -(int64_t)(window[below] != wanted[i]);
        else fs_find_sorted(sorted, length, wanted + i, 1, positions + i);
    }
}

#endif

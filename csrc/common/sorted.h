/* Search in ascending numbers. On numbers that are out of order it may miss, but stays within them. */
#ifndef FS_SORTED_H
#define FS_SORTED_H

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

#endif

#include "wsd/scorer/bags.h"

#include <math.h>

#include "simd/rows.h"

#define LEAST_WEIGHT 1e-3f
enum { LOOK_AHEAD = 4 };

FS_INLINE void prefetch_ahead(const fs_bags *bags, int64_t bag, const float *table) {
    if (bag + LOOK_AHEAD >= bags->count) return;
    for (int i = 0; i < bags->size; i++) {
        int64_t row = bags->rows[(bag + LOOK_AHEAD) * bags->size + i];
        if (row >= 0) fs_row_prefetch(table + row * bags->dim, sizeof(float) * (size_t)bags->dim);
    }
}

void FS_VARIANT(fs_bag_dots)(const fs_bags *bags, const float *table, const float *owned, float *dots) {
    for (int64_t bag = 0, dim = bags->dim; bag < bags->count; bag++) {
        prefetch_ahead(bags, bag, table);
        dots[bag] = 0;
        for (int i = 0; i < bags->size; i++) {
            int64_t row = bags->rows[bag * bags->size + i];
            if (row >= 0) dots[bag] += fs_row_dot(table + row * dim, owned + bags->owners[bag] * dim, bags->dim);
        }
    }
}

void FS_VARIANT(fs_bag_sums)(const fs_bags *bags, const float *table, const float *weights, float *owned) {
    for (int64_t bag = 0, dim = bags->dim; bag < bags->count; bag++) {
        if (fabsf(weights[bag]) < LEAST_WEIGHT) continue;
        prefetch_ahead(bags, bag, table);
        for (int i = 0; i < bags->size; i++) {
            int64_t row = bags->rows[bag * bags->size + i];
            if (row >= 0) fs_row_add(owned + bags->owners[bag] * dim, table + row * dim, weights[bag], bags->dim);
        }
    }
}

void FS_VARIANT(fs_bag_steps)(const fs_bags *bags, float *table, float *squares, const float *weights,
                              const float *owned, float rate) {
    for (int64_t bag = 0, dim = bags->dim; bag < bags->count; bag++) {
        if (fabsf(weights[bag]) < LEAST_WEIGHT) continue;
        const float *direction = owned + bags->owners[bag] * dim;
        float square = weights[bag] * weights[bag] * fs_row_dot(direction, direction, bags->dim) / (float)dim;
        for (int i = 0; i < bags->size; i++) {
            int64_t row = bags->rows[bag * bags->size + i];
            if (row < 0) continue;
            squares[row] += square;
            fs_row_add(table + row * dim, direction, -rate * weights[bag] / sqrtf(squares[row]), bags->dim);
        }
    }
}

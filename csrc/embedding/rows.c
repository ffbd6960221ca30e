#include "embedding/rows.h"

#include <stdlib.h>
#include <string.h>

#include "common/random.h"

int fs_rows_open(fs_rows *rows, fs_table table, size_t stride) {
    *rows = (fs_rows){.homes[FS_SHARED] = table.values, .stride = stride, .hot = table.hot};
    rows->ready = calloc(table.hot + 1, 1);
    if (!rows->ready) return 0;
    rows->ready[table.hot] = 1;
    if (!table.hot) return 1;
    rows->homes[FS_COPIES] = aligned_alloc(64, table.hot * stride * sizeof(float));
    rows->originals = aligned_alloc(64, table.hot * stride * sizeof(float));
    return rows->homes[FS_COPIES] && rows->originals;
}

void fs_rows_close(fs_rows *rows) {
    free(rows->homes[FS_COPIES]);
    free(rows->originals);
    free(rows->ready);
}

void fs_rows_copy(fs_rows *rows, int32_t row) {
    size_t at = row * rows->stride, bytes = rows->stride * sizeof(float);
    memcpy(rows->homes[FS_COPIES] + at, rows->homes[FS_SHARED] + at, bytes);
    memcpy(rows->originals + at, rows->homes[FS_COPIES] + at, bytes); /* the shared row may have changed already */
    rows->ready[row] = 1;
}

static void merge_row(float *restrict shared, const float *copy, const float *original, size_t stride) {
    for (size_t i = 0; i < stride; i++) {
        float mine = copy[i] - original[i], theirs = shared[i] - original[i];
        float low = theirs < 0 ? theirs : 0, high = theirs > 0 ? theirs : 0;
        float done = mine < low ? low : mine; /* the part of mine that lies between zero and theirs */
        done = done > high ? high : done;
        shared[i] += mine - done;
    }
}

void fs_rows_merge(fs_rows *rows) {
    for (int32_t row = 0; row < rows->hot; row++) {
        if (!rows->ready[row]) continue;
        size_t at = row * rows->stride;
        merge_row(rows->homes[FS_SHARED] + at, rows->homes[FS_COPIES] + at, rows->originals + at, rows->stride);
        rows->ready[row] = 0;
        rows->shared_writes++;
    }
}

void fs_rows_randomise(float *values, size_t stride, int dim, int64_t first, int64_t last, float limit,
                       uint64_t seed) {
    float scale = 0x1p-31f * limit;
    for (int64_t row = first; row < last; row++) {
        uint64_t state = fs_random_stream(~seed, row);
        for (int i = 0; i < dim; i++) values[row * stride + i] = (int32_t)fs_random(&state) * scale;
    }
}

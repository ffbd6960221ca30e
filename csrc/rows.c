#include "rows.h"

#include <stdlib.h>
#include <string.h>

#include "random.h"

int fs_rows_open(fs_rows *rows, fs_table table, size_t stride) {
    *rows = (fs_rows){.shared = table.values, .stride = stride, .hot = table.hot};
    if (!table.hot) return 1;
    rows->copies = aligned_alloc(64, table.hot * stride * sizeof(float));
    rows->originals = aligned_alloc(64, table.hot * stride * sizeof(float));
    rows->loads = calloc(table.hot, sizeof(float));
    return rows->copies && rows->originals && rows->loads;
}

void fs_rows_close(fs_rows *rows) {
    free(rows->copies);
    free(rows->originals);
    free(rows->loads);
}

void fs_rows_copy(fs_rows *rows, int32_t row) {
    size_t at = row * rows->stride, bytes = rows->stride * sizeof(float);
    memcpy(rows->copies + at, rows->shared + at, bytes);
    memcpy(rows->originals + at, rows->copies + at, bytes); /* the shared row may have changed already */
}

void fs_rows_merge(fs_rows *rows, int threads, float safe_load) {
    for (int32_t row = 0; row < rows->hot; row++) {
        float load = rows->loads[row];
        if (load == 0) continue;
        float share = (load > safe_load ? load : safe_load) / (threads * load);
        if (share > 1) share = 1;
        for (size_t at = row * rows->stride, end = at + rows->stride; at < end; at++)
            rows->shared[at] += share * (rows->copies[at] - rows->originals[at]);
        rows->loads[row] = 0;
        rows->shared_writes++;
    }
}

void fs_rows_randomise(float *values, size_t stride, int dim, int64_t first, int64_t last, uint64_t seed) {
    float scale = 0x1p-31f / dim;
    for (int64_t row = first; row < last; row++) {
        uint64_t state = fs_random_stream(~seed, row);
        for (int i = 0; i < dim; i++) values[row * stride + i] = (int32_t)fs_random(&state) * scale;
    }
}

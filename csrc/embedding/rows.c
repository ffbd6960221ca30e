#include "embedding/rows.h"

#include <stdlib.h>
#include <string.h>

#include "common/random.h"

int fs_rows_open(fs_rows *rows, fs_table table, size_t stride) {
    *rows = (fs_rows){.homes[FS_SHARED] = table.values, .periods = table.periods, .stride = stride, .hot = table.hot};
    if (!table.hot) return 1;
    size_t bytes = table.hot * stride * sizeof(float);
    rows->homes[FS_COPIES] = aligned_alloc(64, bytes);
    rows->originals = aligned_alloc(64, bytes);
    rows->due = malloc(table.hot * sizeof *rows->due);
    if (!rows->homes[FS_COPIES] || !rows->originals || !rows->due) return 0;
    memcpy(rows->homes[FS_COPIES], table.values, bytes);
    memcpy(rows->originals, rows->homes[FS_COPIES], bytes); /* the table may have changed already */
    return 1;
}

void fs_rows_close(fs_rows *rows) {
    free(rows->homes[FS_COPIES]);
    free(rows->originals);
    free(rows->due);
}

void fs_rows_randomise(float *values, size_t stride, int dim, int64_t first, int64_t last, float limit,
                       uint64_t seed) {
    float scale = 0x1p-31f * limit;
    for (int64_t row = first; row < last; row++) {
        uint64_t state = fs_random_stream(~seed, row);
        for (int i = 0; i < dim; i++) values[row * stride + i] = (int32_t)fs_random(&state) * scale;
    }
}

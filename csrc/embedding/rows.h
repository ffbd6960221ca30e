/* One thread's view of a table of vectors, in which the first, hottest rows are private copies.
 *
 * Threads update the other rows in place and without locks. A hot row is copied on its first use after a merge,
 * and its change goes back to the table at the next merge. */
#ifndef FS_ROWS_H
#define FS_ROWS_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    float *values; /* rows of `stride` floats, each starting a cache line */
    int32_t hot;   /* how many of the first rows each thread copies */
} fs_table;

enum { FS_COPIES, FS_SHARED };

typedef struct {
    float *homes[2];  /* this thread's copies of the hot rows, and the shared table */
    float *originals; /* the hot rows as they were when they were copied */
    uint8_t *ready;   /* per hot row, whether it is copied; then one that is always set, for all other rows */
    size_t stride;
    int32_t hot;
    int64_t shared_writes;
} fs_rows;

/* Returns 0 if memory ran out. Either way, fs_rows_close frees what was allocated. */
int fs_rows_open(fs_rows *rows, fs_table table, size_t stride);
void fs_rows_close(fs_rows *rows);

void fs_rows_copy(fs_rows *rows, int32_t row);

/* Where to train the row until the next merge. Whether a row is hot cannot be predicted, so no branch asks. */
static inline float *fs_rows_use(fs_rows *rows, int32_t row) {
    int cold = row >= rows->hot;
    if (!rows->ready[row < rows->hot ? row : rows->hot]) fs_rows_copy(rows, row);
    rows->shared_writes += cold;
    return rows->homes[cold] + row * rows->stride;
}

/* Moves this thread's changes into the table. Threads correct the same stale error, so the sum of their changes
 * overshoots and diverges. Where the others have moved a value the same way meanwhile, only the excess is added. */
void fs_rows_merge(fs_rows *rows);

/* Fills rows first .. last - 1 evenly between -limit and limit. A row depends on the seed and its number alone. */
void fs_rows_randomise(float *values, size_t stride, int dim, int64_t first, int64_t last, float limit,
                       uint64_t seed);

#endif

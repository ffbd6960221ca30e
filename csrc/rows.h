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

typedef struct {
    float *shared;
    size_t stride;
    int32_t hot;
    float *copies;    /* the hot rows as this thread has trained them */
    float *originals; /* and as they were when it copied them */
    float *loads;     /* per hot row, the weight of the pairs trained since; 0 if it is not copied */
    int64_t shared_writes;
} fs_rows;

/* Returns 0 if memory ran out. Either way, fs_rows_close frees what was allocated. */
int fs_rows_open(fs_rows *rows, fs_table table, size_t stride);
void fs_rows_close(fs_rows *rows);

void fs_rows_copy(fs_rows *rows, int32_t row);

/* Where to train the row until the next merge. `load`, which is positive, is the weight of the pairs to come. */
static inline float *fs_rows_use(fs_rows *rows, int32_t row, float load) {
    if (row >= rows->hot) {
        rows->shared_writes++;
        return rows->shared + row * rows->stride;
    }
    if (rows->loads[row] == 0) fs_rows_copy(rows, row);
    rows->loads[row] += load;
    return rows->copies + row * rows->stride;
}

/* Adds this thread's changes to the table. All `threads` correct the same stale error, so their sum overshoots
 * once their loads on a row together pass `safe_load`. Past it, changes are scaled down, at most to their mean. */
void fs_rows_merge(fs_rows *rows, int threads, float safe_load);

/* Starts rows first .. last - 1 at small random values, which depend on the seed and the row alone. */
void fs_rows_randomise(float *values, size_t stride, int dim, int64_t first, int64_t last, uint64_t seed);

#endif

/* One thread's view of a table of vectors, in which the first, hottest rows are private copies.
 *
 * Threads update the other rows in place and without locks. A thread works in rounds, and merges each hot row with
 * the table every so many rounds: the rarer the row, the less often, so that each merge pays for many uses. */
#ifndef FS_EMBEDDING_ROWS_H
#define FS_EMBEDDING_ROWS_H

#include <stddef.h>
#include <stdint.h>

#include "common/isa.h"

typedef struct {
    float *values;          /* rows of `stride` floats, each starting a cache line */
    const int32_t *periods; /* per hot row, the rounds from one merge to the next; a power of two */
    int32_t hot;
} fs_table;

enum { FS_COPIES, FS_SHARED };

typedef struct {
    float *homes[2];  /* this thread's copies of the hot rows, and the shared table */
    float *originals; /* the hot rows as the last merge left them */
    const int32_t *periods;
    int32_t *due; /* scratch: the rows to merge */
    size_t stride;
    int32_t hot;
    int64_t shared_writes;
} fs_rows;

/* Copies the hot rows. Returns 0 if memory ran out. Either way, fs_rows_close frees what was allocated. */
int fs_rows_open(fs_rows *rows, fs_table table, size_t stride);
void fs_rows_close(fs_rows *rows);

/* Where to train the row. Whether a row is hot cannot be predicted, so no branch asks. */
static inline float *fs_rows_use(fs_rows *rows, int32_t row) {
    int cold = row >= rows->hot;
    rows->shared_writes += cold;
    return rows->homes[cold] + row * rows->stride;
}

enum { FS_LAST_ROUND = -1 }; /* in which every hot row is due */

/* Moves this thread's changes to the rows that are due into the table, and takes the other threads' changes in.
 * Threads correct the same stale error, so the sum of their changes overshoots and diverges. Where the others have
 * moved a value the same way meanwhile, the share `damping` of what they have done already is left out. */
FS_DECLARE_VARIANTS(void, fs_rows_merge, (fs_rows *rows, int64_t round, float damping));

/* Fills rows first .. last - 1 evenly between -limit and limit. A row depends on the seed and its number alone. */
void fs_rows_randomise(float *values, size_t stride, int dim, int64_t first, int64_t last, float limit,
                       uint64_t seed);

#endif

#include "embedding/rows.h"
#include "simd/vector.h"

enum { ROWS_AHEAD = 3 }; /* another core has most of these rows, and it can be 200 ns away */

FS_INLINE fs_vec lesser(fs_vec a, fs_vec b) { return fs_select(a < b, a, b); }
FS_INLINE fs_vec greater(fs_vec a, fs_vec b) { return fs_select(a > b, a, b); }

FS_INLINE void merge_row(const fs_rows *rows, size_t start, size_t ahead, float damping) {
    float *shared = rows->homes[FS_SHARED], *copies = rows->homes[FS_COPIES], *originals = rows->originals;
    const fs_vec zero = {0};
    for (size_t at = start, end = start + rows->stride; at < end; at += FS_LANES, ahead += FS_LANES) {
        fs_prefetch(shared + ahead), fs_prefetch(copies + ahead), fs_prefetch(originals + ahead);
        fs_vec original = fs_load(originals + at), current = fs_load(shared + at);
        fs_vec mine = fs_load(copies + at) - original, theirs = current - original;
        fs_vec done = lesser(greater(mine, lesser(theirs, zero)), greater(theirs, zero)); /* by them, of mine */
        fs_vec merged = current + (mine - damping * done);
        fs_store(shared + at, merged), fs_store(copies + at, merged), fs_store(originals + at, merged);
    }
}

void FS_VARIANT(fs_rows_merge)(fs_rows *rows, int64_t round, float damping) {
    int32_t *due = rows->due, count = 0;
    for (int32_t row = 0; row < rows->hot; row++) {
        due[count] = row;
        count += round == FS_LAST_ROUND || !((round + row) & (rows->periods[row] - 1));
    }
    for (int32_t i = 0; i < count; i++) {
        int32_t ahead = due[i + ROWS_AHEAD < count ? i + ROWS_AHEAD : i];
        merge_row(rows, due[i] * rows->stride, ahead * rows->stride, damping);
    }
    rows->shared_writes += count;
}

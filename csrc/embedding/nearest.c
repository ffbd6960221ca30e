#include "embedding/nearest.h"

enum { GROUP = 32 }; /* products that are dismissed at once, as nearly all are */

static inline int is_worse(float cosine, int64_t row, float other_cosine, int64_t other_row) {
    return cosine < other_cosine || (cosine == other_cosine && row > other_row);
}

static void replace_worst(float *cosines, int64_t *rows, int64_t count, float cosine, int64_t row) {
    int64_t at = 0;
    for (int64_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_worse(cosines[child + 1], rows[child + 1], cosines[child], rows[child]);
        if (!is_worse(cosines[child], rows[child], cosine, row)) break;
        cosines[at] = cosines[child], rows[at] = rows[child];
    }
    cosines[at] = cosine, rows[at] = row;
}

static inline int any_reaches(const float *products, const float *lengths, float bar) {
    int found = 0;
    for (int i = 0; i < GROUP; i++) found |= -(products[i] >= bar * lengths[i]);
    return found;
}

void fs_nearest_offer(const fs_nearest *best, const float *products, const float *lengths, int64_t first,
                      int64_t width) {
    lengths += first;
    for (int64_t query = 0; query < best->queries; query++, products += width) {
        float *cosines = best->cosines + query * best->count;
        int64_t *rows = best->rows + query * best->count;
        for (int64_t start = 0; start < width; start += GROUP) {
            if (start + GROUP <= width && !any_reaches(products + start, lengths + start, cosines[0])) continue;
            for (int64_t at = start; at < start + GROUP && at < width; at++) {
                float cosine = products[at] / lengths[at];
                if (cosine > cosines[0]) replace_worst(cosines, rows, best->count, cosine, first + at);
            }
        }
    }
}

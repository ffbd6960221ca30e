#include "wsd/surroundings.h"

#include "simd/rows.h"

static int32_t row_at(const fs_surroundings *text, int64_t token) { return text->row_of_form[text->form_ids[token]]; }

/* Adds the `count` tokens that lead away from `nearest` by `step`, and returns the sum of their scales. */
static float add_side(const fs_surroundings *text, int64_t nearest, int step, int64_t count, int32_t skipped,
                      float *sum) {
    float scales = 0;
    for (int64_t distance = 0; distance < count && distance < text->reach; distance++) {
        int32_t row = row_at(text, nearest + step * distance);
        if (row < 0 || row == skipped) continue;
        float scale = text->by_distance[distance] * text->weights[row] / text->lengths[row];
        fs_row_add(sum, text->words + (int64_t)row * text->dim, scale, text->dim);
        scales += scale;
    }
    return scales;
}

void FS_VARIANT(fs_sum_surroundings)(const fs_surroundings *text, const fs_document_span *places, int64_t count,
                                     float *sums) {
    for (const fs_document_span *at = places; at < places + count; at++, sums += text->dim) {
        int32_t own = at->end - at->first == 1 ? row_at(text, at->first) : -1;
        float scales = add_side(text, at->first - 1, -1, at->first - at->document_first, own, sums);
        scales += add_side(text, at->end, 1, at->document_end - at->end, own, sums);
        fs_row_add(sums, text->centre, -scales, text->dim);
    }
}

#include "wsd/experts/experts.h"

#include "common/sorted.h"
#include "simd/rows.h"
#include "wsd/experts/features.h"

void FS_VARIANT(fs_apply_experts)(const fs_experts *experts, const fs_instances *instances, const int64_t *chosen,
                                  const int64_t *order, const int64_t *bounds, const int32_t *candidates,
                                  float *margins) {
    int dim = instances->dim;
    for (int64_t turn = 0; turn < instances->count; turn++) {
        int64_t i = order[turn];
        const int64_t *senses = experts->sense_starts + chosen[i], *keys = experts->key_starts + chosen[i];
        const float *weights = experts->key_weights + experts->weight_starts[chosen[i]];
        if (turn + 1 < instances->count) {
            fs_row_prefetch(instances->features + instances->starts[order[turn + 1]], 256);
            fs_row_prefetch(instances->contexts + order[turn + 1] * dim, dim * sizeof(float));
        }
        int64_t rows[FS_MOST_FEATURES], count = instances->starts[i + 1] - instances->starts[i], known = 0;
        fs_find_hashes(experts->keys + keys[0], keys[1] - keys[0], instances->features + instances->starts[i], count,
                       rows);
        for (int64_t feature = 0; feature < count; feature++) {
            int64_t row = rows[feature];
            rows[known] = row * (senses[1] - senses[0]);
            known += row >= 0;
        }
        /* Both lists of senses ascend. */
        int64_t candidate = bounds[2 * i], end = bounds[2 * i + 1];
        for (int64_t sense = senses[0]; sense < senses[1]; sense++) {
            while (candidate < end && candidates[candidate] < experts->senses[sense]) candidate++;
            if (candidate == end || candidates[candidate] != experts->senses[sense]) continue;
            float margin = fs_row_dot(experts->context_weights + sense * dim, instances->contexts + i * dim, dim);
            for (int64_t feature = 0; feature < known; feature++) margin += weights[rows[feature] + sense - senses[0]];
            margins[candidate] = margin;
        }
    }
}

#include "embedding/huffman.h"

void fs_huffman_build(double *weights, int32_t leaves, int32_t *step_into, int64_t *starts) {
    /* Leaves and finished inner nodes are both sorted, so the lightest is at the end of one of the two. */
    int32_t leaf = leaves - 1, inner = leaves - 2;
    for (int32_t node = leaves - 2; node >= 0; node--) {
        weights[leaves + node] = 0;
        for (int branch = 0; branch < 2; branch++) {
            int take_leaf = leaf >= 0 && (inner == node || weights[leaf] <= weights[leaves + inner]);
            int32_t child = take_leaf ? leaf-- : leaves + inner--;
            weights[leaves + node] += weights[child];
            step_into[child] = 2 * node + branch;
        }
    }
    step_into[leaves > 1 ? leaves : 0] = -1;

    starts[0] = 0;
    for (leaf = 0; leaf < leaves; leaf++) {
        int depth = 0;
        for (int32_t step = step_into[leaf]; step >= 0; step = step_into[leaves + (step >> 1)]) depth++;
        starts[leaf + 1] = starts[leaf] + depth;
    }
}

void fs_huffman_paths(const int32_t *step_into, int32_t leaves, const int64_t *starts, int32_t *steps) {
    for (int32_t leaf = 0; leaf < leaves; leaf++) {
        int64_t at = starts[leaf + 1];
        for (int32_t step = step_into[leaf]; step >= 0; step = step_into[leaves + (step >> 1)])
            steps[--at] = step;
    }
}

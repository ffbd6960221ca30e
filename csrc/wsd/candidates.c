#include "wsd/candidates.h"

#include <math.h>

void fs_list_candidates(int64_t count, const int32_t *entries, const uint8_t *tags, const int32_t *entry_starts,
                        const uint8_t *capitalised, int64_t *starts, int32_t *senses) {
    int64_t listed = 0;
    for (int64_t target = 0; target < count; target++) {
        int32_t first = entry_starts[entries[target]], end = entry_starts[entries[target] + 1];
        starts[target] = listed;
        if (tags[target] == FS_NAME_TAG)
            for (int32_t sense = first; sense < end; sense++)
                if (capitalised[sense]) senses[listed++] = sense;
        if (listed == starts[target])
            for (int32_t sense = first; sense < end; sense++) senses[listed++] = sense;
    }
    starts[count] = listed;
}

void fs_normalise(float *values, int64_t count) {
    float total = 0;
    for (int64_t i = 0; i < count; i++) total += values[i];
    for (int64_t i = 0; i < count; i++) values[i] /= total;
}

void fs_rank_prior(float *probabilities, int64_t count) {
    for (int64_t i = 0; i < count; i++) probabilities[i] = 1.0f / (float)((i + 1) * (i + 1));
    fs_normalise(probabilities, count);
}

void fs_rank_priors(int64_t count, const int64_t *starts, float *probabilities) {
    for (int64_t target = 0; target < count; target++)
        fs_rank_prior(probabilities + starts[target], starts[target + 1] - starts[target]);
}

void fs_softmax(float *scores, int64_t count) {
    float highest = -INFINITY;
    for (int64_t i = 0; i < count; i++) highest = scores[i] > highest ? scores[i] : highest;
    for (int64_t i = 0; i < count; i++) scores[i] = expf(scores[i] - highest);
    fs_normalise(scores, count);
}

void fs_rank_candidates(int64_t count, const int64_t *starts, const float *probabilities, int64_t top,
                        int64_t *ranked) {
    for (int64_t target = 0; target < count; target++, ranked += top) {
        for (int64_t place = 0; place < top; place++) ranked[place] = -1;
        for (int64_t at = starts[target]; at < starts[target + 1]; at++) {
            if (!(probabilities[at] > 0)) continue;
            int64_t place = top;
            for (; place > 0 && (ranked[place - 1] < 0 || probabilities[ranked[place - 1]] < probabilities[at]); place--)
                if (place < top) ranked[place] = ranked[place - 1];
            if (place < top) ranked[place] = at;
        }
    }
}

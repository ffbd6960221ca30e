#include "analysis/classifier.h"

#include <math.h>

static float uniform(fs_learner *learner) {
    learner->random = learner->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (float)(learner->random >> 40) / (1 << 24);
}

static void update(float *restrict weights, float *restrict squares, const float *gradient, float rate) {
    for (int class = 0; class < FS_TAG_CLASSES; class++) {
        squares[class] += gradient[class] * gradient[class];
        weights[class] -= rate * gradient[class] / sqrtf(squares[class]);
    }
}

int fs_learn(fs_learner *learner, const fs_features *features, unsigned classes, unsigned right) {
    float whole[FS_TAG_CLASSES] = {0}, scores[FS_TAG_CLASSES] = {0}; /* without and with dropout */
    int kept[FS_MAX_FEATURES], kept_count = 0;
    for (int i = 0; i < features->count; i++) {
        size_t row = (size_t)features->rows[i] * FS_TAG_CLASSES;
        float share = uniform(learner) < learner->dropout ? 0 : 1 / (1 - learner->dropout);
        if (share) kept[kept_count++] = i;
        for (int class = 0; class < FS_TAG_CLASSES; class++) {
            if (i < features->narrow_count && class != features->narrow_class) continue;
            whole[class] += learner->weights[row + class];
            scores[class] += share * learner->weights[row + class];
        }
    }
    int best = __builtin_ctz(classes);
    for (int class = best; class < FS_TAG_CLASSES; class++)
        if (classes >> class & 1 && whole[class] > whole[best]) best = class;
    right &= classes;
    if (!right || right == classes) return best;

    /* The loss is minus the log of the summed probabilities of the right classes. */
    float gradient[FS_TAG_CLASSES], total = 0, total_right = 0;
    for (int class = 0; class < FS_TAG_CLASSES; class++) {
        float lead = fmaxf(fminf(scores[class] - scores[best], 40), -40);
        total += gradient[class] = classes >> class & 1 ? expf(lead) : 0;
        total_right += right >> class & 1 ? gradient[class] : 0;
    }
    if (total_right > 0.999f * total) return best;
    for (int class = 0; class < FS_TAG_CLASSES; class++)
        gradient[class] *= 1 / total - (right >> class & 1) / total_right;
    float narrow[FS_TAG_CLASSES] = {0};
    narrow[features->narrow_class] = gradient[features->narrow_class];
    for (int i = 0; i < kept_count; i++) {
        size_t row = (size_t)features->rows[kept[i]] * FS_TAG_CLASSES;
        update(learner->weights + row, learner->squared_gradients + row,
               kept[i] < features->narrow_count ? narrow : gradient, learner->rate);
    }
    return best;
}

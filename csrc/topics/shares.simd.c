#include "topics/shares.h"

#include <stdlib.h>

#include "simd/rows.h"

/* Shares shrink geometrically under EM, and arithmetic on denormal numbers is slow. */
static const float NEGLIGIBLE = 1e-9f;

/* Sets `shares` to the mean over the words of p(t|w) * lifts[t], which is scaled to sum to one for each word. */
static void average(const fs_topic_model *model, const int32_t *ids, int64_t count, const float *lifts,
                    float *shares) {
    int topics = model->topics;
    int64_t step = 1 + (count - 1) / model->most_tokens, words = 0;
    memset(shares, 0, topics * sizeof *shares);
    for (int64_t token = 0; token < count; token += step) {
        int32_t word = model->word_of_form[ids[token]];
        if (word < 0) continue;
        const float *row = model->word_topics + (size_t)word * topics;
        fs_row_add(shares, row, 1 / (fs_row_dot(row, lifts, topics) + NEGLIGIBLE), topics);
        words++;
    }
    for (int topic = 0; words && topic < topics; topic++) shares[topic] *= lifts[topic] / (float)words;
}

static void take_largest(float *all, int count, int top, int32_t *topics, float *shares) {
    for (int place = 0; place < top; place++) {
        int best = 0;
        for (int topic = 1; topic < count; topic++)
            if (all[topic] > all[best]) best = topic;
        topics[place] = all[best] > 0 ? best : -1;
        shares[place] = all[best] > 0 ? all[best] : 0;
        all[best] = 0;
    }
}

int FS_VARIANT(fs_top_topics)(const fs_topic_model *model, const int32_t *ids, const int64_t *starts, int64_t runs,
                              int top, int32_t *topics, float *shares) {
    int count = model->topics;
    float *all = malloc(2 * count * sizeof *all);
    if (!all) return -1;
    float *lifts = all + count;
    for (int64_t run = 0; run < runs; run++) {
        for (int step = 0; step <= model->refinements; step++) {
            for (int topic = 0; topic < count; topic++)
                lifts[topic] = step ? (all[topic] + NEGLIGIBLE) / model->priors[topic] : 1;
            average(model, ids + starts[run], starts[run + 1] - starts[run], lifts, all);
        }
        take_largest(all, count, top, topics + run * top, shares + run * top);
    }
    free(all);
    return 0;
}

/* How much of a run of tokens, such as a document or a sentence, belongs to each topic. */
#ifndef FS_TOPICS_SHARES_H
#define FS_TOPICS_SHARES_H

#include <stdint.h>

#include "common/isa.h"

typedef struct {
    int topics;
    const float *word_topics;   /* (words, topics): p(t|w) */
    const int32_t *word_of_form; /* -1 for a form that the topic model leaves out */
    int64_t most_tokens;         /* a longer run is read at even steps */
    /* With no refinements, a topic's share is the mean of p(t|w). Each refinement is a step of EM that puts the
     * run's own shares in place of the corpus's, which are `priors`. */
    int refinements;
    const float *priors;
} fs_topic_model;

/* For each run ids[starts[i]:starts[i + 1]], writes its `top` largest topics, in order, and their shares. Topics
 * with no share are -1. Returns 0, or -1 if memory ran out. */
FS_DECLARE_VARIANTS(int, fs_top_topics,
                    (const fs_topic_model *model, const int32_t *ids, const int64_t *starts, int64_t runs, int top,
                     int32_t *topics, float *shares));

static inline int fs_top_topics(int isa, const fs_topic_model *model, const int32_t *ids, const int64_t *starts,
                                int64_t runs, int top, int32_t *topics, float *shares) {
    return FS_CHOOSE(isa, fs_top_topics)(model, ids, starts, runs, top, topics, shares);
}

#endif

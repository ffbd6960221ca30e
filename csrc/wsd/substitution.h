/* L2R and S2C (Chen, Liu and Sun 2014, section 2.3). Each word of a sentence in turn takes the sense nearest to
 * the sum of the sentence's content words, and a sense that wins by a margin replaces its word in that sum. */
#ifndef FS_WSD_SUBSTITUTION_H
#define FS_WSD_SUBSTITUTION_H

#include "common/isa.h"
#include "wsd/candidates.h"

typedef struct {
    int dim;
    int64_t word_stride; /* in floats */
    /* Word w adds weights[w] * (words[w] - centre) / lengths[w] to a context; its sense s, weights[w] * senses[s]. */
    const float *words, *centre, *weights, *lengths;
    const float *senses;
    const int32_t *row_of_sense; /* -1 for a sense without a vector */
    float focus; /* how many more times a word counts in its own context */
    float margin, temperature;
    int fewest_first; /* S2C if set, else L2R */
    int backoff;      /* whether the first sense is taken when the margin test fails */
} fs_substitution;

typedef struct {
    int64_t sentence_count;
    const int64_t *sentence_starts;
    const int32_t *rows; /* per token, its word vector or -1 */
    const uint8_t *tags, *widths;
} fs_sentences;

/* Writes a probability for each candidate and, for each target, the sense that passed the margin test or -1.
 * Returns 0, or -1 if memory ran out. */
FS_DECLARE_VARIANTS(int, fs_substitute,
                    (const fs_substitution *method, const fs_sentences *text, const fs_candidates *candidates,
                     float *probabilities, int32_t *confident));

static inline int fs_substitute(int isa, const fs_substitution *method, const fs_sentences *text,
                                const fs_candidates *candidates, float *probabilities, int32_t *confident) {
    return FS_CHOOSE(isa, fs_substitute)(method, text, candidates, probabilities, confident);
}

#endif

/* One linear classifier over hashed features makes all of the analyser's choices: the part of speech, which
   of two lemmas, and whether some words are one lemma. A set of classes is a bit mask. */
#ifndef FS_ANALYSIS_CLASSIFIER_H
#define FS_ANALYSIS_CLASSIFIER_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { FS_ROW_BITS = 17, FS_TAG_CLASSES = 16, FS_MAX_FEATURES = 64 };

typedef struct { int16_t of[FS_TAG_CLASSES]; } fs_scores;

typedef struct {
    uint32_t rows[FS_MAX_FEATURES];
    int count;
    int narrow_count, narrow_class; /* the first rows speak for this one class alone */
    uint32_t next_template;
} fs_features;

/* Multinomial logistic regression, by AdaGrad with dropout. Both tables are (rows, FS_TAG_CLASSES). */
typedef struct {
    float *weights, *squared_gradients;
    float rate, dropout;
    uint64_t random;
} fs_learner;

/* Each kind of choice numbers its templates from its own start. */
enum { FS_FORM_FEATURES = 1 << 8, FS_TAG_FEATURES = 2 << 8, FS_LEMMA_FEATURES = 3 << 8, FS_PHRASE_FEATURES = 4 << 8 };

static inline void fs_features_start(fs_features *features, uint32_t first_template) {
    features->count = features->narrow_count = features->narrow_class = 0;
    features->next_template = first_template;
}

/* Adds the conjunction of three values, under the next template. */
static inline void fs_add(fs_features *features, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t hash = features->next_template++ * 0x9E3779B1u + a * 0x85EBCA6Bu + b * 0xC2B2AE35u + c * 0x27D4EB2Fu;
    features->rows[features->count++] = (hash ^ hash >> 15) * 0x2C1B3C6Du >> (32 - FS_ROW_BITS);
}

/* `scores` plus the features' rows. At most 2 * FS_MAX_FEATURES bytes are ever added, so nothing overflows. */
static inline fs_scores fs_score(const int8_t *weights, const fs_features *features, fs_scores scores) {
    typedef int16_t wide __attribute__((vector_size(16)));
    typedef uint16_t unsigned_wide __attribute__((vector_size(16)));
    /* Shifts widen the even and the odd bytes (little-endian), which every instruction set does quickly. */
    wide low = {0}, high = {0}, row;
    for (int i = features->narrow_count; i < features->count; i++) {
        memcpy(&row, weights + (size_t)features->rows[i] * FS_TAG_CLASSES, sizeof row);
        low += (wide)((unsigned_wide)row << 8) >> 8;
        high += row >> 8;
    }
    for (int pair = 0; pair < FS_TAG_CLASSES / 2; pair++) {
        scores.of[2 * pair] += low[pair];
        scores.of[2 * pair + 1] += high[pair];
    }
    for (int i = 0; i < features->narrow_count; i++)
        scores.of[features->narrow_class] +=
            weights[(size_t)features->rows[i] * FS_TAG_CLASSES + features->narrow_class];
    return scores;
}

static inline int fs_best(const fs_scores *scores, unsigned classes) {
    int32_t best = INT32_MIN; /* a score, with its class in the low bits */
    for (; classes; classes &= classes - 1) {
        int class = __builtin_ctz(classes);
        int32_t ranked = scores->of[class] * FS_TAG_CLASSES + class;
        best = ranked > best ? ranked : best;
    }
    return best & (FS_TAG_CLASSES - 1);
}

/* Returns the best of `classes`, then moves the weights towards those that are `right`, if there are any. */
int fs_learn(fs_learner *learner, const fs_features *features, unsigned classes, unsigned right);

#endif

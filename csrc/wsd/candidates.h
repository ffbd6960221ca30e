/* The senses that each word of a text may have, and the choice among them. Every disambiguator starts and ends here. */
#ifndef FS_WSD_CANDIDATES_H
#define FS_WSD_CANDIDATES_H

#include <stdint.h>

/* Mirrors fastsense.text.tokens.Tag, as far as the disambiguators need it. */
enum { FS_LAST_CONTENT_TAG = 4, FS_NAME_TAG = 4 };

/* Target i is the entry at token positions[i]; its candidates are senses[starts[i]:starts[i + 1]]. */
typedef struct {
    int64_t count;
    const int64_t *positions;
    const int64_t *starts;
    const int32_t *senses;
} fs_candidates;

/* Fills `starts` and `senses`, which has room for all senses of all entries. A name is offered only the senses
 * that are written with a capital, unless its entry has none. */
void fs_list_candidates(int64_t count, const int32_t *entries, const uint8_t *tags, const int32_t *entry_starts,
                        const uint8_t *capitalised, int64_t *starts, int32_t *senses);

/* Probabilities for when the context says nothing: they fall with the square of the sense's rank. */
void fs_rank_prior(float *probabilities, int64_t count);
void fs_rank_priors(int64_t count, const int64_t *starts, float *probabilities);

/* Scales values to a sum of one. */
void fs_normalise(float *values, int64_t count);

/* Turns scores into probabilities, in place. */
void fs_softmax(float *scores, int64_t count);

/* Writes where each target's `top` most probable candidates are, best first and earlier senses first among
 * equals, and -1 once those with a probability above zero run out. */
void fs_rank_candidates(int64_t count, const int64_t *starts, const float *probabilities, int64_t top,
                        int64_t *ranked);

#endif

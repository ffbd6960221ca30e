/* The binary features of a word in its context, as in IMS (Zhong and Ng 2010). A feature is a 32-bit hash of its
 * kind and its value. Saved experts hold these keys, so a change to any of them needs a new model format. */
#ifndef FS_WSD_EXPERTS_FEATURES_H
#define FS_WSD_EXPERTS_FEATURES_H

#include "common/strings_table.h"
#include "wsd/experts/targets.h"

enum {
    FS_SURROUNDING_REACH = 100, /* tokens to either side, so that an endless sentence costs no more than a long one */
    FS_RELATION_VALUES = 3,
    FS_MOST_FEATURES = 2 * FS_SURROUNDING_REACH + 32,
};

/* Each array has an item for each token, unless it says otherwise. */
typedef struct {
    const int32_t *ids;
    const uint64_t *spellings; /* per form, a hash of it in lower case */
    const uint8_t *tags;
    const int32_t *lemmas;     /* a number that is the same in every text, or -1 */
    const int64_t *repeats;    /* see fs_find_repeats */
    const int64_t *reaches;    /* (sentences, 2): the tokens of each sentence and of its neighbours in the document */
    const uint64_t *relations; /* (tokens, FS_RELATION_VALUES), from a parser; or NULL */
} fs_feature_text;

void fs_hash_spellings(const fs_strings *strings, uint64_t *hashes);

/* Writes, for each token that can be a surrounding word, the last one before it that is the same word, or -1; and for
 * any other token, itself. Returns 0, or -1 if memory ran out. */
int fs_find_repeats(const fs_feature_text *text, int64_t tokens, int64_t *repeats);

/* Target i gets keys[starts[i]:starts[i + 1]]. `keys` has room for FS_MOST_FEATURES a target. */
void fs_extract_features(const fs_feature_text *text, const fs_targets *targets, int64_t *starts, uint32_t *keys);

#endif

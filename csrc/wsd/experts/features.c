#include "wsd/experts/features.h"

#include <stdlib.h>

#include "common/random.h"
#include "wsd/candidates.h"

enum { NEAR = 3, COLLOCATION_COUNT = 11 };
enum { SURROUNDING, TAG, COLLOCATION = TAG + 2 * NEAR + 1, RELATION = COLLOCATION + COLLOCATION_COUNT,
       SPELLING = RELATION + FS_RELATION_VALUES };

/* Each is the words from one distance to another, without the target. */
static const int8_t COLLOCATIONS[COLLOCATION_COUNT][2] = {
    {-2, -2}, {-1, -1}, {1, 1}, {2, 2}, {-2, -1}, {-1, 1}, {1, 2}, {-3, -1}, {-2, 1}, {-1, 2}, {1, 3},
};

static const uint64_t OUTSIDE = UINT64_MAX; /* the value beyond either end of the sentence */

static uint32_t key_of(int kind, uint64_t value) { return (uint32_t)fs_random_stream(kind, value); }

/* FNV-1a. The hash of strings_table.h is free to change, and this one is not. */
void fs_hash_spellings(const fs_strings *strings, uint64_t *hashes) {
    for (int32_t string = 0; string < strings->count; string++) {
        uint64_t hash = 0xCBF29CE484222325u;
        for (uint32_t at = strings->starts[string]; at < strings->starts[string + 1]; at++)
            hash = (hash ^ strings->bytes[at]) * 0x100000001B3u;
        hashes[string] = hash;
    }
}

static uint64_t word_at(const fs_feature_text *text, int64_t token) {
    return text->lemmas[token] >= 0 ? (uint64_t)text->lemmas[token] : text->spellings[text->ids[token]];
}

int fs_find_repeats(const fs_feature_text *text, int64_t tokens, int64_t *repeats) {
    size_t mask = 1;
    while (mask < (size_t)tokens) mask = 2 * mask + 1;
    int64_t *latest = calloc(mask + 1, sizeof *latest); /* open addressing; holds token + 1 */
    if (!latest) return -1;
    for (int64_t token = 0; token < tokens; token++) {
        repeats[token] = token;
        if (text->tags[token] > FS_LAST_CONTENT_TAG) continue;
        uint64_t word = word_at(text, token);
        size_t slot = fs_mix(word) & mask;
        while (latest[slot] && word_at(text, latest[slot] - 1) != word) slot = (slot + 1) & mask;
        repeats[token] = latest[slot] - 1;
        latest[slot] = token + 1;
    }
    free(latest);
    return 0;
}

static uint32_t *add_neighbours(const fs_feature_text *text, fs_place place, uint32_t *key) {
    uint64_t spellings[2 * NEAR + 1];
    for (int distance = -NEAR; distance <= NEAR; distance++) {
        int64_t token = fs_token_at(place, distance);
        spellings[NEAR + distance] = token < 0 ? OUTSIDE : text->spellings[text->ids[token]];
        *key++ = key_of(TAG + NEAR + distance, token < 0 ? OUTSIDE : text->tags[token]);
    }
    /* Our parts of speech do not tell tense or number, which the target's own spelling does. */
    *key++ = key_of(SPELLING, spellings[NEAR]);
    for (int kind = 0; kind < COLLOCATION_COUNT; kind++) {
        uint64_t words = 0;
        for (int distance = COLLOCATIONS[kind][0]; distance <= COLLOCATIONS[kind][1]; distance++)
            if (distance) words = fs_random_stream(words, spellings[NEAR + distance]);
        *key++ = key_of(COLLOCATION + kind, words);
    }
    return key;
}

/* The target is among them, so every instance of a word has one feature in common, which serves as a bias. */
static uint32_t *add_surrounding(const fs_feature_text *text, int64_t position, const int64_t *reach, uint32_t *key) {
    int64_t first = position - FS_SURROUNDING_REACH, end = position + FS_SURROUNDING_REACH + 1;
    first = first > reach[0] ? first : reach[0];
    end = end < reach[1] ? end : reach[1];
    for (int64_t token = first; token < end; token++) {
        *key = key_of(SURROUNDING, word_at(text, token));
        key += text->repeats[token] < first;
    }
    return key;
}

void fs_extract_features(const fs_feature_text *text, const fs_targets *targets, int64_t *starts, uint32_t *keys) {
    uint32_t *key = keys;
    starts[0] = 0;
    for (int64_t target = 0; target < targets->count; target++) {
        fs_place place = fs_place_of(targets, target);
        key = add_neighbours(text, place, key);
        key = add_surrounding(text, place.first, text->reaches + 2 * targets->sentences[target], key);
        for (int value = 0; text->relations && value < FS_RELATION_VALUES; value++)
            *key++ = key_of(RELATION + value, text->relations[place.first * FS_RELATION_VALUES + value]);
        starts[target + 1] = key - keys;
    }
}

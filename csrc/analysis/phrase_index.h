/* Finds multiword lemmas by a running hash that skips spaces, hyphens and underscores, so that
   "well known", "well-known" and "well_known" are alike. */
#ifndef FS_ANALYSIS_PHRASE_INDEX_H
#define FS_ANALYSIS_PHRASE_INDEX_H

#include "analysis/lexicon.h"

#define FS_NO_WORDS UINT64_C(0xCBF29CE484222325)

static inline bool fs_is_gap(uint8_t byte) { return byte == '_' || byte == '-' || byte == ' '; }

static inline uint64_t fs_phrase_extend(uint64_t hash, const uint8_t *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (!fs_is_gap(text[i])) hash = (hash ^ text[i]) * UINT64_C(0x100000001B3);
    return hash;
}

static inline uint64_t fs_phrase_extend_by(uint64_t hash, const fs_strings *strings, int32_t position) {
    return fs_phrase_extend(hash, fs_string_at(strings, position), fs_string_length(strings, position));
}

/* One of 31 bits, by a word's first letters. Most pairs of words are ruled out by these, with no search. */
static inline uint8_t fs_word_bit(const uint8_t *text, size_t length) {
    uint32_t hash = 0;
    for (size_t i = 0; i < length && i < 3 && !fs_is_gap(text[i]); i++) hash = 67 * hash + text[i];
    return hash % 31;
}

/* An upper bound on the slots that `fs_phrase_index` fills. */
size_t fs_phrase_count(const fs_strings *lemmas);

/* `slots` has mask + 1 items, all zero, and more than `fs_phrase_count`. */
void fs_phrase_index(const fs_strings *lemmas, fs_phrase_slot *slots, uint32_t mask);

/* Offers `entries` those of the lemmas with this hash, in the parts of speech whose bits are in `tags`.
   Returns the bits of the words that come next in longer lemmas. */
uint32_t fs_phrase_find(const fs_lexicon *lexicon, uint64_t hash, unsigned tags, int32_t entries[FS_OPEN_TAGS]);

#endif

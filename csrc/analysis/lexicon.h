/* What the lemmatiser knows of an inventory, and the entries that a spelling could stand for. */
#ifndef FS_ANALYSIS_LEXICON_H
#define FS_ANALYSIS_LEXICON_H

#include <stdbool.h>

#include "analysis/tags.h"
#include "common/strings_table.h"

/* As `EntryKind` and `WordKind` in fastsense/text/lexicon.py. */
enum { FS_COMMON = 1, FS_NAMED = 2, FS_MOSTLY_NAMED = 4, FS_SOMEONE = 8, FS_ANYONE = 16,
       FS_OFTEN_A_NAME = 32 };
enum { FS_FUNCTION_WORD = 1, FS_ONLY_ENGLISH = 2, FS_FOREIGN = 4, FS_TITLE = 8,
       FS_SENSELESS = 16, FS_ACRONYM = 32 };

typedef struct {
    uint32_t check; /* part of the hash; 0 in a free slot */
    int32_t lemma;  /* negative if the words only begin lemmas; the other bits are then their next words' */
} fs_phrase_slot;

typedef struct {
    fs_strings lemmas;
    const int32_t *lemma_entries; /* (lemmas, FS_OPEN_TAGS) */
    const int32_t *entry_lemmas;
    const uint16_t *entry_counts;
    const uint8_t *entry_kinds;
    fs_strings exception_forms;
    const uint8_t *exception_pos;
    const int32_t *exception_entries;
    fs_strings listed_words;
    const uint8_t *listed_kinds;
    const fs_phrase_slot *phrases;
    uint32_t phrase_mask;
} fs_lexicon;

/* Entries, or -1. */
typedef struct {
    int32_t own[FS_OPEN_TAGS];  /* the spelling is the lemma */
    int32_t base[FS_OPEN_TAGS]; /* the spelling is an inflection of the lemma */
    int32_t name;               /* a noun that is written with a capital */
    uint32_t next_words;        /* the `fs_word_bit`s of the words that follow it in multiword lemmas */
    uint8_t word_bits[2];       /* its own bit and its singular's, as positions */
    uint8_t word_kind;
} fs_form_entries;

static inline int32_t fs_entry_count(const fs_lexicon *lexicon, int32_t entry) {
    return entry < 0 ? -1 : lexicon->entry_counts[entry];
}

static inline unsigned fs_entry_kind(const fs_lexicon *lexicon, int32_t entry) {
    return entry < 0 ? 0 : lexicon->entry_kinds[entry];
}

/* Replaces `*kept` if it is -1 or was tagged less often. */
static inline void fs_keep_commoner(const fs_lexicon *lexicon, int32_t *kept, int32_t entry) {
    if (fs_entry_count(lexicon, entry) > fs_entry_count(lexicon, *kept)) *kept = entry;
}

static inline bool fs_ends_with(const uint8_t *text, size_t length, const char *ending) {
    size_t size = strlen(ending);
    return length >= size && !memcmp(text + length - size, ending, size);
}

/* Fills one item of `candidates` for each of the lower-case spellings. */
void fs_find_candidates(const fs_lexicon *lexicon, const fs_strings *lowered, fs_form_entries *candidates);

#endif

#include "analysis/phrase_index.h"

/* The tokeniser also cuts before the apostrophe of "bachelor's degree". */
static bool ends_word(uint8_t byte) { return fs_is_gap(byte) || byte == '\''; }

static uint32_t check_of(uint64_t mixed) { return (uint32_t)(mixed >> 32) | 1; }

size_t fs_phrase_count(const fs_strings *lemmas) {
    size_t gaps = 0;
    for (size_t i = 0; i < lemmas->starts[lemmas->count]; i++) gaps += ends_word(lemmas->bytes[i]);
    return 2 * gaps;
}

static void insert(fs_phrase_slot *slots, uint32_t mask, uint64_t hash, int32_t lemma) {
    uint64_t mixed = fs_mix(hash);
    uint32_t at = mixed & mask, check = check_of(mixed);
    /* Lemmas that begin alike share a slot. */
    while (slots[at].check && (slots[at].check != check || slots[at].lemma >= 0 || lemma >= 0)) at = (at + 1) & mask;
    slots[at] = (fs_phrase_slot){check, slots[at].lemma | lemma};
}

void fs_phrase_index(const fs_strings *lemmas, fs_phrase_slot *slots, uint32_t mask) {
    for (int32_t lemma = 0; lemma < lemmas->count; lemma++) {
        const uint8_t *text = fs_string_at(lemmas, lemma);
        size_t length = fs_string_length(lemmas, lemma), done = 0;
        uint64_t hash = FS_NO_WORDS;
        for (size_t i = 1; i < length; i++) {
            if (!ends_word(text[i])) continue;
            hash = fs_phrase_extend(hash, text + done, i - done);
            size_t next = i + fs_is_gap(text[i]);
            insert(slots, mask, hash, INT32_MIN | 1 << fs_word_bit(text + next, length - next));
            done = i;
        }
        if (done) insert(slots, mask, fs_phrase_extend(hash, text + done, length - done), lemma);
    }
}

uint32_t fs_phrase_find(const fs_lexicon *lexicon, uint64_t hash, unsigned tags, int32_t entries[FS_OPEN_TAGS]) {
    uint64_t mixed = fs_mix(hash);
    uint32_t mask = lexicon->phrase_mask;
    uint32_t next_words = 0;
    for (uint32_t at = mixed & mask; lexicon->phrases[at].check; at = (at + 1) & mask) {
        fs_phrase_slot slot = lexicon->phrases[at];
        if (slot.check != check_of(mixed)) continue;
        if (slot.lemma < 0) {
            next_words = slot.lemma & INT32_MAX;
            continue;
        }
        const int32_t *found = lexicon->lemma_entries + (size_t)slot.lemma * FS_OPEN_TAGS;
        for (int pos = 0; pos < FS_OPEN_TAGS; pos++)
            if (tags >> pos & 1) fs_keep_commoner(lexicon, &entries[pos], found[pos]);
    }
    return next_words;
}

/* Numbers the distinct spellings in one block of text, in order of first use. */
#ifndef FS_TEXT_INTERNER_H
#define FS_TEXT_INTERNER_H

#include "common/buffer.h"
#include "common/strings_table.h"

/* Most words fit in `head`, so finding one reads a single cache line. */
typedef struct {
    uint64_t head;  /* the first eight bytes, padded with zeros */
    uint32_t size;  /* plus one; zero in a free slot */
    int32_t id;
} fs_spelling;

typedef struct {
    fs_buffer bytes, starts; /* as in fs_strings */
    fs_spelling *slots;
    int shift;               /* takes a hash to a slot */
    int32_t count;
} fs_interner;

/* Starts a zeroed interner, with room for what `text_size` bytes usually hold. False without memory. */
bool fs_interner_start(fs_interner *interner, size_t text_size);

int32_t fs_interner_add(fs_interner *interner, fs_spelling *slot, uint64_t head, const uint8_t *text, size_t size);

static inline size_t fs_interner_home(const fs_interner *interner, uint64_t head, const uint8_t *text, size_t size) {
    for (size_t at = 8; at < size; at += 8) head = fs_mix(head) ^ fs_load8(text + (at + 8 < size ? at : size - 8));
    return head * 0x9E3779B97F4A7C15u >> interner->shift;
}

/* The id of a spelling. Bytes may be read up to `limit`, which is at or past its end. */
static inline __attribute__((always_inline)) int32_t fs_intern(fs_interner *interner, const uint8_t *text,
                                                               size_t size, const uint8_t *limit) {
    static const uint64_t MASKS[] = {0, 0xFF, 0xFFFF, 0xFFFFFF, 0xFFFFFFFF, 0xFFFFFFFFFF, 0xFFFFFFFFFFFF,
                                     0xFFFFFFFFFFFFFF, UINT64_MAX};
    uint64_t head = 0;
    if (__builtin_expect(limit - text >= 8, 1)) head = fs_load8(text) & MASKS[size < 8 ? size : 8];
    else for (size_t at = size; at--;) head = head << 8 | text[at];
    for (size_t at = fs_interner_home(interner, head, text, size);; at = (at + 1) & UINT64_MAX >> interner->shift) {
        fs_spelling *slot = &interner->slots[at];
        if (slot->head == head && slot->size == size + 1) {
            if (size <= 8) return slot->id;
            const uint8_t *known = interner->bytes.data + ((const uint32_t *)interner->starts.data)[slot->id];
            if (fs_load8(known + size - 8) == fs_load8(text + size - 8) && (size <= 16 || !memcmp(known, text, size)))
                return slot->id;
        }
        if (!slot->size) return fs_interner_add(interner, slot, head, text, size);
    }
}

/* Adds the uses of each id to `counts`. */
void fs_count_ids(const int32_t *ids, size_t size, int64_t *counts);

/* Replaces each id by new_ids[id]. */
void fs_renumber(int32_t *ids, size_t size, const int32_t *new_ids);

#endif

#include "text/interner.h"

static size_t slot_count(const fs_interner *interner) { return (size_t)1 << (64 - interner->shift); }

bool fs_interner_start(fs_interner *interner, size_t text_size) {
    interner->shift = 64 - 6;
    while (interner->shift > 64 - 16 && slot_count(interner) < text_size / 8) interner->shift--;
    interner->slots = calloc(slot_count(interner), sizeof *interner->slots);
    fs_append32(&interner->starts, 0);
    return interner->slots && !interner->starts.failed;
}

static bool grow(fs_interner *interner) {
    size_t old_count = slot_count(interner);
    fs_spelling *old = interner->slots, *slots = calloc(2 * old_count, sizeof *slots);
    if (!slots) return false;
    interner->slots = slots;
    interner->shift--;
    const uint32_t *starts = (const uint32_t *)interner->starts.data;
    for (const fs_spelling *moved = old; moved < old + old_count; moved++) {
        if (!moved->size) continue;
        size_t at = fs_interner_home(interner, moved->head, interner->bytes.data + starts[moved->id], moved->size - 1);
        while (slots[at].size) at = (at + 1) & (2 * old_count - 1);
        slots[at] = *moved;
    }
    free(old);
    return true;
}

int32_t fs_interner_add(fs_interner *interner, fs_spelling *slot, uint64_t head, const uint8_t *text, size_t size) {
    fs_buffer *bytes = &interner->bytes;
    if (bytes->size + size >= UINT32_MAX) bytes->failed = true;
    if (bytes->failed || !fs_reserve(bytes, size) || !fs_reserve(&interner->starts, sizeof(uint32_t))) return 0;
    fs_append(bytes, text, size);
    fs_append32(&interner->starts, (uint32_t)bytes->size);
    int32_t id = interner->count++;
    *slot = (fs_spelling){head, (uint32_t)size + 1, id};
    if ((size_t)interner->count > slot_count(interner) / 2 && !grow(interner)) bytes->failed = true;
    return id;
}

void fs_count_ids(const int32_t *ids, size_t size, int64_t *counts) {
    for (size_t i = 0; i < size; i++) counts[ids[i]]++;
}

void fs_renumber(int32_t *ids, size_t size, const int32_t *new_ids) {
    for (size_t i = 0; i < size; i++) ids[i] = new_ids[ids[i]];
}

#include "common/strings_table.h"

/* The slot where a search for a string of `wanted` begins. */
static const int32_t *home(const fs_strings *strings, const fs_strings *wanted, int32_t position) {
    uint64_t hash = fs_hash(fs_string_at(wanted, position), fs_string_length(wanted, position));
    return &strings->slots[hash & strings->slot_mask];
}

void fs_strings_index(fs_strings strings, int32_t *slots) {
    memset(slots, -1, ((size_t)strings.slot_mask + 1) * sizeof *slots);
    strings.slots = slots;
    /* Backwards, so that the first of equal strings wins. */
    for (int32_t i = strings.count; i-- > 0;) {
        if (i >= 16) __builtin_prefetch(home(&strings, &strings, i - 16));
        slots[fs_strings_slot(&strings, fs_string_at(&strings, i), fs_string_length(&strings, i))] = i;
    }
}

void fs_strings_find_all(const fs_strings *strings, const fs_strings *wanted, int32_t *positions) {
    /* A search reads a slot, an offset and the bytes, each a likely cache miss. In a batch, the misses overlap. */
    enum { BATCH = 32 };
    for (int32_t first = 0; first < wanted->count; first += BATCH) {
        int32_t count = wanted->count - first < BATCH ? wanted->count - first : BATCH, *found = positions + first;
        const int32_t *homes[BATCH];
        for (int32_t i = 0; i < count; i++) __builtin_prefetch(homes[i] = home(strings, wanted, first + i));
        for (int32_t i = 0; i < count; i++) {
            found[i] = __atomic_load_n(homes[i], __ATOMIC_ACQUIRE);
            __builtin_prefetch(&strings->starts[found[i] + 1]);
        }
        for (int32_t i = 0; i < count; i++)
            if (found[i] >= 0) __builtin_prefetch(fs_string_at(strings, found[i]));
        for (int32_t i = 0; i < count; i++) {
            const uint8_t *text = fs_string_at(wanted, first + i);
            size_t length = fs_string_length(wanted, first + i);
            if (found[i] >= 0 && !fs_string_is(strings, found[i], text, length)) {
                uint32_t slot = fs_strings_slot(strings, text, length);
                found[i] = __atomic_load_n(&strings->slots[slot], __ATOMIC_ACQUIRE);
                /* Another thread may have just filled a free slot with some other string. */
                if (found[i] >= 0 && !fs_string_is(strings, found[i], text, length)) found[i] = -1;
            }
        }
    }
}

int32_t fs_strings_add(fs_strings strings, const fs_strings *wanted, int32_t *positions) {
    for (int32_t i = 0; i < wanted->count; i++) {
        if (wanted->count - i > 64 && positions[i + 64] < 0) __builtin_prefetch(home(&strings, wanted, i + 64));
        if (positions[i] >= 0) continue;
        const uint8_t *text = fs_string_at(wanted, i);
        size_t length = fs_string_length(wanted, i);
        int32_t *slot = (int32_t *)&strings.slots[fs_strings_slot(&strings, text, length)];
        if (*slot < 0) {
            uint32_t *start = (uint32_t *)&strings.starts[strings.count];
            memcpy((uint8_t *)strings.bytes + start[0], text, length);
            start[1] = start[0] + (uint32_t)length;
            __atomic_store_n(slot, strings.count++, __ATOMIC_RELEASE);
        }
        positions[i] = *slot;
    }
    return strings.count;
}

void fs_strings_gather(const fs_strings *strings, const int32_t *positions, size_t count, uint8_t *bytes) {
    for (size_t i = 0; i < count; i++) {
        size_t length = fs_string_length(strings, positions[i]);
        memcpy(bytes, fs_string_at(strings, positions[i]), length);
        bytes += length;
    }
}

size_t fs_strings_lower_ascii(const fs_strings *strings, uint8_t *bytes, int32_t *beyond_ascii) {
    const uint8_t *text = strings->bytes;
    size_t size = strings->starts[strings->count], found = 0;
    for (size_t at = 0; at < size; at++) bytes[at] = text[at] + ((uint8_t)(text[at] - 'A') < 26 ? 32 : 0);
    int32_t position = 0;
    for (size_t at = 0; at < size; at++) {
        if (text[at] < 128) continue;
        while (strings->starts[position + 1] <= at) position++;
        beyond_ascii[found++] = position;
        at = strings->starts[position + 1] - 1;
    }
    return found;
}

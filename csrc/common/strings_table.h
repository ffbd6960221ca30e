/* A list of UTF-8 strings as flat arrays, with an open-addressing index from string to position. */
#ifndef FS_COMMON_STRINGS_TABLE_H
#define FS_COMMON_STRINGS_TABLE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const uint8_t *bytes;
    const uint32_t *starts; /* count + 1 offsets into bytes */
    int32_t count;
    const int32_t *slots; /* positions, -1 where free; NULL if the caller never searches */
    uint32_t slot_mask;   /* the number of slots, a power of two above count, minus one */
} fs_strings;

static inline uint64_t fs_mix(uint64_t value) {
    value = (value ^ (value >> 32)) * 0x9E3779B97F4A7C15u;
    return value ^ (value >> 29);
}

static inline uint64_t fs_load8(const uint8_t *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* A number made of the last eight bytes, or of all if there are fewer, without a loop. */
static inline uint64_t fs_last_bytes(const uint8_t *text, size_t length) {
    if (length >= 8) return fs_load8(text + length - 8);
    if (length < 4) return length ? text[0] | text[length / 2] << 8 | text[length - 1] << 16 : 0;
    uint32_t first, last;
    memcpy(&first, text, 4);
    memcpy(&last, text + length - 4, 4);
    return (uint64_t)first << 32 | last;
}

static inline uint64_t fs_hash(const uint8_t *text, size_t length) {
    uint64_t hash = fs_mix(length + 1);
    for (size_t at = 0; at + 8 < length; at += 8) hash = fs_mix(hash ^ fs_load8(text + at));
    return fs_mix(fs_mix(hash ^ fs_last_bytes(text, length)));
}

static inline const uint8_t *fs_string_at(const fs_strings *strings, int32_t position) {
    return strings->bytes + strings->starts[position];
}

static inline size_t fs_string_length(const fs_strings *strings, int32_t position) {
    return strings->starts[position + 1] - strings->starts[position];
}

static inline int fs_string_is(const fs_strings *strings, int32_t position, const uint8_t *text, size_t length) {
    const uint8_t *known = fs_string_at(strings, position);
    if (fs_string_length(strings, position) != length) return 0;
    if (length > 16) return !memcmp(known, text, length);
    return fs_last_bytes(known, length) == fs_last_bytes(text, length) &&
           (length <= 8 || fs_load8(known) == fs_load8(text));
}

/* The slot that holds the text, or the free one where it belongs. */
static inline uint32_t fs_strings_slot(const fs_strings *strings, const uint8_t *text, size_t length) {
    for (uint32_t slot = (uint32_t)fs_hash(text, length);; slot++) {
        slot &= strings->slot_mask;
        int32_t found = __atomic_load_n(&strings->slots[slot], __ATOMIC_ACQUIRE);
        if (found < 0 || fs_string_is(strings, found, text, length)) return slot;
    }
}

/* The first position of the text, or -1. */
static inline int32_t fs_strings_find(const fs_strings *strings, const uint8_t *text, size_t length) {
    return strings->slots[fs_strings_slot(strings, text, length)];
}

/* Fills `slots`, which has slot_mask + 1 items. */
void fs_strings_index(fs_strings strings, int32_t *slots);

/* Safe while another thread runs fs_strings_add on the same list; strings added meanwhile may be missed. */
void fs_strings_find_all(const fs_strings *strings, const fs_strings *wanted, int32_t *positions);

/* Replaces each -1 in `positions` by the position of that string of `wanted`, which is appended if it is new.
 * The arrays of `strings` must be writable and have room. Returns the new count. */
int32_t fs_strings_add(fs_strings strings, const fs_strings *wanted, int32_t *positions);

/* Copies the bytes with A to Z in lower case. Lists the strings that are not all ASCII, and returns how many. */
size_t fs_strings_lower_ascii(const fs_strings *strings, uint8_t *bytes, int32_t *beyond_ascii);

/* Copies the strings at `positions` end to end. */
void fs_strings_gather(const fs_strings *strings, const int32_t *positions, size_t count, uint8_t *bytes);

#endif

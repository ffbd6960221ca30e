#include "strings_table.h"

void fs_strings_index(fs_strings strings, int32_t *slots) {
    memset(slots, -1, ((size_t)strings.slot_mask + 1) * sizeof *slots);
    strings.slots = slots;
    /* Backwards, so that the first of equal strings wins. */
    for (int32_t i = strings.count; i-- > 0;)
        slots[fs_strings_slot(&strings, fs_string_at(&strings, i), fs_string_length(&strings, i))] = i;
}

void fs_strings_find_all(const fs_strings *strings, const fs_strings *wanted, int32_t *positions) {
    for (int32_t i = 0; i < wanted->count; i++)
        positions[i] = fs_strings_find(strings, fs_string_at(wanted, i), fs_string_length(wanted, i));
}

#include "common/strings_join.h"

static size_t append(const fs_strings *strings, int32_t position, uint8_t *bytes, size_t size) {
    if (position < 0) return size;
    size_t length = fs_string_length(strings, position);
    if (bytes) memcpy(bytes + size, fs_string_at(strings, position), length);
    return size + length;
}

size_t fs_strings_join(const fs_strings *heads, const int32_t *head_ids, const fs_strings *tails,
                       const int32_t *tail_ids, size_t count, uint8_t *bytes, uint32_t *starts) {
    size_t size = starts[0] = 0;
    for (size_t i = 0; i < count; i++) {
        size = append(heads, head_ids[i], bytes, size);
        size = append(tails, tail_ids[i], bytes, size);
        starts[i + 1] = (uint32_t)size;
    }
    return size;
}

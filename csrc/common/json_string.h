/* Writing text into JSON. */
#ifndef FS_COMMON_JSON_STRING_H
#define FS_COMMON_JSON_STRING_H

#include "common/buffer.h"

/* The inside of a JSON string. */
static inline void fs_append_escaped(fs_buffer *out, const uint8_t *text, size_t length) {
    static const char HEX[] = "0123456789abcdef";
    size_t plain = 0;
    for (size_t at = 0; at < length; at++) {
        if (text[at] >= ' ' && text[at] != '"' && text[at] != '\\') continue;
        fs_append(out, text + plain, at - plain);
        fs_append(out, (char[]){'\\', 'u', '0', '0', HEX[text[at] >> 4], HEX[text[at] & 15]}, 6);
        plain = at + 1;
    }
    fs_append(out, text + plain, length - plain);
}

#endif

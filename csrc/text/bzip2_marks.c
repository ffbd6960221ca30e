#include "text/bzip2_marks.h"

#include <stdbool.h>

int64_t fs_next_bzip2_mark(const uint8_t *data, size_t size, int64_t from) {
    /* Where a mark ends in some byte, the byte before is one of few. */
    bool may_precede[256] = {false};
    for (int spare = 0; spare < 8; spare++)
        may_precede[FS_BZIP2_BLOCK >> (8 - spare) & 0xFF] = may_precede[FS_BZIP2_END >> (8 - spare) & 0xFF] = true;
    uint64_t window = 0;
    for (size_t at = from / 8; at < size; at++) {
        window = window << 8 | data[at];
        if (!may_precede[window >> 8 & 0xFF]) continue;
        for (int spare = 7; spare >= 0; spare--) {
            uint64_t bits = window >> spare & 0xFFFFFFFFFFFF;
            int64_t first = 8 * (int64_t)(at + 1) - spare - 48;
            if ((bits == FS_BZIP2_BLOCK || bits == FS_BZIP2_END) && first >= from) return first;
        }
    }
    return -1;
}

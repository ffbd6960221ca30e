#include "tagging/columns.h"

enum { SHORT = 16 }; /* most cells fit, and copying a fixed size takes no call */

int64_t fs_measure_columns(const fs_column *columns, size_t count, size_t rows) {
    int64_t size = 0;
    for (const fs_column *column = columns; column < columns + count; column++)
        for (size_t row = 0; row < rows; row++) {
            int32_t position = column->positions[row * column->step];
            if (position >= column->strings.count) return -1;
            if (position >= 0) size += fs_string_length(&column->strings, position);
        }
    return size;
}

void fs_join_columns(const fs_column *columns, size_t count, size_t rows, uint8_t *bytes, size_t size, uint32_t *starts) {
    size_t at = starts[0] = 0;
    for (size_t row = 0; row < rows; row++) {
        for (const fs_column *column = columns; column < columns + count; column++) {
            const fs_strings *strings = &column->strings;
            int32_t position = column->positions[row * column->step];
            if (position < 0) continue;
            size_t length = fs_string_length(strings, position);
            size_t readable = strings->starts[strings->count] - strings->starts[position];
            if (length <= SHORT && readable >= SHORT && size - at >= SHORT)
                memcpy(bytes + at, fs_string_at(strings, position), SHORT);
            else if (length)
                memcpy(bytes + at, fs_string_at(strings, position), length);
            at += length;
        }
        starts[row + 1] = (uint32_t)at;
    }
}

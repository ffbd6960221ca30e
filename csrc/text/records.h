/* Takes the text and the id out of each record of JSON Lines or of a table, without building the rest. */
#ifndef FS_TEXT_RECORDS_H
#define FS_TEXT_RECORDS_H

#include "common/buffer.h"

/* Zero it before reading, and free each buffer's data afterwards. */
typedef struct {
    fs_buffer texts, bounds;  /* the texts without their escapes, and the range of each as two int64 */
    fs_buffer ids, id_starts; /* each id as JSON, empty where there is none, laid out as in fs_strings */
    fs_buffer lines;          /* int64: the line on which each record starts, from 0 */
} fs_records;

/* Reads valid UTF-8, and skips blank lines. Returns -1, or the first line that is not an object with a string
 * or null in `field`, and a string, a number or null in "id" if it has one. */
int64_t fs_read_json_lines(const uint8_t *text, size_t size, const uint8_t *field, size_t field_size,
                           fs_records *records);

typedef struct {
    uint8_t separator; /* '\n' if there is only one column */
    int columns, text_column, id_column;
} fs_table_layout;

typedef enum {
    FS_ROW_READ,
    FS_ROW_UNFINISHED,
    FS_ROW_TOO_WIDE,
    FS_ROW_TOO_SHORT,
    FS_ROW_STRAY_QUOTE,
    FS_ROW_HOLDS_ROWS,
} fs_row_status;

/* Reads rows until it has passed `enough` bytes, and skips empty ones. The text may stop in the middle of a row
 * unless it is `complete`. Sets `used` to the end of the last good row, and returns the status of the next. */
fs_row_status fs_read_table(const uint8_t *text, size_t size, bool complete, size_t enough, fs_table_layout table,
                            fs_records *records, size_t *used);

#endif

/* Takes the text and the id out of JSON Lines, without building the rest of each record. */
#ifndef FS_TEXT_JSON_H
#define FS_TEXT_JSON_H

#include "text_buffer.h"

typedef struct {
    fs_buffer texts, bounds;   /* the texts without their escapes, and the range of each as two int64 */
    fs_buffer ids, id_starts;  /* each id as JSON, empty where there is none, laid out as in fs_strings */
    fs_buffer lines;           /* int64: the line of each record, from 0 */
} fs_records;

/* Reads valid UTF-8 into zeroed `records`, and skips blank lines. Returns -1, or the first line that is not an
 * object with a string or null in `field`. */
int64_t fs_read_json_lines(const uint8_t *text, size_t size, const uint8_t *field, size_t field_size,
                           fs_records *records);

#endif

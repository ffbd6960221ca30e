/* Where lines, paragraphs and the pieces of a long document end. A line ends with LF, CRLF or CR. */
#ifndef FS_TEXT_BOUNDARIES_H
#define FS_TEXT_BOUNDARIES_H

#include "common/buffer.h"

size_t fs_count_lines(const uint8_t *text, size_t size);

/* Where the first line, or the first paragraph, ends: before its line break, or at `size`. */
size_t fs_first_end(const uint8_t *text, size_t size, bool paragraphs);

/* Just past the last line break, or the last blank line; 0 if there is none. */
size_t fs_last_break(const uint8_t *text, size_t size, bool paragraphs);

/* Appends the byte range of each line or paragraph to `bounds`, and the line it starts on, from 0, to `lines`. */
void fs_split_lines(const uint8_t *text, size_t size, bool paragraphs, fs_buffer *bounds, fs_buffer *lines);

/* The best place to cut a document that is longer than `size`, near that size. */
size_t fs_piece_end(const uint8_t *text, size_t size, bool sentence_a_line);

#endif

/* Each block of a bzip2 file, and the end of each stream, starts with a mark of 48 bits, at any bit of a byte. */
#ifndef FS_TEXT_BZIP2_MARKS_H
#define FS_TEXT_BZIP2_MARKS_H

#include <stddef.h>
#include <stdint.h>

#define FS_BZIP2_BLOCK 0x314159265359
#define FS_BZIP2_END 0x177245385090

/* The first bit of the first whole mark that starts at or after the bit `from`, or -1. */
int64_t fs_next_bzip2_mark(const uint8_t *data, size_t size, int64_t from);

#endif

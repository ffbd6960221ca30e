/* Finds a sense's definition in WordNet's own files, which may be damaged in any way. */
#ifndef FS_INVENTORY_DEFINITIONS_H
#define FS_INVENTORY_DEFINITIONS_H

#include <stdint.h>

typedef struct {
    const uint8_t *at, *end;
} fs_slice;

/* `index` and `data` are the two files of the key's part of speech. The result lies in `data`, and is empty if they
 * lack the sense. Debian's files have other offsets than Princeton's and may lack index.sense, so keys are worked out. */
fs_slice fs_find_definition(fs_slice index, fs_slice data, fs_slice key);

#endif

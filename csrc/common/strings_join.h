/* Strings that are stored as a shared head and a shared tail, such as "bank" and "%1:17:01::". */
#ifndef FS_COMMON_STRINGS_JOIN_H
#define FS_COMMON_STRINGS_JOIN_H

#include "common/strings_table.h"

/* Writes head_ids[i] of `heads` (nothing for -1), then tail_ids[i] of `tails`, for each i, and fills the
   count + 1 `starts`. Returns the bytes needed; with `bytes` NULL it only measures. */
size_t fs_strings_join(const fs_strings *heads, const int32_t *head_ids, const fs_strings *tails,
                       const int32_t *tail_ids, size_t count, uint8_t *bytes, uint32_t *starts);

#endif

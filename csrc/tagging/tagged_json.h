/* Tagged documents as JSON Lines. docs/output.md describes the format. */
#ifndef FS_TAGGING_TAGGED_JSON_H
#define FS_TAGGING_TAGGED_JSON_H

#include "common/buffer.h"
#include "common/strings_table.h"

typedef struct {
    fs_strings lemmas, sense_keys, synset_names;
    const int32_t *sense_entries, *sense_synsets, *entry_lemmas;
    const uint8_t *entry_pos;
} fs_sense_names;

typedef struct {
    const uint8_t *utf8;
    fs_strings ids;                    /* per document, already JSON */
    const int64_t *document_starts;    /* into the rows; each row is one tagged span */
    const int64_t *spans, *byte_spans; /* (rows, 2) */
    int64_t top;
    const int32_t *senses; /* (rows, top), best first and padded with -1 */
    const float *scores;
    int alternatives; /* whether to list the senses after the best */
    int opens, closes; /* unset for a piece of a long document that is not its first, or not its last */
} fs_tagged;

void fs_write_tagged_json(const fs_tagged *tagged, const fs_sense_names *names, fs_buffer *out);

#endif

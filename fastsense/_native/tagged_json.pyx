from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free

from fastsense._native.strings cimport fs_strings, listed


cdef extern from "tagging/tagged_json.h" nogil:
    ctypedef struct fs_buffer:
        uint8_t *data
        size_t size
        size_t capacity
        bint failed

    ctypedef struct fs_sense_names:
        fs_strings lemmas
        fs_strings sense_keys
        fs_strings synset_names
        const int32_t *sense_entries
        const int32_t *sense_synsets
        const int32_t *entry_lemmas
        const uint8_t *entry_pos

    ctypedef struct fs_tagged:
        const uint8_t *utf8
        fs_strings ids
        const int64_t *document_starts
        const int64_t *spans
        const int64_t *byte_spans
        int64_t top
        const int32_t *senses
        const float *scores
        int alternatives
        int opens
        int closes

    void fs_write_tagged_json(const fs_tagged *tagged, const fs_sense_names *names, fs_buffer *out)


def encode(tagged):
    inventory, documents = tagged.inventory, tagged.documents
    ids, keys, synsets = documents.json_ids(), inventory.sense_keys, inventory.synset_names
    cdef const int32_t[::1] sense_entries = inventory.sense_entries, sense_synsets = inventory.sense_synsets
    cdef const int32_t[::1] entry_lemmas = inventory.entry_lemmas
    cdef const uint8_t[::1] entry_pos = inventory.entry_pos, utf8 = documents.utf8
    cdef const int64_t[::1] document_starts = tagged.document_starts
    cdef const int64_t[:, ::1] spans = tagged.spans, byte_spans = tagged.byte_spans
    cdef const int32_t[:, ::1] senses = tagged.senses
    cdef const float[:, ::1] scores = tagged.scores
    cdef fs_sense_names names = fs_sense_names(
        listed(inventory.lemmas), listed(keys), listed(synsets),
        &sense_entries[0], &sense_synsets[0], &entry_lemmas[0], &entry_pos[0],
    )
    cdef fs_tagged view = fs_tagged(
        &utf8[0], listed(ids), &document_starts[0], &spans[0, 0], &byte_spans[0, 0], senses.shape[1],
        &senses[0, 0], &scores[0, 0], senses.shape[1] > 1, documents.offset == 0, not documents.continues,
    )
    cdef fs_buffer out = fs_buffer(NULL, 0, 0, False)
    try:
        with nogil:
            fs_write_tagged_json(&view, &names, &out)
        if out.failed:
            raise MemoryError
        return (<char *>out.data)[:out.size] if out.size else b""
    finally:
        free(out.data)

from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t

from fastsense._native.candidates cimport fs_candidates, viewed

import numpy as np


cdef extern from "wsd/scorer/scorer.h" nogil:
    """
    #define fs_describe(isa, ...) FS_CHOOSE(isa, fs_describe)(__VA_ARGS__)
    #define fs_score(isa, ...) FS_CHOOSE(isa, fs_score)(__VA_ARGS__)
    """
    enum:
        FS_TOPIC_DIM, FS_SYNTAX_DIM, FS_HIDDEN_DIM, FS_CUES, FS_NEAR_WORDS, FS_SUMS, FS_SUM_DIM, FS_INPUT_DIM
        FS_INPUT_STEPS, FS_CODES, FS_PAIRED_CODES, FS_CLASSES, FS_FIRST_WORD_CLASS, FS_ENTRY_CODE

    ctypedef struct fs_quantised:
        const int8_t *values
        const float *scales

    ctypedef struct fs_knowledge:
        int32_t unknown_word
        fs_quantised topics
        const int8_t *syntax
        const float *weights
        const uint8_t *classes
        const int32_t *sense_synsets
        const uint8_t *sense_capitals
        const uint8_t *entry_pos
        fs_quantised glosses
        const int32_t *rival_rows
        const uint16_t *cues
        const float *evidence

    ctypedef struct fs_network:
        const int16_t *first
        float first_scale
        const float *inner
        const float *inner_bias
        const float *outer
        fs_quantised shared
        const int32_t *pair_starts
        const uint16_t *pair_codes
        fs_quantised paired
        fs_quantised outputs
        const float *priors

    ctypedef struct fs_passages:
        const int64_t *document_starts
        const int64_t *sentence_starts
        const uint8_t *form_utf8
        const uint32_t *form_starts
        const int32_t *ids
        const int32_t *rows
        const int32_t *entries
        const uint8_t *tags
        const uint8_t *widths

    ctypedef struct fs_view:
        pass

    void fs_describe(int isa, const fs_knowledge *knowledge, const fs_passages *text,
                     const fs_candidates *candidates, fs_view *views, float *evidence)
    int fs_score(int isa, const fs_knowledge *knowledge, const fs_network *network, const fs_passages *text,
                 const fs_candidates *candidates, float *probabilities)
    void fs_agree(const int64_t *document_starts, const int64_t *sentence_starts, const fs_candidates *candidates,
                  float pull, float *totals, float *probabilities)


TOPIC_DIM, SYNTAX_DIM, HIDDEN_DIM, CUES = FS_TOPIC_DIM, FS_SYNTAX_DIM, FS_HIDDEN_DIM, FS_CUES
INPUT_DIM, INPUT_STEPS = FS_INPUT_DIM, FS_INPUT_STEPS
CODES, PAIRED_CODES, ENTRY_CODE = FS_CODES, FS_PAIRED_CODES, FS_ENTRY_CODE
CLASSES, FIRST_WORD_CLASS = FS_CLASSES, FS_FIRST_WORD_CLASS
VIEW = np.dtype(
    [("near", np.int32, FS_NEAR_WORDS), ("codes", np.uint16, FS_CODES), ("sums", np.int8, FS_SUMS * FS_SUM_DIM)]
)

# Each of these points into the arrays of its argument, which the caller keeps alive.

cdef fs_quantised quantised(table) except *:
    cdef const int8_t[:, ::1] values = table.values
    cdef const float[::1] scales = table.scales
    return fs_quantised(&values[0, 0], &scales[0])


cdef fs_knowledge known(knowledge) except *:
    inventory = knowledge.inventory
    cdef const int8_t[:, ::1] syntax = knowledge.syntax
    cdef const float[::1] weights = knowledge.weights
    cdef const uint8_t[::1] classes = knowledge.classes, entry_pos = inventory.entry_pos
    cdef const uint8_t[::1] capitals = inventory.sense_capitals.view(np.uint8)
    cdef const int32_t[::1] sense_synsets = inventory.sense_synsets, rival_rows = knowledge.rival_rows
    cdef const uint16_t[:, ::1] cues = knowledge.cues
    cdef const float[:, ::1] evidence = knowledge.evidence
    return fs_knowledge(
        weights.shape[0] - 1, quantised(knowledge.topics), &syntax[0, 0], &weights[0], &classes[0],
        &sense_synsets[0], &capitals[0], &entry_pos[0], quantised(knowledge.glosses), &rival_rows[0],
        &cues[0, 0], &evidence[0, 0],
    )


cdef fs_network learned(scorer) except *:
    cdef const int16_t[:, :, ::1] first = scorer.first
    cdef const float[:, ::1] inner = scorer.inner, outer = scorer.outer
    cdef const float[::1] inner_bias = scorer.inner_bias, priors = scorer.priors
    cdef const int32_t[::1] pair_starts = scorer.pair_starts
    cdef const uint16_t[::1] pair_codes = scorer.pair_codes
    return fs_network(
        &first[0, 0, 0], scorer.first_scale[0], &inner[0, 0], &inner_bias[0], &outer[0, 0],
        quantised(scorer.shared), &pair_starts[0], &pair_codes[0], quantised(scorer.paired),
        quantised(scorer.outputs), &priors[0],
    )


cdef fs_passages passages(analysis, const int32_t[::1] rows) except *:
    tokens = analysis.tokens
    cdef const int64_t[::1] document_starts = tokens.document_starts, sentence_starts = tokens.sentence_starts
    cdef const uint8_t[::1] utf8 = tokens.forms.data, tags = analysis.tags, widths = analysis.widths
    cdef const uint32_t[::1] form_starts = tokens.forms.starts
    cdef const int32_t[::1] ids = tokens.ids, entries = analysis.entries
    return fs_passages(
        &document_starts[0], &sentence_starts[0], &utf8[0], &form_starts[0], &ids[0], &rows[0], &entries[0],
        &tags[0], &widths[0],
    )


def describe(int isa, knowledge, analysis, rows, candidates):
    cdef fs_knowledge facts = known(knowledge)
    cdef fs_passages text = passages(analysis, rows)
    cdef fs_candidates listed = viewed(candidates)
    result = np.empty(listed.count, VIEW), np.empty(listed.starts[listed.count], np.float32)
    cdef uint8_t[::1] views = result[0].view(np.uint8)
    cdef float[::1] evidence = result[1]
    with nogil:
        fs_describe(isa, &facts, &text, &listed, <fs_view *>&views[0], &evidence[0])
    return result


def score(int isa, scorer, analysis, rows, candidates):
    cdef fs_knowledge facts = known(scorer.knowledge)
    cdef fs_network network = learned(scorer)
    cdef fs_passages text = passages(analysis, rows)
    cdef fs_candidates listed = viewed(candidates)
    result = np.empty(listed.starts[listed.count], np.float32)
    cdef float[::1] probabilities = result
    cdef int failed
    with nogil:
        failed = fs_score(isa, &facts, &network, &text, &listed, &probabilities[0])
    if failed:
        raise MemoryError
    return result


def agree(tokens, candidates, float pull, int64_t sense_count, float[::1] probabilities):
    cdef const int64_t[::1] document_starts = tokens.document_starts, sentence_starts = tokens.sentence_starts
    cdef fs_candidates listed = viewed(candidates)
    cdef float[::1] totals = np.empty(sense_count, np.float32)
    with nogil:
        fs_agree(&document_starts[0], &sentence_starts[0], &listed, pull, &totals[0], &probabilities[0])

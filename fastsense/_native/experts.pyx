from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

from fastsense._native.strings cimport fs_strings, listed

import numpy as np


cdef extern from "wsd/experts/targets.h" nogil:
    ctypedef struct fs_targets:
        int64_t count
        const int64_t *positions
        const int64_t *sentences
        const int64_t *sentence_starts
        const uint8_t *widths


cdef extern from "wsd/experts/features.h" nogil:
    enum:
        FS_MOST_FEATURES

    ctypedef struct fs_feature_text:
        const int32_t *ids
        const uint64_t *spellings
        const uint8_t *tags
        const int32_t *lemmas
        const int64_t *repeats
        const int64_t *reaches
        const uint64_t *relations

    void fs_hash_spellings(const fs_strings *strings, uint64_t *hashes)
    int fs_find_repeats(const fs_feature_text *text, int64_t tokens, int64_t *repeats)
    void fs_extract_features(const fs_feature_text *text, const fs_targets *targets, int64_t *starts,
                             uint32_t *keys)


cdef extern from "wsd/experts/context_vectors.h" nogil:
    ctypedef struct fs_context_source:
        int dim
        const int32_t *ids
        const int32_t *row_of_form
        const float *global_ "global"
        int top
        const int32_t *topics
        const float *shares
        const int64_t *topic_starts
        const uint32_t *topic_words
        const float *topic_vectors

    int fs_context_vectors(int isa, const fs_context_source *source, const fs_targets *targets, float *contexts)


cdef extern from "wsd/experts/experts.h" nogil:
    ctypedef struct fs_instances:
        int64_t count
        int dim
        const int64_t *starts
        const uint32_t *features
        const float *contexts

    ctypedef struct fs_experts:
        const int64_t *sense_starts
        const int64_t *key_starts
        const int64_t *weight_starts
        const int32_t *senses
        const uint32_t *keys
        const float *key_weights
        const float *context_weights

    ctypedef struct fs_svm:
        int senses
        int64_t columns
        const uint8_t *right
        float cost
        float tolerance
        int most_passes
        float *column_weights
        float *context_weights

    void fs_apply_experts(int isa, const fs_experts *experts, const fs_instances *instances,
                          const int64_t *chosen, const int64_t *order, const int64_t *bounds, const int32_t *candidates,
                          float *margins)
    int fs_fit_svm(int isa, const fs_svm *svm, const fs_instances *instances)


cdef fs_targets view_targets(analysis, targets) except *:
    cdef const int64_t[::1] positions = targets.positions, sentences = targets.sentences
    cdef const int64_t[::1] sentence_starts = analysis.tokens.sentence_starts
    cdef const uint8_t[::1] widths = analysis.widths
    return fs_targets(positions.shape[0], &positions[0], &sentences[0], &sentence_starts[0], &widths[0])


cdef fs_instances view_instances(const int64_t[::1] starts, const uint32_t[::1] features,
                                 const float[:, ::1] contexts):
    return fs_instances(contexts.shape[0], contexts.shape[1], &starts[0], &features[0], &contexts[0, 0])


cdef class FeatureText:
    cdef fs_feature_text text
    cdef object analysis, arrays  # keep alive what `text` points to

    def __init__(self, analysis, const int32_t[::1] lemmas, const int64_t[:, ::1] reaches,
                 const uint64_t[:, ::1] relations):
        cdef const int32_t[::1] ids = analysis.tokens.ids
        cdef const uint8_t[::1] tags = analysis.tags
        lowered = analysis.tokens.forms.lowered
        cdef fs_strings forms = listed(lowered)
        cdef uint64_t[::1] spellings = np.empty(forms.count, np.uint64)
        cdef int64_t[::1] repeats = np.empty(ids.shape[0], np.int64)
        self.analysis, self.arrays = analysis, (spellings, lemmas, repeats, reaches, relations)
        self.text = fs_feature_text(&ids[0], &spellings[0], &tags[0], &lemmas[0], &repeats[0], &reaches[0, 0], NULL)
        if relations is not None:
            self.text.relations = &relations[0, 0]
        cdef int failed
        with nogil:
            fs_hash_spellings(&forms, &spellings[0])
            failed = fs_find_repeats(&self.text, ids.shape[0], &repeats[0])
        if failed:
            raise MemoryError

    def extract(self, targets):
        cdef fs_targets view = view_targets(self.analysis, targets)
        result = np.empty(view.count + 1, np.int64), np.empty(view.count * FS_MOST_FEATURES, np.uint32)
        cdef int64_t[::1] starts = result[0]
        cdef uint32_t[::1] keys = result[1]
        with nogil:
            fs_extract_features(&self.text, &view, &starts[0], &keys[0])
        return result[0], result[1][: starts[view.count]]


def context_vectors(int isa, analysis, targets, const int32_t[::1] row_of_form, const float[:, ::1] words,
                    mixture):
    cdef const int32_t[::1] ids = analysis.tokens.ids
    cdef fs_context_source source = fs_context_source(
        words.shape[1], &ids[0], &row_of_form[0], &words[0, 0], 0, NULL, NULL, NULL, NULL, NULL
    )
    cdef const int32_t[:, ::1] topics
    cdef const float[:, ::1] shares, topic_vectors
    cdef const int64_t[::1] topic_starts
    cdef const uint32_t[::1] topic_words
    if mixture is not None:
        vectors, topics, shares = mixture
        topic_starts, topic_words, topic_vectors = vectors.starts, vectors.words.view(np.uint32), vectors.vectors
        source.top, source.topics, source.shares = topics.shape[1], &topics[0, 0], &shares[0, 0]
        source.topic_starts, source.topic_words = &topic_starts[0], &topic_words[0]
        source.topic_vectors = &topic_vectors[0, 0]
        if vectors.independent:
            source.global_ = NULL
    cdef fs_targets view = view_targets(analysis, targets)
    result = np.empty((view.count, source.dim), np.float32)
    cdef float[:, ::1] contexts = result
    cdef int failed
    with nogil:
        failed = fs_context_vectors(isa, &source, &view, &contexts[0, 0])
    if failed:
        raise MemoryError
    return result


def apply(int isa, experts, starts, features, contexts, const int64_t[::1] chosen, const int64_t[:, ::1] bounds,
          const int32_t[::1] candidates, float[::1] margins):
    cdef const int64_t[::1] sense_starts = experts.sense_starts, key_starts = experts.key_starts
    cdef const int64_t[::1] weight_starts = experts.weight_starts
    cdef const int32_t[::1] senses = experts.senses
    cdef const uint32_t[::1] keys = experts.keys
    cdef const float[::1] key_weights = experts.key_weights
    cdef const float[:, ::1] context_weights = experts.context_weights
    cdef fs_experts view = fs_experts(
        &sense_starts[0], &key_starts[0], &weight_starts[0], &senses[0], &keys[0], &key_weights[0],
        &context_weights[0, 0],
    )
    cdef fs_instances instances = view_instances(starts, features, contexts)
    cdef const int64_t[::1] order = np.argsort(chosen)
    with nogil:
        fs_apply_experts(isa, &view, &instances, &chosen[0], &order[0], &bounds[0, 0], &candidates[0], &margins[0])


def fit(int isa, starts, columns, contexts, int64_t column_count, const uint8_t[:, ::1] right, float cost,
        float tolerance, int most_passes):
    cdef fs_instances instances = view_instances(starts, columns, contexts)
    cdef int senses = right.shape[1], failed
    result = np.empty((column_count, senses), np.float32), np.empty((senses, instances.dim), np.float32)
    cdef float[:, ::1] column_weights = result[0], context_weights = result[1]
    cdef fs_svm svm = fs_svm(
        senses, column_count, &right[0, 0], cost, tolerance, most_passes, &column_weights[0, 0],
        &context_weights[0, 0],
    )
    with nogil:
        failed = fs_fit_svm(isa, &svm, &instances)
    if failed:
        raise MemoryError
    return result

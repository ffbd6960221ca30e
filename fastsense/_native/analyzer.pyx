from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from fastsense._native.strings cimport fs_strings, listed

import numpy as np


cdef extern from "analysis/analyzer.h" nogil:
    enum:
        FS_ROW_BITS
        FS_TAG_CLASSES
        FS_UNLABELLED
    ctypedef struct fs_phrase_slot:
        pass
    ctypedef struct fs_form_entries:
        pass
    ctypedef struct fs_form:
        pass
    ctypedef struct fs_lexicon:
        fs_strings lemmas
        const int32_t *lemma_entries
        const int32_t *entry_lemmas
        const uint16_t *entry_counts
        const uint8_t *entry_kinds
        fs_strings exception_forms
        const uint8_t *exception_pos
        const int32_t *exception_entries
        fs_strings listed_words
        const uint8_t *listed_kinds
        const fs_phrase_slot *phrases
        uint32_t phrase_mask
    ctypedef struct fs_analyzer:
        const fs_lexicon *lexicon
        const int8_t *weights
        fs_strings lowered
        const fs_form *forms
        const fs_form_entries *candidates
    ctypedef struct fs_analysis:
        uint8_t *tags
        int32_t *entries
        uint8_t *widths
    ctypedef struct fs_learner:
        float *weights
        float *squared_gradients
        float rate
        float dropout
        uint64_t random
    ctypedef struct fs_lesson:
        fs_learner learner
        const uint16_t *tags
        const int32_t *entries
        const uint8_t *widths

    void fs_find_candidates(const fs_lexicon *lexicon, const fs_strings *lowered, fs_form_entries *candidates)
    void fs_describe_forms(const fs_analyzer *analyzer, const fs_strings *written, fs_form *forms)
    void fs_analyze(const fs_analyzer *analyzer, const int32_t *ids, const int64_t *starts, const int64_t *ends,
                    size_t sentences, fs_analysis out, fs_lesson *lesson)


cdef extern from "analysis/phrase_index.h" nogil:
    size_t fs_phrase_count(const fs_strings *lemmas)
    void fs_phrase_index(const fs_strings *lemmas, fs_phrase_slot *slots, uint32_t mask)


WEIGHTS_SHAPE = (1 << FS_ROW_BITS, FS_TAG_CLASSES)
UNLABELLED = FS_UNLABELLED


cdef class Lexicon:
    cdef fs_lexicon view
    cdef object owners

    def __init__(self, inventory, const uint16_t[::1] counts, const uint8_t[::1] kinds, words,
                 const uint8_t[::1] word_kinds):
        cdef const int32_t[:, ::1] lemma_entries = inventory.lemma_entries
        cdef const int32_t[::1] entry_lemmas = inventory.entry_lemmas, irregular = inventory.exception_entries
        cdef const uint8_t[::1] irregular_pos = inventory.exception_pos
        self.owners = [inventory, lemma_entries, counts, kinds, words, word_kinds]
        cdef fs_strings lemmas = self.searchable(inventory.lemmas)
        cdef size_t size = 1 << int(fs_phrase_count(&lemmas) * 3 // 2).bit_length()
        cdef uint8_t[::1] phrases = np.zeros(size * sizeof(fs_phrase_slot), np.uint8)
        self.owners.append(phrases)
        with nogil:
            fs_phrase_index(&lemmas, <fs_phrase_slot *>&phrases[0], size - 1)
        self.view = fs_lexicon(
            lemmas, &lemma_entries[0, 0], &entry_lemmas[0], &counts[0], &kinds[0],
            self.searchable(inventory.exception_forms), &irregular_pos[0], &irregular[0],
            self.searchable(words), &word_kinds[0], <fs_phrase_slot *>&phrases[0], size - 1,
        )

    cdef fs_strings searchable(self, strings) except *:
        # The index is held here, because a thread that built it at the same time may replace the cached one.
        cdef const int32_t[::1] slots = strings.slots
        self.owners.append(slots)
        cdef fs_strings view = listed(strings)
        return fs_strings(view.bytes, view.starts, view.count, &slots[0], slots.shape[0] - 1)


cdef class Forms:
    cdef fs_analyzer view
    cdef object owners

    def __init__(self, written, lowered, const int8_t[:, ::1] weights, Lexicon of_tagger, Lexicon wanted):
        cdef fs_strings cased = listed(written)
        cdef uint8_t[::1] forms = np.empty(cased.count * sizeof(fs_form), np.uint8)
        cdef uint8_t[::1] candidates = np.empty(cased.count * sizeof(fs_form_entries), np.uint8)
        cdef fs_form_entries *found = <fs_form_entries *>&candidates[0]
        self.owners = lowered, weights, wanted, forms, candidates
        self.view = fs_analyzer(&of_tagger.view, &weights[0, 0], listed(lowered), <fs_form *>&forms[0], found)
        with nogil:
            fs_find_candidates(self.view.lexicon, &self.view.lowered, found)
            fs_describe_forms(&self.view, &cased, <fs_form *>&forms[0])
            if wanted is not of_tagger:
                self.view.lexicon = &wanted.view
                fs_find_candidates(self.view.lexicon, &self.view.lowered, found)

    cdef run(self, const int32_t[::1] ids, const int64_t[::1] starts, const int64_t[::1] ends, fs_lesson *lesson):
        result = np.empty(len(ids), np.uint8), np.empty(len(ids), np.int32), np.empty(len(ids), np.uint8)
        cdef uint8_t[::1] tags = result[0], widths = result[2]
        cdef int32_t[::1] entries = result[1]
        cdef fs_analysis out = fs_analysis(&tags[0], &entries[0], &widths[0])
        with nogil:
            fs_analyze(&self.view, &ids[0], &starts[0], &ends[0], starts.shape[0], out, lesson)
        return result

    def analyze(self, ids, sentence_starts):
        return self.run(ids, sentence_starts[:len(sentence_starts) - 1], sentence_starts[1:], NULL)

    def learn(self, ids, starts, ends, const uint16_t[::1] tags, const int32_t[::1] entries,
              const uint8_t[::1] widths, float[:, ::1] weights, float[:, ::1] squared_gradients,
              float rate, float dropout, uint64_t seed):
        cdef fs_learner learner = fs_learner(&weights[0, 0], &squared_gradients[0, 0], rate, dropout, seed)
        cdef fs_lesson lesson = fs_lesson(learner, &tags[0], &entries[0], &widths[0])
        self.run(ids, starts, ends, &lesson)

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

import numpy as np


cdef extern from "embedding/huffman.h" nogil:
    void fs_huffman_build(double *weights, int32_t leaves, int32_t *step_into, int64_t *starts)
    void fs_huffman_paths(const int32_t *step_into, int32_t leaves, const int64_t *starts, int32_t *steps)


cdef extern from "embedding/block.h":
    enum:
        FS_BLOCK_INPUTS


cdef extern from "embedding/skipgram.h" nogil:
    enum:
        FS_OUT_OF_MEMORY
        FS_OUT_OF_RANGE

    ctypedef struct fs_alias_slot:
        pass

    ctypedef struct fs_tally:
        pass

    ctypedef struct fs_table:
        float *values
        const int32_t *periods
        int32_t hot

    ctypedef struct fs_paths:
        const int64_t *starts
        const int32_t *steps

    ctypedef struct fs_text:
        const int32_t *ids
        const int32_t *senses
        const int64_t *sentence_starts
        int64_t token_count, sentence_count, chunk_tokens
        const int32_t *row_of_form
        const uint32_t *keep
        uint32_t last_keep
        int32_t form_count, word_count, sense_count, window

    ctypedef struct fs_job:
        fs_text text
        fs_table inputs[2]
        fs_table outputs[2]
        int isa, stride
        const fs_alias_slot *noise
        int negative, run_items
        float noise_load
        fs_paths paths[2]
        int round_items
        float damping
        uint64_t seed
        double alpha
        int64_t epoch_chunks, epochs, position, stop_position

    void fs_alias_build(double *weights, uint32_t count, fs_alias_slot *slots)
    void fs_rows_randomise(float *values, size_t stride, int dim, int64_t first, int64_t last, float limit, uint64_t seed)
    int fs_skipgram_work(fs_job *job, fs_tally *tally)
    void fs_skipgram_stop(fs_job *job)


def alias_table(weights):
    cdef double[::1] scratch = np.array(weights, np.float64)
    result = np.empty((len(weights), 2), np.uint32)
    cdef uint32_t[:, ::1] slots = result
    with nogil:
        fs_alias_build(&scratch[0], scratch.shape[0], <fs_alias_slot *>&slots[0, 0])
    return result


def huffman_tree(leaf_weights):
    cdef int32_t leaves = len(leaf_weights)
    cdef double[::1] weights = np.concatenate([leaf_weights, np.zeros(leaves)])
    cdef int32_t[::1] step_into = np.empty(2 * leaves, np.int32)
    cdef int64_t[::1] starts = np.empty(leaves + 1, np.int64)
    with nogil:
        fs_huffman_build(&weights[0], leaves, &step_into[0], &starts[0])
    cdef int32_t[::1] steps = np.empty(starts[leaves], np.int32)
    with nogil:
        fs_huffman_paths(&step_into[0], leaves, &starts[0], &steps[0])
    return starts.base, steps.base, weights.base[leaves : 2 * leaves - 1]


def randomise(float[:, ::1] table, int dim, int64_t first, int64_t last, float limit, uint64_t seed):
    with nogil:
        fs_rows_randomise(&table[0, 0], table.shape[1], dim, first, last, limit, seed)


cdef fs_table table_of(float[:, ::1] values, const int32_t[::1] periods) noexcept:
    return fs_table(&values[0, 0], &periods[0], periods.shape[0])


cdef fs_paths paths_of(const int64_t[::1] starts, const int32_t[::1] steps) noexcept:
    return fs_paths(&starts[0], &steps[0])


cdef fs_text text_of(plan) except *:
    cdef const int32_t[::1] ids = plan.tokens.ids, senses = plan.senses, row_of_form = plan.row_of_form
    cdef const int64_t[::1] starts = plan.tokens.sentence_starts
    cdef const uint32_t[::1] keep = plan.keep
    cdef fs_text text
    text.ids = &ids[0]
    text.senses = NULL
    text.sentence_starts = &starts[0]
    text.token_count = ids.shape[0]
    text.sentence_count = starts.shape[0] - 1
    text.chunk_tokens = plan.chunk_tokens
    text.row_of_form = &row_of_form[0]
    text.keep = &keep[0]
    text.form_count = row_of_form.shape[0]
    text.last_keep = keep.shape[0] - 1
    text.word_count = len(plan.tables[0].counts)
    text.sense_count = 0
    text.window = plan.settings.window
    if senses is not None:
        text.senses = &senses[0]
        text.sense_count = len(plan.tables[1].counts)
    return text


cdef class Job:
    cdef fs_job job
    cdef object plan  # owns the arrays that the job points into

    def __init__(self, plan):
        cdef const uint32_t[:, ::1] noise = plan.noise
        self.plan = plan
        self.job.text = text_of(plan)
        for kind, tables in enumerate(plan.tables):
            self.job.inputs[kind] = table_of(tables.inputs, plan.sharing.input_periods[kind])
            self.job.outputs[kind] = table_of(tables.outputs, plan.sharing.output_periods[kind])
            if noise is None:
                self.job.paths[kind] = paths_of(tables.tree.starts, tables.tree.steps)
        self.job.isa = plan.isa
        self.job.stride = plan.tables[0].inputs.shape[1]
        if noise is not None:
            self.job.noise = <const fs_alias_slot *>&noise[0, 0]
        self.job.negative = plan.settings.negative
        self.job.run_items = min(plan.run_items, FS_BLOCK_INPUTS)
        self.job.noise_load = plan.noise_load
        self.job.round_items = plan.sharing.round_items
        self.job.damping = plan.sharing.damping
        self.job.seed = plan.seed
        self.job.alpha = plan.settings.alpha
        self.job.epoch_chunks = plan.epoch_chunks
        self.job.epochs = plan.settings.epochs

    @property
    def position(self):
        return self.job.position

    def assign(self, int64_t start, int64_t stop):
        self.job.position = start
        self.job.stop_position = stop

    def work(self, double[::1] tally):
        with nogil:
            status = fs_skipgram_work(&self.job, <fs_tally *>&tally[0])
        if status == FS_OUT_OF_MEMORY:
            raise MemoryError
        if status == FS_OUT_OF_RANGE:
            raise IndexError("a token's form, sense or sentence lies outside its table")

    def stop(self):
        fs_skipgram_stop(&self.job)

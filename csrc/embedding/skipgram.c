/* Arranges the pairs of a chunk into blocks. */
#include "embedding/skipgram.h"

#include <math.h>
#include <string.h>

#include "embedding/block.h"

enum { LOSS_INTERVAL = 8 };    /* the loss is measured on one group of pairs in so many */
enum { NOISE_DRAWS = 256 };    /* drawn at once, so that their cache misses overlap */
#define FINAL_ALPHA_SHARE 1e-4 /* as in word2vec */

typedef struct {
    /* A block waits while the next is filled, so that the update of the one can prefetch the other. */
    fs_block blocks[2], *filling, *waiting;
    int measuring, measure_waiting;
    const fs_job *job;
    fs_chunk chunk;
    fs_rows inputs[2], outputs[2];
    uint64_t random;
    int32_t noise[NOISE_DRAWS], noise_left;
    float alpha;
    int64_t rounds, groups, pairs, loss_pairs, scores;
    double loss;
} worker;

static inline float *use_symbol(const worker *self, fs_rows rows[2], int32_t symbol) {
    int32_t words = self->job->text.word_count, is_sense = symbol >= words;
    return fs_rows_use(&rows[is_sense], symbol - (is_sense ? words : 0));
}

/* Trains the waiting block, and lets the filled one wait. */
static void submit(worker *self) {
    fs_block *ready = self->waiting, *filled = self->filling;
    if (filled->output_count % 2) memset(filled->weights[filled->output_count], 0, sizeof filled->weights[0]);
    if (ready->output_count)
        FS_CHOOSE(self->job->isa, fs_block_update)(ready, filled, self->job->stride, self->alpha,
                                                   self->measure_waiting ? &self->loss : NULL);
    self->scores += ready->input_count * ready->output_count;
    self->measure_waiting = self->measuring;
    self->waiting = filled;
    self->filling = ready;
    ready->output_count = 0;
}

/* Returns the weights of a new output, for the caller to fill. A full block's inputs carry over to the next. */
static inline float *add_output(worker *self, float *row) {
    if (self->filling->output_count == FS_BLOCK_OUTPUTS) {
        submit(self);
        memcpy(self->filling->inputs, self->waiting->inputs, sizeof self->filling->inputs);
        self->filling->input_count = self->waiting->input_count;
    }
    fs_block *block = self->filling;
    block->outputs[block->output_count] = row;
    return block->weights[block->output_count++];
}

static inline void begin_group(worker *self, int pairs) {
    self->measuring = self->groups++ % LOSS_INTERVAL == 0;
    self->pairs += pairs;
    self->loss_pairs += self->measuring ? pairs : 0;
}

static inline int32_t draw_noise(worker *self) {
    if (!self->noise_left) {
        const fs_job *job = self->job;
        uint32_t symbols = job->text.word_count + job->text.sense_count;
        for (int i = 0; i < NOISE_DRAWS; i++)
            self->noise[i] = fs_alias_draw(job->noise, symbols, fs_random(&self->random));
        self->noise_left = NOISE_DRAWS;
    }
    return self->noise[--self->noise_left];
}

/* Negative sampling: a run of items predicts its neighbours, against noise that the run shares. */
static void train_run(worker *self, int32_t start, int count) {
    const fs_job *job = self->job;
    const fs_item *items = self->chunk.items;
    int32_t first[FS_BLOCK_INPUTS] = {0}, last[FS_BLOCK_INPUTS] = {0};
    int32_t own[FS_BLOCK_INPUTS] = {0}, own_last[FS_BLOCK_INPUTS] = {0};
    float neighbours[FS_BLOCK_INPUTS] = {0};
    int32_t lowest = start, highest = start, pairs = 0;
    for (int i = 0; i < count; i++) {
        const fs_item *item = &items[start + i];
        first[i] = item->first, last[i] = item->last, own[i] = item->own, own_last[i] = item->own_last;
        lowest = item->first < lowest ? item->first : lowest;
        highest = item->last > highest ? item->last : highest;
        pairs += fs_neighbour_count(item);
        neighbours[i] = fs_neighbour_count(item);
        self->filling->inputs[i] = use_symbol(self, self->inputs, item->symbol);
    }
    self->filling->input_count = count;
    begin_group(self, pairs);

    for (int32_t target = lowest; target < highest; target++) {
        float *weights = add_output(self, use_symbol(self, self->outputs, items[target].symbol));
        for (int i = 0; i < FS_BLOCK_INPUTS; i++)
            weights[i] = ((target >= first[i]) & (target < own[i])) | ((target >= own_last[i]) & (target < last[i]));
    }

    /* However many are drawn, each pair meets noise of total weight `negative`. */
    int draws = 1 + (int)(pairs * job->negative / job->noise_load);
    float share = (float)job->negative / draws;
    for (int draw = 0; draw < draws; draw++) {
        float *weights = add_output(self, use_symbol(self, self->outputs, draw_noise(self)));
        for (int i = 0; i < FS_BLOCK_INPUTS; i++) weights[i] = -share * neighbours[i];
    }
    submit(self);
}

/* For either branch, the weights of n inputs start n places before the zeros. */
static const float SIGNS[2][2 * FS_BLOCK_INPUTS] = {{1, 1, 1, 1, 1, 1, 1, 1}, {-1, -1, -1, -1, -1, -1, -1, -1}};

/* A path is found through its start, and both are far from the cache. Unless it is inlined at once, GCC drops a
 * function that only prefetches. */
__attribute__((always_inline)) static inline void prefetch_paths(const worker *self, int32_t at) {
    if (at + 4 >= self->chunk.item_count) return;
    const fs_paths *paths = &self->job->paths[0];
    int32_t soon = self->chunk.items[at + 2].symbol, later = self->chunk.items[at + 4].symbol;
    if (later < self->job->text.word_count) __builtin_prefetch(&paths->starts[later]);
    if (soon < self->job->text.word_count) {
        __builtin_prefetch(&paths->steps[paths->starts[soon]]);
        __builtin_prefetch(&paths->steps[paths->starts[soon + 1]]);
    }
}

/* Hierarchical softmax: an item's neighbours predict its path. */
static void train_path(worker *self, const fs_item *target) {
    const fs_job *job = self->job;
    int is_sense = target->symbol >= job->text.word_count;
    int32_t leaf = target->symbol - (is_sense ? job->text.word_count : 0);
    const fs_paths *paths = &job->paths[is_sense];
    int left = fs_neighbour_count(target);
    begin_group(self, left);
    int32_t neighbour = target->first;
    for (int blocks = (left + FS_BLOCK_INPUTS - 1) / FS_BLOCK_INPUTS; blocks; blocks--) {
        int count = left / blocks;
        left -= count;
        for (int i = 0; i < count; i++, neighbour++) {
            neighbour = neighbour == target->own ? target->own_last : neighbour;
            self->filling->inputs[i] = use_symbol(self, self->inputs, self->chunk.items[neighbour].symbol);
        }
        self->filling->input_count = count;
        for (int64_t at = paths->starts[leaf], end = paths->starts[leaf + 1]; at < end; at++) {
            int32_t step = paths->steps[at];
            float *row = fs_rows_use(&self->outputs[is_sense], step >> 1);
            memcpy(add_output(self, row), &SIGNS[step & 1][FS_BLOCK_INPUTS - count], sizeof(float[FS_BLOCK_INPUTS]));
        }
        submit(self);
    }
}

static void train_items(worker *self, int32_t start, int32_t end) {
    const fs_job *job = self->job;
    if (job->noise) {
        for (int32_t at = start; at < end; at += job->run_items)
            train_run(self, at, end - at < job->run_items ? end - at : job->run_items);
    } else {
        for (int32_t at = start; at < end; at++) {
            prefetch_paths(self, at);
            train_path(self, &self->chunk.items[at]);
        }
    }
    submit(self);
}

static void merge(worker *self, int64_t round) {
    for (int kind = 0; kind < 2; kind++) {
        FS_CHOOSE(self->job->isa, fs_rows_merge)(&self->inputs[kind], round, self->job->damping);
        FS_CHOOSE(self->job->isa, fs_rows_merge)(&self->outputs[kind], round, self->job->damping);
    }
}

/* The chunk to train at a position. Threads on one document would fight over the rows of its topic's words, so chunks
 * are shuffled, but only within stretches, so that a corpus on disk is still read from start to end. */
static int64_t scattered(const fs_job *job, int64_t position) {
    enum { STRETCH = 1024, STRIDE = 1657 }; /* a prime above the length of any stretch */
    int64_t number = position % job->epoch_chunks, first = number / STRETCH * STRETCH;
    int64_t length = job->epoch_chunks - first < STRETCH ? job->epoch_chunks - first : STRETCH;
    return first + (number - first) * STRIDE % length;
}

/* All that happens here follows from the seed, the position and the tables, so a run can resume anywhere. */
static int train_chunk(worker *self, int64_t position, fs_tally *tally) {
    const fs_job *job = self->job;
    fs_chunk *chunk = &self->chunk;
    self->random = fs_random_stream(job->seed, position);
    if (!fs_chunk_read(chunk, &job->text, scattered(job, position), &self->random)) return FS_OUT_OF_RANGE;
    self->noise_left = 0;
    self->groups = self->pairs = self->loss_pairs = self->scores = self->loss = 0;

    for (int32_t start = 0; start < chunk->item_count; start += job->round_items) {
        double done = (position + (double)start / chunk->item_count) / job->epoch_chunks / job->epochs;
        self->alpha = job->alpha * fmax(1 - done, FINAL_ALPHA_SHARE);
        int32_t end = start + job->round_items;
        train_items(self, start, end < chunk->item_count ? end : chunk->item_count);
        merge(self, self->rounds++);
    }

    tally->tokens += chunk->last_token - chunk->first_token;
    tally->pairs += self->pairs;
    tally->multiply_adds += 3.0 * self->scores * job->stride;
    tally->loss += self->loss;
    tally->loss_pairs += self->loss_pairs;
    for (int kind = 0; kind < 2; kind++) {
        tally->shared_writes += self->inputs[kind].shared_writes + self->outputs[kind].shared_writes;
        self->inputs[kind].shared_writes = self->outputs[kind].shared_writes = 0;
    }
    return FS_TRAINED;
}

/* The next position, or -1. */
static int64_t take_chunk(fs_job *job) {
    int64_t position = __atomic_load_n(&job->position, __ATOMIC_RELAXED);
    while (position < __atomic_load_n(&job->stop_position, __ATOMIC_RELAXED))
        if (__atomic_compare_exchange_n(&job->position, &position, position + 1, 1, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            return position;
    return -1;
}

int fs_skipgram_work(fs_job *job, fs_tally *tally) {
    const fs_job own_job = *job; /* the original shares a cache line with the position */
    worker self = {.job = &own_job, .filling = &self.blocks[0], .waiting = &self.blocks[1]};
    int opened = fs_chunk_open(&self.chunk, &job->text);
    for (int kind = 0; kind < 2; kind++) {
        opened &= fs_rows_open(&self.inputs[kind], job->inputs[kind], job->stride);
        opened &= fs_rows_open(&self.outputs[kind], job->outputs[kind], job->stride);
    }
    /* Prefetches also read a block's unused places. */
    for (int which = 0; which < 2; which++) {
        for (int i = 0; i < FS_BLOCK_INPUTS; i++) self.blocks[which].inputs[i] = job->inputs[0].values;
        for (int j = 0; j < FS_BLOCK_OUTPUTS; j++) self.blocks[which].outputs[j] = job->outputs[0].values;
    }

    int status = opened ? FS_TRAINED : FS_OUT_OF_MEMORY;
    for (int64_t position; status == FS_TRAINED && (position = take_chunk(job)) >= 0;)
        status = train_chunk(&self, position, tally);
    if (opened) merge(&self, FS_LAST_ROUND);

    fs_chunk_close(&self.chunk);
    for (int kind = 0; kind < 2; kind++) {
        fs_rows_close(&self.inputs[kind]);
        fs_rows_close(&self.outputs[kind]);
    }
    return status;
}

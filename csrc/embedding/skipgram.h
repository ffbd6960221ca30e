/* Skip-gram over words and senses. Each thread calls fs_skipgram_work on the same job. */
#ifndef FS_EMBEDDING_SKIPGRAM_H
#define FS_EMBEDDING_SKIPGRAM_H

#include "embedding/alias.h"
#include "embedding/chunk.h"
#include "embedding/rows.h"

typedef struct {
    const int64_t *starts;
    const int32_t *steps; /* see huffman.h */
} fs_paths;

typedef struct {
    double tokens, pairs, multiply_adds, shared_writes;
    double loss, loss_pairs; /* the loss is summed over a sample of the pairs */
} fs_tally;

enum { FS_TRAINED, FS_OUT_OF_MEMORY, FS_OUT_OF_RANGE };

typedef struct {
    fs_text text;
    fs_table inputs[2], outputs[2]; /* of words, then of senses */
    int isa, stride;

    const fs_alias_slot *noise; /* over words and senses; NULL for hierarchical softmax */
    int negative;
    int run_items;    /* so many items, at most FS_BLOCK_INPUTS, share their noise */
    float noise_load; /* the number of pairs for which one draw from the noise stands */
    fs_paths paths[2];

    int round_items; /* after each round, a thread merges the hot rows that are due */
    float damping;

    /* A position counts chunks from the start of the first epoch. */
    uint64_t seed;
    double alpha;
    int64_t epoch_chunks, epochs;
    int64_t position, stop_position; /* atomic: threads take chunks from the one up to the other */
} fs_job;

/* Trains chunks until none is left, and adds each to this thread's tally, which others may read meanwhile.
 * When it returns, every chunk that it took is finished and merged. */
int fs_skipgram_work(fs_job *job, fs_tally *tally);

/* Makes the threads return after their current chunks. */
static inline void fs_skipgram_stop(fs_job *job) { __atomic_store_n(&job->stop_position, 0, __ATOMIC_RELAXED); }

#endif

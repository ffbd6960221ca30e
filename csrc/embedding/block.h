/* The one update that serves every objective: logistic regression of a few input rows on a few output rows. */
#ifndef FS_EMBEDDING_BLOCK_H
#define FS_EMBEDDING_BLOCK_H

#include "common/isa.h"

enum { FS_BLOCK_INPUTS = 8, FS_BLOCK_OUTPUTS = 48 };

typedef struct {
    /* How often each pair counts: as a positive example if above zero, as a negative one if below.
     * Zero past the last input, and for one output past the last if their number is odd. */
    _Alignas(64) float weights[FS_BLOCK_OUTPUTS][FS_BLOCK_INPUTS];
    float *inputs[FS_BLOCK_INPUTS];
    float *outputs[FS_BLOCK_OUTPUTS];
    int input_count, output_count;
} fs_block;

/* One step of gradient descent on the sum over pairs of -|weight| log sigmoid(sign(weight) input . output).
 * That sum is added to `loss` unless it is NULL. Rows may repeat, and `stride` is a multiple of 16.
 * The rows of `next` are fetched into the cache meanwhile. */
FS_DECLARE_VARIANTS(void, fs_block_update,
                    (const fs_block *block, const fs_block *next, int stride, float alpha, double *loss));

/* Does nothing but multiply and add, to measure a core's peak rate. Returns how many it did. */
FS_DECLARE_VARIANTS(double, fs_multiply_add, (int rounds));

#endif

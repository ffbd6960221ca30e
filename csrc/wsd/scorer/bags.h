/* The sparse half of training the scorer: sums of a few rows of a large table, and their gradients. */
#ifndef FS_WSD_SCORER_BAGS_H
#define FS_WSD_SCORER_BAGS_H

#include <stdint.h>

#include "common/isa.h"

/* Bag b is the sum of the `size` rows of a table that rows[b] lists, where -1 is none. It meets the row
 * owners[b] of a small matrix. Both have `dim` columns. */
typedef struct {
    int64_t count;
    int size, dim;
    const int32_t *rows, *owners;
} fs_bags;

/* dots[b] = bag b . owned[owners[b]] */
FS_DECLARE_VARIANTS(void, fs_bag_dots, (const fs_bags *bags, const float *table, const float *owned, float *dots));

/* The next two skip bags whose weight is next to nothing, as most are once the right sense is clear. */

/* owned[owners[b]] += weights[b] * bag b */
FS_DECLARE_VARIANTS(void, fs_bag_sums, (const fs_bags *bags, const float *table, const float *weights, float *owned));

/* A step of Adagrad for each row of each bag, whose gradient is weights[b] * owned[owners[b]]. `squares` holds
 * one running sum for each row of the table. */
FS_DECLARE_VARIANTS(void, fs_bag_steps,
                    (const fs_bags *bags, float *table, float *squares, const float *weights, const float *owned,
                     float rate));

#endif

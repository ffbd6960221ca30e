/* The best rows for each of some queries, kept while tiles of their products with a table pass. */
#ifndef FS_EMBEDDING_NEAREST_H
#define FS_EMBEDDING_NEAREST_H

#include <stdint.h>

/* Per query, a heap of `count` rows with the worst on top. Of two with one cosine, the later row is the worse.
 * The cosines start at minus infinity. */
typedef struct {
    int64_t queries, count;
    int64_t *rows;
    float *cosines;
} fs_nearest;

/* `products` is (queries, width), for the table's rows from `first` on. Tiles come in the order of their rows. */
void fs_nearest_offer(const fs_nearest *best, const float *products, const float *lengths, int64_t first,
                      int64_t width);

#endif

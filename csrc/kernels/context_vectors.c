#include "context_vectors.h"

#include <stdlib.h>

#include "rows.h"
#include "sorted.h"

static const float DECAY = 0.79432823f; /* 0.1 ^ (1 / FS_CONTEXT_WINDOW) */

/* Neighbouring targets share most of their window, so the latest tokens' mixtures are kept. */
enum { KEPT = 32 };

typedef struct {
    int64_t tokens[KEPT];
    float *vectors;
} mixtures;

static void mix(const fs_context_source *source, int64_t sentence, uint32_t word, float *mixed) {
    int dim = source->dim;
    float unfilled = 1;
    memset(mixed, 0, dim * sizeof *mixed);
    for (int64_t at = sentence * source->top; at < (sentence + 1) * source->top && source->topics[at] >= 0; at++) {
        const int64_t *rows = source->topic_starts + source->topics[at];
        int64_t found;
        fs_find_sorted(source->topic_words + rows[0], rows[1] - rows[0], &word, 1, &found);
        if (found < 0) continue;
        fs_row_add(mixed, source->topic_vectors + (size_t)(rows[0] + found) * dim, source->shares[at], dim);
        unfilled -= source->shares[at];
    }
    if (source->global) fs_row_add(mixed, source->global + (size_t)word * dim, unfilled, dim);
}

static const float *vector_of(const fs_context_source *source, int64_t sentence, int64_t token, mixtures *kept) {
    int32_t word = token < 0 ? -1 : source->row_of_form[source->ids[token]];
    if (word < 0) return NULL;
    float *mixed = kept->vectors + (size_t)(token % KEPT) * source->dim;
    if (kept->tokens[token % KEPT] != token) mix(source, sentence, word, mixed);
    kept->tokens[token % KEPT] = token;
    return mixed;
}

int FS_VARIANT(fs_context_vectors)(const fs_context_source *source, const fs_targets *targets, float *contexts) {
    int dim = source->dim;
    mixtures kept = {.vectors = malloc(KEPT * dim * sizeof(float))};
    if (!kept.vectors) return -1;
    for (int slot = 0; slot < KEPT; slot++) kept.tokens[slot] = -1;
    for (int64_t target = 0; target < targets->count; target++) {
        fs_place place = fs_place_of(targets, target);
        float *context = memset(contexts + (size_t)target * dim, 0, dim * sizeof(float));
        float weight = 1;
        for (int distance = 1; distance <= FS_CONTEXT_WINDOW; distance++, weight *= DECAY)
            for (int side = -1; side <= 1; side += 2) {
                int64_t token = fs_token_at(place, side * distance);
                const float *vector = vector_of(source, targets->sentences[target], token, &kept);
                if (vector) fs_row_add(context, vector, weight, dim);
            }
    }
    free(kept.vectors);
    return 0;
}

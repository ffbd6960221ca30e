#include "wsd/experts/context_vectors.h"

#include <stdlib.h>

#include "common/sorted.h"
#include "simd/rows.h"

static const float DECAY = 0.79432823f; /* 0.1 ^ (1 / FS_CONTEXT_WINDOW) */

/* The latest words' mixtures are kept, since neighbouring targets share most of their window, and the sentences of a
 * document share their topics and their frequent words. */
enum { KEPT = 256 };

typedef struct {
    int64_t sentence; /* whose topics they were mixed from */
    int32_t words[KEPT];
    float *vectors;
} mixtures;

static void mix(const fs_context_source *source, int64_t sentence, uint32_t word, float *mixed) {
    int dim = source->dim;
    float unfilled = 1;
    const int32_t *topics = source->topics + sentence * source->top;
    const float *shares = source->shares + sentence * source->top, *vectors[FS_MOST_TOP_TOPICS];
    int count = 0;
    /* The rows are far apart in a large table, so all are asked for before any is used. */
    for (; count < source->top && topics[count] >= 0; count++) {
        const int64_t *rows = source->topic_starts + topics[count];
        int64_t found;
        fs_find_sorted(source->topic_words + rows[0], rows[1] - rows[0], &word, 1, &found);
        vectors[count] = found < 0 ? NULL : source->topic_vectors + (size_t)(rows[0] + found) * dim;
        if (vectors[count]) fs_row_prefetch(vectors[count], dim * sizeof(float));
    }
    memset(mixed, 0, dim * sizeof *mixed);
    for (int i = 0; i < count; i++) {
        if (!vectors[i]) continue;
        fs_row_add(mixed, vectors[i], shares[i], dim);
        unfilled -= shares[i];
    }
    if (source->global) fs_row_add(mixed, source->global + (size_t)word * dim, unfilled, dim);
}

static const float *vector_of(const fs_context_source *source, int64_t token, mixtures *kept) {
    int32_t word = token < 0 ? -1 : source->row_of_form[source->ids[token]];
    if (word < 0) return NULL;
    if (!source->top) return source->global + (size_t)word * source->dim;
    float *mixed = kept->vectors + (size_t)(word % KEPT) * source->dim;
    if (kept->words[word % KEPT] != word) mix(source, kept->sentence, word, mixed);
    kept->words[word % KEPT] = word;
    return mixed;
}

static void enter_sentence(const fs_context_source *source, int64_t sentence, mixtures *kept) {
    int same = kept->sentence >= 0;
    for (int i = 0; same && i < source->top; i++) {
        int64_t before = kept->sentence * source->top + i, now = sentence * source->top + i;
        same = source->topics[before] == source->topics[now] && source->shares[before] == source->shares[now];
    }
    if (!same) memset(kept->words, -1, sizeof kept->words);
    kept->sentence = sentence;
}

int FS_VARIANT(fs_context_vectors)(const fs_context_source *source, const fs_targets *targets, float *contexts) {
    int dim = source->dim;
    mixtures kept = {.sentence = -1, .vectors = malloc(KEPT * sizeof(float) * dim)};
    if (!kept.vectors) return -1;
    for (int64_t target = 0; target < targets->count; target++) {
        fs_place place = fs_place_of(targets, target);
        enter_sentence(source, targets->sentences[target], &kept);
        float *context = memset(contexts + (size_t)target * dim, 0, dim * sizeof(float));
        float weight = 1;
        for (int distance = 1; distance <= FS_CONTEXT_WINDOW; distance++, weight *= DECAY)
            for (int side = -1; side <= 1; side += 2) {
                int64_t token = fs_token_at(place, side * distance);
                const float *vector = vector_of(source, token, &kept);
                if (vector) fs_row_add(context, vector, weight, dim);
            }
    }
    free(kept.vectors);
    return 0;
}

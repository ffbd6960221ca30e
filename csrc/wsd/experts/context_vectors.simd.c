#include "wsd/experts/context_vectors.h"

#include <stdlib.h>

#include "common/sorted.h"
#include "simd/rows.h"

static const float DECAY = 0.79432823f; /* 0.1 ^ (1 / FS_CONTEXT_WINDOW) */

/* The latest words' mixtures are kept, since neighbouring targets share most of their window, and the sentences of a
 * document share their topics and their frequent words. */
enum { KEPT = 512, BATCH = 32 };

typedef struct {
    int64_t sentence; /* whose topics they were mixed from */
    int32_t words[KEPT];
    float *vectors;
} mixtures;

static inline int32_t word_at(const fs_context_source *source, int64_t token) {
    return token < 0 ? -1 : source->row_of_form[source->ids[token]];
}

/* Mixes the word's vectors, and those of the other tokens from `token` to `end` that are not kept yet. The rows are
 * far apart in a large table, and in a batch their cache misses overlap. */
static void mix(const fs_context_source *source, int32_t word, int64_t token, int64_t end, mixtures *kept) {
    uint32_t words[BATCH] = {word};
    uint8_t claimed[KEPT] = {0};
    int dim = source->dim, count = 1, top = 0;
    claimed[word % KEPT] = 1;
    for (end = end < token + BATCH ? end : token + BATCH; token < end && count < BATCH; token++) {
        int32_t other = word_at(source, token);
        if (other < 0 || claimed[other % KEPT]) continue;
        claimed[other % KEPT] = 1;
        if (kept->words[other % KEPT] != other) words[count++] = other;
    }

    const int32_t *topics = source->topics + kept->sentence * source->top;
    const float *shares = source->shares + kept->sentence * source->top;
    int64_t found[FS_MOST_TOP_TOPICS][BATCH];
    for (; top < source->top && topics[top] >= 0; top++) {
        const int64_t *rows = source->topic_starts + topics[top];
        fs_find_sorted(source->topic_words + rows[0], rows[1] - rows[0], words, count, found[top]);
    }
    for (int i = 0; i < count; i++) {
        const float *rows[FS_MOST_TOP_TOPICS + 1];
        float scales[FS_MOST_TOP_TOPICS + 1], unfilled = 1;
        int parts = 0;
        for (int topic = 0; topic < top; topic++) {
            const float *vectors = source->topic_vectors + (size_t)source->topic_starts[topics[topic]] * dim;
            if (i + 1 < count && found[topic][i + 1] >= 0)
                fs_row_prefetch(vectors + found[topic][i + 1] * dim, dim * sizeof(float));
            if (found[topic][i] < 0) continue;
            rows[parts] = vectors + found[topic][i] * dim;
            unfilled -= scales[parts++] = shares[topic];
        }
        if (source->global && unfilled > 1e-6f) {
            rows[parts] = source->global + (size_t)words[i] * dim;
            scales[parts++] = unfilled;
        }
        fs_rows_combine(kept->vectors + (size_t)(words[i] % KEPT) * dim, rows, scales, parts, dim);
        kept->words[words[i] % KEPT] = words[i];
    }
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

static void write_context(const fs_context_source *source, fs_place place, mixtures *kept, float *context) {
    int dim = source->dim;
    float weight = 1;
    memset(context, 0, dim * sizeof *context);
    for (int distance = 1; distance <= FS_CONTEXT_WINDOW; distance++, weight *= DECAY)
        for (int side = -1; side <= 1; side += 2) {
            int64_t token = fs_token_at(place, side * distance);
            int32_t word = word_at(source, token);
            if (word < 0) continue;
            if (source->top && kept->words[word % KEPT] != word) {
                int64_t first = place.first - FS_CONTEXT_WINDOW;
                mix(source, word, first > place.sentence_first ? first : place.sentence_first, place.sentence_end, kept);
            }
            const float *vector = source->top ? kept->vectors + (size_t)(word % KEPT) * dim
                                              : source->global + (size_t)word * dim;
            fs_row_add(context, vector, weight, dim);
        }
}

int FS_VARIANT(fs_context_vectors)(const fs_context_source *source, const fs_targets *targets, float *contexts) {
    mixtures kept = {.sentence = -1, .vectors = aligned_alloc(64, KEPT * sizeof(float) * source->dim)};
    if (!kept.vectors) return -1;
    for (int64_t target = 0; target < targets->count; target++) {
        enter_sentence(source, targets->sentences[target], &kept);
        write_context(source, fs_place_of(targets, target), &kept, contexts + (size_t)target * source->dim);
    }
    free(kept.vectors);
    return 0;
}

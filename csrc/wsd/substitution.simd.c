#include "wsd/substitution.h"

#include <math.h>
#include <stdlib.h>

#include "simd/rows.h"

/* Targets with more senses than this are taken in reading order among themselves. WordNet's most is 59. */
enum { MOST_SENSES = 64 };

typedef struct {
    const fs_substitution *method;
    const fs_sentences *text;
    const fs_candidates *candidates;
    int64_t sentence_end;
    float *context;
    float *focused; /* the context as one target sees it */
} sentence_state;

static int64_t sense_count(const fs_candidates *candidates, int64_t target) {
    return candidates->starts[target + 1] - candidates->starts[target];
}

/* Adds the content words among the tokens to `sum`, times `factor`. Returns the sum of their weights. */
static float add_words(const sentence_state *state, int64_t first, int64_t end, float factor, float *sum) {
    const fs_substitution *method = state->method;
    float weights = 0, scales = 0;
    for (int64_t token = first; token < end; token++) {
        int32_t row = state->text->rows[token];
        if (row < 0 || state->text->tags[token] > FS_LAST_CONTENT_TAG) continue;
        float scale = factor * method->weights[row] / method->lengths[row];
        fs_row_add(sum, method->words + row * method->word_stride, scale, method->dim);
        weights += method->weights[row];
        scales += scale;
    }
    fs_row_add(sum, method->centre, -scales, method->dim);
    return weights;
}

static float add_target(const sentence_state *state, int64_t target, float factor, float *sum) {
    int64_t first = state->candidates->positions[target], end = first + state->text->widths[first];
    return add_words(state, first, end < state->sentence_end ? end : state->sentence_end, factor, sum);
}

/* Writes the target's probabilities, and returns its sense if that passes the margin test. */
static int32_t choose(const sentence_state *state, int64_t target, float *probabilities) {
    const fs_substitution *method = state->method;
    const int32_t *senses = state->candidates->senses + state->candidates->starts[target];
    int64_t count = sense_count(state->candidates, target), best = -1;
    float highest = -INFINITY, second = -INFINITY;
    float *context = memcpy(state->focused, state->context, method->dim * sizeof(float));
    add_target(state, target, method->focus, context);
    float context_length = sqrtf(fs_row_dot(context, context, method->dim));
    for (int64_t i = 0; i < count; i++) {
        int32_t row = method->row_of_sense[senses[i]];
        float cosine = -INFINITY;
        if (row >= 0) {
            const float *vector = method->senses + (size_t)row * method->dim;
            float lengths = context_length * sqrtf(fs_row_dot(vector, vector, method->dim));
            if (lengths > 0) cosine = fs_row_dot(context, vector, method->dim) / lengths;
        }
        if (cosine > highest) {
            second = highest;
            highest = cosine;
            best = i;
        } else if (cosine > second) {
            second = cosine;
        }
        probabilities[i] = cosine / method->temperature;
    }
    /* A sense whose rivals have no vectors has won nothing. */
    int passed = second > -INFINITY && highest - second > method->margin;
    if (!passed && method->backoff)
        fs_rank_prior(probabilities, count);
    else if (best >= 0)
        fs_softmax(probabilities, count);
    else
        memset(probabilities, 0, count * sizeof *probabilities);
    return passed ? senses[best] : -1;
}

/* The senses' rows lie far apart in a large table. */
FS_INLINE void prefetch_senses(const sentence_state *state, int64_t target) {
    const fs_substitution *method = state->method;
    const int64_t *bounds = state->candidates->starts + target;
    for (int64_t at = bounds[0]; at < bounds[1] && bounds[1] - bounds[0] > 1; at++) {
        int32_t row = method->row_of_sense[state->candidates->senses[at]];
        if (row >= 0) fs_row_prefetch(method->senses + (size_t)row * method->dim, method->dim * sizeof(float));
    }
}

static void replace_word(const sentence_state *state, int64_t target, int32_t sense) {
    const fs_substitution *method = state->method;
    float weight = add_target(state, target, -1, state->context);
    const float *vector = method->senses + (size_t)method->row_of_sense[sense] * method->dim;
    fs_row_add(state->context, vector, weight, method->dim);
}

static int turn(const sentence_state *state, int64_t target) {
    int64_t count = sense_count(state->candidates, target);
    return !state->method->fewest_first ? 0 : count < MOST_SENSES ? (int)count : MOST_SENSES;
}

/* A stable counting sort of the targets by their turn. */
static void order_targets(const sentence_state *state, int64_t first, int64_t end, int64_t *order) {
    int32_t places[MOST_SENSES + 2] = {0};
    for (int64_t target = first; target < end; target++) places[turn(state, target) + 1]++;
    for (int i = 1; i <= MOST_SENSES; i++) places[i] += places[i - 1];
    for (int64_t target = first; target < end; target++) order[places[turn(state, target)]++] = target;
}

int FS_VARIANT(fs_substitute)(const fs_substitution *method, const fs_sentences *text,
                              const fs_candidates *candidates, float *probabilities, int32_t *confident) {
    size_t row_bytes = method->dim * sizeof(float);
    sentence_state state = {method, text, candidates, 0, malloc(row_bytes), malloc(row_bytes)};
    int64_t *order = malloc((candidates->count + 1) * sizeof *order);
    int failed = !state.context || !state.focused || !order;
    for (int64_t sentence = 0, next = 0; !failed && sentence < text->sentence_count; sentence++) {
        int64_t first = next;
        state.sentence_end = text->sentence_starts[sentence + 1];
        while (next < candidates->count && candidates->positions[next] < state.sentence_end) next++;
        if (next == first) continue;
        memset(state.context, 0, row_bytes);
        add_words(&state, text->sentence_starts[sentence], state.sentence_end, 1, state.context);
        order_targets(&state, first, next, order);
        for (int64_t i = 0; i < next - first; i++) {
            int64_t target = order[i];
            float *written = probabilities + candidates->starts[target];
            confident[target] = -1;
            if (i + 1 < next - first) prefetch_senses(&state, order[i + 1]);
            if (sense_count(candidates, target) == 1)
                *written = 1;
            else if ((confident[target] = choose(&state, target, written)) >= 0)
                replace_word(&state, target, confident[target]);
        }
    }
    free(state.context);
    free(state.focused);
    free(order);
    return -failed;
}

#include <stdlib.h>

#include "wsd/scorer/reader.h"

enum {
    /* A product works on tiles of TILE_ROWS targets by TILE_VECTORS vectors, whose sums stay in registers. */
    TILE_ROWS = 6,
    TILE_VECTORS = FS_LANES == 16 ? 4 : 2,
    BATCH = 4 * TILE_ROWS,
    PAIRS = FS_PAIRED_CODES + 1,
    STAGE = 2, /* targets between two stages of prefetching */
    HIDDEN_VECTORS = FS_HIDDEN_DIM / FS_LANES,
};

/* Ambiguous targets that wait for the network. */
typedef struct {
    int16_t inputs[BATCH][FS_INPUT_DIM];
    float hidden[BATCH][FS_HIDDEN_DIM], inner[BATCH][FS_HIDDEN_DIM];
    fs_view views[BATCH];
    int32_t context_rows[BATCH][FS_CODES + PAIRS]; /* shared ones, then paired ones or -1 */
    int64_t targets[BATCH];
    int count;
} batch;

void FS_VARIANT(fs_describe)(const fs_knowledge *knowledge, const fs_passages *text, const fs_candidates *candidates,
                             fs_view *views, float *evidence) {
    reader reading;
    start_reading(&reading, knowledge, text);
    for (int64_t target = 0; target < candidates->count; target++) {
        int64_t first = candidates->starts[target];
        read_target(&reading, candidates->positions[target], candidates->senses + first,
                    candidates->starts[target + 1] - first, views + target, evidence + first);
    }
}

#define EACH_CELL for (int row = 0; row < TILE_ROWS; row++) for (int v = 0; v < TILE_VECTORS; v++)
#define EACH_TILE(rows)                                                            \
    for (int column = 0; column < FS_HIDDEN_DIM; column += TILE_VECTORS * FS_LANES) \
        for (int top = 0; top < (rows); top += TILE_ROWS)

/* outputs += inputs @ matrix. Each sum runs in one order wherever its target is in the batch, so no result depends
 * on the other targets. */
static void multiply(int rows, float (*inputs)[FS_HIDDEN_DIM], const float *matrix, float (*outputs)[FS_HIDDEN_DIM]) {
    EACH_TILE(rows) {
        fs_vec sums[TILE_ROWS][TILE_VECTORS];
        EACH_CELL sums[row][v] = fs_load(&outputs[top + row][column + v * FS_LANES]);
        for (int k = 0; k < FS_HIDDEN_DIM; k++)
            EACH_CELL sums[row][v] +=
                inputs[top + row][k] * fs_load(matrix + k * FS_HIDDEN_DIM + column + v * FS_LANES);
        EACH_CELL fs_store(&outputs[top + row][column + v * FS_LANES], sums[row][v]);
    }
}

/* The first layer is two thirds of the work, and 16-bit integers multiply twice as fast as floats. */
static void multiply_first(const fs_network *network, batch *waiting) {
    EACH_TILE(waiting->count) {
        fs_uvec sums[TILE_ROWS][TILE_VECTORS];
        EACH_CELL sums[row][v] = (fs_uvec){0};
        for (int k = 0; k < FS_INPUT_DIM; k += 2)
            EACH_CELL sums[row][v] += fs_pair_products(
                &waiting->inputs[top + row][k], network->first + k * FS_HIDDEN_DIM + 2 * (column + v * FS_LANES));
        EACH_CELL {
            float *hidden = &waiting->hidden[top + row][column + v * FS_LANES];
            fs_vec sum = __builtin_convertvector((fs_ivec)sums[row][v], fs_vec);
            fs_store(hidden, fs_load(hidden) + network->first_scale * sum);
        }
    }
}

FS_INLINE int16_t *append_bytes(int16_t *restrict to, const int8_t *restrict from, int count) {
    for (int i = 0; i < count; i++) to[i] = from[i];
    return to + count;
}

FS_INLINE void write_inputs(const fs_knowledge *knowledge, const fs_view *view, int16_t *inputs) {
    for (int slot = 0; slot < FS_NEAR_WORDS; slot++) {
        int is_outer = slot == 0 || slot == FS_NEAR_WORDS - 1;
        const int8_t *syntax = knowledge->syntax + (size_t)view->near[slot] * FS_SYNTAX_DIM;
        inputs = append_bytes(inputs, syntax, is_outer ? FS_SYNTAX_DIM / 2 : FS_SYNTAX_DIM);
    }
    append_bytes(inputs, view->sums, FS_SUMS * FS_SUM_DIM);
}

FS_INLINE void add_row(fs_vec *sums, const fs_quantised *table, size_t row) {
    for (int v = 0; v < HIDDEN_VECTORS; v++)
        sums[v] += table->scales[row] * fs_load_bytes(table->values + row * FS_HIDDEN_DIM + v * FS_LANES);
}

/* The row that pairs an entry with a code, or -1. */
FS_INLINE int32_t find_pair(const fs_network *network, int32_t entry, int code) {
    int32_t row = network->pair_starts[entry], count = network->pair_starts[entry + 1] - row;
    if (!count) return -1;
    for (; count > 1; count -= count / 2) row += network->pair_codes[row + count / 2] <= code ? count / 2 : 0;
    return network->pair_codes[row] == code ? row : -1;
}

FS_INLINE void prefetch_row(const fs_quantised *table, int32_t row, size_t dim) {
    fs_row_prefetch(table->values + (size_t)row * dim, dim);
    __builtin_prefetch(table->scales + row);
}

FS_INLINE void find_context_rows(const fs_network *network, const fs_view *view, int32_t entry, int pos,
                                 int32_t *rows) {
    for (int slot = 0; slot < FS_CODES; slot++) {
        rows[slot] = pos * FS_CODES * FS_CLASSES + view->codes[slot];
        prefetch_row(&network->shared, rows[slot], FS_HIDDEN_DIM);
    }
    for (int slot = 0; slot < PAIRS; slot++) {
        int32_t row = find_pair(network, entry, slot < FS_PAIRED_CODES ? view->codes[slot] : FS_ENTRY_CODE);
        if (row >= 0) prefetch_row(&network->paired, row, FS_HIDDEN_DIM);
        rows[FS_CODES + slot] = row;
    }
}

FS_INLINE void sum_context_rows(const fs_network *network, const int32_t *rows, float *hidden) {
    fs_vec sums[HIDDEN_VECTORS] = {0};
    for (int slot = 0; slot < FS_CODES + PAIRS; slot++)
        if (rows[slot] >= 0) add_row(sums, slot < FS_CODES ? &network->shared : &network->paired, (size_t)rows[slot]);
    memcpy(hidden, sums, sizeof sums);
}

/* The tables are far larger than the cache, and a sense's rows are three look-ups away. Each stage fetches, for a
 * target further on, what the next stage will read. */
FS_INLINE void prefetch_ahead(const fs_knowledge *knowledge, const fs_network *network, const fs_passages *text,
                              const fs_candidates *candidates, int64_t target) {
    if (target + 3 * STAGE >= candidates->count) return;
    const int64_t *far = candidates->starts + target + 3 * STAGE, *middle = far - STAGE, *near = middle - STAGE;
    if (far[1] - far[0] > 1) {
        int32_t sense = candidates->senses[far[0]], entry = text->entries[candidates->positions[target + 3 * STAGE]];
        __builtin_prefetch(knowledge->sense_synsets + sense);
        __builtin_prefetch(knowledge->sense_capitals + sense);
        __builtin_prefetch(network->priors + sense);
        __builtin_prefetch(knowledge->entry_pos + entry);
        __builtin_prefetch(network->pair_starts + entry);
    }
    if (middle[1] - middle[0] > 1) {
        int32_t entry = text->entries[candidates->positions[target + 2 * STAGE]];
        __builtin_prefetch(network->pair_codes + network->pair_starts[entry]);
        for (int64_t at = middle[0]; at < middle[1]; at++) {
            int32_t synset = knowledge->sense_synsets[candidates->senses[at]];
            prefetch_row(&knowledge->glosses, synset, FS_TOPIC_DIM);
            __builtin_prefetch(knowledge->rival_rows + synset);
        }
    }
    if (near[1] - near[0] > 1)
        for (int64_t at = near[0]; at < near[1]; at++) {
            int32_t row = knowledge->rival_rows[knowledge->sense_synsets[candidates->senses[at]]];
            if (row < 0) continue;
            __builtin_prefetch(knowledge->cues + (size_t)row * FS_CUES);
            prefetch_row(&network->outputs, row, FS_HIDDEN_DIM);
        }
}

static void run_network(const fs_knowledge *knowledge, const fs_network *network, batch *waiting) {
    for (int row = 0; row < waiting->count; row++) {
        write_inputs(knowledge, &waiting->views[row], waiting->inputs[row]);
        sum_context_rows(network, waiting->context_rows[row], waiting->hidden[row]);
    }
    multiply_first(network, waiting);
    for (int row = 0; row < BATCH; row++) memcpy(waiting->inner[row], network->inner_bias, sizeof waiting->inner[row]);
    multiply(waiting->count, waiting->hidden, network->inner, waiting->inner);
    for (int row = 0; row < BATCH; row++)
        for (int i = 0; i < FS_HIDDEN_DIM; i++)
            waiting->inner[row][i] = waiting->inner[row][i] > 0 ? waiting->inner[row][i] : 0;
    multiply(waiting->count, waiting->inner, network->outer, waiting->hidden);
}

/* Adds the network's scores and the priors to the evidence, and turns the totals into probabilities. */
static void finish(const fs_knowledge *knowledge, const fs_network *network, const fs_candidates *candidates,
                   batch *waiting, float *scores) {
    run_network(knowledge, network, waiting);
    for (int place = 0; place < waiting->count; place++) {
        const int64_t *bounds = candidates->starts + waiting->targets[place];
        for (int64_t at = bounds[0]; at < bounds[1]; at++) {
            int32_t sense = candidates->senses[at], row = knowledge->rival_rows[knowledge->sense_synsets[sense]];
            scores[at] += network->priors[sense];
            if (row < 0) continue;
            const int8_t *output = network->outputs.values + (size_t)row * FS_HIDDEN_DIM;
            fs_vec sum = {0};
            for (int i = 0; i < FS_HIDDEN_DIM; i += FS_LANES)
                sum += fs_load(waiting->hidden[place] + i) * fs_load_bytes(output + i);
            scores[at] += network->outputs.scales[row] * fs_sum(sum);
        }
        fs_softmax(scores + bounds[0], bounds[1] - bounds[0]);
    }
    waiting->count = 0;
}

int FS_VARIANT(fs_score)(const fs_knowledge *knowledge, const fs_network *network, const fs_passages *text,
                         const fs_candidates *candidates, float *probabilities) {
    batch *waiting = aligned_alloc(64, (sizeof *waiting + 63) / 64 * 64);
    if (!waiting) return -1;
    memset(waiting, 0, sizeof *waiting); /* the last tile may hold rows that no target fills */
    reader reading;
    start_reading(&reading, knowledge, text);
    for (int64_t target = 0; target < candidates->count; target++) {
        int64_t first = candidates->starts[target], count = candidates->starts[target + 1] - first;
        prefetch_ahead(knowledge, network, text, candidates, target);
        if (count == 1) {
            probabilities[first] = 1;
            continue;
        }
        int64_t token = candidates->positions[target];
        int32_t entry = text->entries[token];
        fs_view *view = &waiting->views[waiting->count];
        read_target(&reading, token, candidates->senses + first, count, view, probabilities + first);
        find_context_rows(network, view, entry, knowledge->entry_pos[entry], waiting->context_rows[waiting->count]);
        waiting->targets[waiting->count++] = target;
        if (waiting->count == BATCH) finish(knowledge, network, candidates, waiting, probabilities);
    }
    finish(knowledge, network, candidates, waiting, probabilities);
    free(waiting);
    return 0;
}

#include <stdlib.h>

#include "scorer_reader.h"

enum {
    /* A product works on tiles of TILE_ROWS targets by TILE_VECTORS vectors, whose sums stay in registers. */
    TILE_ROWS = 6,
    TILE_VECTORS = FS_LANES == 16 ? 4 : 2,
    BATCH = 4 * TILE_ROWS,
    HIDDEN_VECTORS = FS_HIDDEN_DIM / FS_LANES,
};

/* Ambiguous targets that wait for the network. */
typedef struct {
    float inputs[BATCH][FS_INPUT_DIM], hidden[BATCH][FS_HIDDEN_DIM], inner[BATCH][FS_HIDDEN_DIM];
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

/* outputs += inputs @ matrix, for whole tiles. Each sum runs in one order wherever its target is in the batch, so
 * no result depends on the other targets. */
FS_INLINE void multiply(int rows, int depth, const float *inputs, const float *matrix, float *outputs) {
    for (int column = 0; column < FS_HIDDEN_DIM; column += TILE_VECTORS * FS_LANES)
        for (int first = 0; first < rows; first += TILE_ROWS) {
            float *tile = outputs + first * FS_HIDDEN_DIM + column;
            fs_vec sums[TILE_ROWS][TILE_VECTORS], weights[TILE_VECTORS];
            for (int row = 0; row < TILE_ROWS; row++)
                for (int v = 0; v < TILE_VECTORS; v++) sums[row][v] = fs_load(tile + row * FS_HIDDEN_DIM + v * FS_LANES);
            for (int k = 0; k < depth; k++) {
                for (int v = 0; v < TILE_VECTORS; v++) weights[v] = fs_load(matrix + k * FS_HIDDEN_DIM + column + v * FS_LANES);
                for (int row = 0; row < TILE_ROWS; row++)
                    for (int v = 0; v < TILE_VECTORS; v++) sums[row][v] += inputs[(first + row) * depth + k] * weights[v];
            }
            for (int row = 0; row < TILE_ROWS; row++)
                for (int v = 0; v < TILE_VECTORS; v++) fs_store(tile + row * FS_HIDDEN_DIM + v * FS_LANES, sums[row][v]);
        }
}

FS_INLINE float *append_bytes(float *to, const int8_t *from, int count) {
    for (int i = 0; i < count; i += FS_LANES) fs_store(to + i, fs_load_bytes(from + i));
    return to + count;
}

FS_INLINE void write_inputs(const fs_knowledge *knowledge, const fs_view *view, float *inputs) {
    for (int slot = 0; slot < FS_NEAR_WORDS; slot++) {
        int is_outer = slot == 0 || slot == FS_NEAR_WORDS - 1;
        inputs = append_bytes(inputs, knowledge->syntax + (size_t)view->near[slot] * FS_SYNTAX_DIM, FS_SYNTAX_DIM >> is_outer);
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

FS_INLINE void write_learned_rows(const fs_network *network, const fs_view *view, int32_t entry, int pos, float *hidden) {
    fs_vec sums[HIDDEN_VECTORS] = {0};
    for (int slot = 0; slot < FS_CODES; slot++)
        add_row(sums, &network->shared, (size_t)pos * FS_CODES * FS_CLASSES + view->codes[slot]);
    for (int slot = 0; slot <= FS_PAIRED_CODES; slot++) {
        int32_t row = find_pair(network, entry, slot < FS_PAIRED_CODES ? view->codes[slot] : FS_ENTRY_CODE);
        if (row >= 0) add_row(sums, &network->paired, (size_t)row);
    }
    memcpy(hidden, sums, sizeof sums);
}

static void run_network(const fs_network *network, batch *waiting) {
    multiply(waiting->count, FS_INPUT_DIM, waiting->inputs[0], network->first, waiting->hidden[0]);
    for (int row = 0; row < BATCH; row++) memcpy(waiting->inner[row], network->inner_bias, sizeof waiting->inner[row]);
    multiply(waiting->count, FS_HIDDEN_DIM, waiting->hidden[0], network->inner, waiting->inner[0]);
    for (int row = 0; row < BATCH; row++)
        for (int i = 0; i < FS_HIDDEN_DIM; i++) waiting->inner[row][i] = waiting->inner[row][i] > 0 ? waiting->inner[row][i] : 0;
    multiply(waiting->count, FS_HIDDEN_DIM, waiting->inner[0], network->outer, waiting->hidden[0]);
}

/* Adds the network's scores and the priors to the evidence, and turns the totals into probabilities. */
static void finish(const fs_knowledge *knowledge, const fs_network *network, const fs_candidates *candidates,
                   batch *waiting, float *scores) {
    run_network(network, waiting);
    for (int place = 0; place < waiting->count; place++) {
        const int64_t *bounds = candidates->starts + waiting->targets[place];
        for (int64_t at = bounds[0]; at < bounds[1]; at++) {
            int32_t sense = candidates->senses[at], row = knowledge->rival_rows[knowledge->sense_synsets[sense]];
            scores[at] += network->priors[sense];
            if (row < 0) continue;
            const int8_t *output = network->outputs.values + (size_t)row * FS_HIDDEN_DIM;
            fs_vec sum = {0};
            for (int i = 0; i < FS_HIDDEN_DIM; i += FS_LANES) sum += fs_load(waiting->hidden[place] + i) * fs_load_bytes(output + i);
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
        if (count == 1) {
            probabilities[first] = 1;
            continue;
        }
        int64_t token = candidates->positions[target];
        int32_t entry = text->entries[token];
        fs_view view;
        read_target(&reading, token, candidates->senses + first, count, &view, probabilities + first);
        for (int64_t at = first; at < first + count; at++) {
            int32_t row = knowledge->rival_rows[knowledge->sense_synsets[candidates->senses[at]]];
            if (row >= 0) fs_row_prefetch(network->outputs.values + (size_t)row * FS_HIDDEN_DIM, FS_HIDDEN_DIM);
        }
        write_inputs(knowledge, &view, waiting->inputs[waiting->count]);
        write_learned_rows(network, &view, entry, knowledge->entry_pos[entry], waiting->hidden[waiting->count]);
        waiting->targets[waiting->count++] = target;
        if (waiting->count == BATCH) finish(knowledge, network, candidates, waiting, probabilities);
    }
    finish(knowledge, network, candidates, waiting, probabilities);
    free(waiting);
    return 0;
}

/* Dual coordinate descent (Hsieh and others 2008), which is LIBLINEAR's solver. Here one visit to an instance serves
 * all its senses, a vector lane each, and the context vector is read as the dense row that it is. */
#include <math.h>
#include <stdlib.h>

#include "common/random.h"
#include "simd/rows.h"
#include "wsd/experts/experts.h"

typedef struct {
    const fs_svm *svm;
    const fs_instances *instances;
    int first_sense, lanes; /* the senses that are being fitted together */
    float *weights;         /* (columns, FS_LANES) */
    float *duals;           /* (instances, FS_LANES) */
    float *curvatures;      /* per instance */
    int64_t *order;
} solver;

/* Solves for one instance's dual variables. Returns how far the worst of them was from its optimum. */
static float visit(const solver *state, int64_t instance) {
    const fs_svm *svm = state->svm;
    const fs_instances *instances = state->instances;
    int dim = instances->dim;
    const uint32_t *first = instances->features + instances->starts[instance];
    const uint32_t *end = instances->features + instances->starts[instance + 1];
    const float *context = instances->contexts + instance * dim;
    float *duals = state->duals + instance * FS_LANES, worst = 0;
    fs_vec margins = {0}, steps = {0};
    for (const uint32_t *column = first; column < end; column++)
        margins += fs_load(state->weights + (size_t)*column * FS_LANES);
    for (int lane = 0; lane < state->lanes; lane++) {
        int sense = state->first_sense + lane;
        float *dense = svm->context_weights + (size_t)sense * dim;
        float sign = svm->right[instance * svm->senses + sense] ? 1 : -1;
        float gradient = sign * (margins[lane] + fs_row_dot(dense, context, dim)) - 1 + duals[lane] / (2 * svm->cost);
        if (duals[lane] == 0 && gradient >= 0) continue;
        float solved = duals[lane] - gradient / state->curvatures[instance];
        solved = solved > 0 ? solved : 0;
        steps[lane] = sign * (solved - duals[lane]);
        duals[lane] = solved;
        worst = fabsf(gradient) > worst ? fabsf(gradient) : worst;
        fs_row_add(dense, context, steps[lane], dim);
    }
    for (const uint32_t *column = first; worst > 0 && column < end; column++) {
        float *row = state->weights + (size_t)*column * FS_LANES;
        fs_store(row, fs_load(row) + steps);
    }
    return worst;
}

static void solve(const solver *state) {
    const fs_svm *svm = state->svm;
    int64_t count = state->instances->count, *order = state->order;
    uint64_t random = 0;
    memset(state->weights, 0, svm->columns * sizeof(fs_vec));
    memset(state->duals, 0, count * sizeof(fs_vec));
    float worst = INFINITY;
    for (int pass = 0; pass < svm->most_passes && worst > svm->tolerance; pass++) {
        worst = 0;
        for (int64_t i = 0; i < count; i++) {
            int64_t drawn = i + fs_below(fs_random(&random), count - i), instance = order[drawn];
            order[drawn] = order[i];
            order[i] = instance;
            float distance = visit(state, instance);
            worst = distance > worst ? distance : worst;
        }
    }
    for (int64_t column = 0; column < svm->columns; column++)
        memcpy(svm->column_weights + column * svm->senses + state->first_sense, state->weights + column * FS_LANES,
               state->lanes * sizeof(float));
}

int FS_VARIANT(fs_fit_svm)(const fs_svm *svm, const fs_instances *instances) {
    int64_t count = instances->count;
    int dim = instances->dim;
    solver state = {svm, instances, .weights = aligned_alloc(sizeof(fs_vec), svm->columns * sizeof(fs_vec)),
                    .duals = malloc(count * sizeof(fs_vec)), .curvatures = malloc(count * sizeof(float)),
                    .order = malloc(count * sizeof(int64_t))};
    int failed = !state.weights || !state.duals || !state.curvatures || !state.order;
    for (int64_t i = 0; !failed && i < count; i++) {
        const float *context = instances->contexts + i * dim;
        float features = (float)(instances->starts[i + 1] - instances->starts[i]);
        state.curvatures[i] = features + fs_row_dot(context, context, dim) + 1 / (2 * svm->cost);
        state.order[i] = i;
    }
    memset(svm->context_weights, 0, (size_t)svm->senses * dim * sizeof(float));
    for (; !failed && state.first_sense < svm->senses; state.first_sense += FS_LANES) {
        state.lanes = svm->senses - state.first_sense < FS_LANES ? svm->senses - state.first_sense : FS_LANES;
        solve(&state);
    }
    free(state.weights);
    free(state.duals);
    free(state.curvatures);
    free(state.order);
    return -failed;
}

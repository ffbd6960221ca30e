/* Word experts: a linear classifier for each inventory entry, over binary features and a context vector. */
#ifndef FS_WSD_EXPERTS_EXPERTS_H
#define FS_WSD_EXPERTS_EXPERTS_H

#include <stdint.h>

#include "common/isa.h"

/* Instance i has the features features[starts[i]:starts[i + 1]], and row i of `contexts`. */
typedef struct {
    int64_t count;
    int dim;
    const int64_t *starts;
    const uint32_t *features;
    const float *contexts;
} fs_instances;

/* Each `starts` array has an item for each expert, and one more. */
typedef struct {
    const int64_t *sense_starts, *key_starts, *weight_starts;
    const int32_t *senses;
    const uint32_t *keys;         /* ascending within each expert */
    const float *key_weights;     /* for each expert, (its keys, its senses) */
    const float *context_weights; /* (senses, dim) */
} fs_experts;

/* The features are keys. Instance i goes to expert chosen[i], and its candidates are those from bounds[2i] up to
 * bounds[2i + 1]. Writes the margin of each candidate that the expert knows. Instances are taken in `order`, which
 * should bring those of one expert together, so that its weights are in the cache. */
FS_DECLARE_VARIANTS(void, fs_apply_experts,
                    (const fs_experts *experts, const fs_instances *instances, const int64_t *chosen,
                     const int64_t *order, const int64_t *bounds, const int32_t *candidates, float *margins));

static inline void fs_apply_experts(int isa, const fs_experts *experts, const fs_instances *instances,
                                    const int64_t *chosen, const int64_t *order, const int64_t *bounds,
                                    const int32_t *candidates, float *margins) {
    FS_CHOOSE(isa, fs_apply_experts)(experts, instances, chosen, order, bounds, candidates, margins);
}

typedef struct {
    int senses;
    int64_t columns;
    const uint8_t *right; /* (instances, senses) */
    float cost, tolerance;
    int most_passes;
    float *column_weights;  /* (columns, senses), to be written */
    float *context_weights; /* (senses, dim), to be written */
} fs_svm;

/* The features are column numbers. Fits each sense against the rest, with squared hinge loss and no bias. Returns 0,
 * or -1 if memory ran out. */
FS_DECLARE_VARIANTS(int, fs_fit_svm, (const fs_svm *svm, const fs_instances *instances));

static inline int fs_fit_svm(int isa, const fs_svm *svm, const fs_instances *instances) {
    return FS_CHOOSE(isa, fs_fit_svm)(svm, instances);
}

#endif

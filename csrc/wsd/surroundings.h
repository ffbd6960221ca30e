/* The words around some places in a text, summed with weights that depend on their distance. */
#ifndef FS_WSD_SURROUNDINGS_H
#define FS_WSD_SURROUNDINGS_H

#include <stdint.h>

#include "common/isa.h"

typedef struct {
    int dim;
    /* Word w adds weights[w] * (words[w] - centre) / lengths[w], times by_distance[d] if d tokens lie between. */
    const float *words, *centre, *weights, *lengths;
    const float *by_distance;
    int64_t reach; /* the length of `by_distance` */
    const int32_t *form_ids, *row_of_form;
} fs_surroundings;

/* The tokens from `first` to `end`, in the document that runs from `document_first` to `document_end`. */
typedef struct {
    int64_t document_first, first, end, document_end;
} fs_document_span;

/* Adds to one row of `sums` for each place. A word says nothing about its own sense, so its repeats are skipped. */
FS_DECLARE_VARIANTS(void, fs_sum_surroundings,
                    (const fs_surroundings *text, const fs_document_span *places, int64_t count, float *sums));

static inline void fs_sum_surroundings(int isa, const fs_surroundings *text, const fs_document_span *places,
                                       int64_t count, float *sums) {
    FS_CHOOSE(isa, fs_sum_surroundings)(text, places, count, sums);
}

#endif

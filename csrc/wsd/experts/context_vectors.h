/* The context vector of Jia and others (2021), equations 2 and 3: the vectors of the words around a target, each
 * mixed from its topics, and summed with weights that decay with distance. */
#ifndef FS_WSD_EXPERTS_CONTEXT_VECTORS_H
#define FS_WSD_EXPERTS_CONTEXT_VECTORS_H

#include "common/isa.h"
#include "wsd/experts/targets.h"

enum { FS_CONTEXT_WINDOW = 10, FS_MOST_TOP_TOPICS = 100 /* mirrors MAX_TOP_TOPICS in wsd/experts/settings.py */ };

typedef struct {
    int dim;
    const int32_t *ids, *row_of_form; /* a token's word is row_of_form[ids[token]], or -1 */
    const float *global;              /* stands in where a topic lacks the word; NULL for zeros */
    int top;                          /* topics for each sentence; 0 for the global vectors alone */
    const int32_t *topics;            /* (sentences, top), padded with -1 */
    const float *shares;              /* the same shape; they sum to one, or to zero */
    const int64_t *topic_starts;      /* into the next two */
    const uint32_t *topic_words;      /* ascending within each topic */
    const float *topic_vectors;
} fs_context_source;

/* Writes a row of `contexts` for each target, fastest if they are in reading order. Returns 0, or -1 if memory ran
 * out. */
FS_DECLARE_VARIANTS(int, fs_context_vectors,
                    (const fs_context_source *source, const fs_targets *targets, float *contexts));

static inline int fs_context_vectors(int isa, const fs_context_source *source, const fs_targets *targets,
                                     float *contexts) {
    return FS_CHOOSE(isa, fs_context_vectors)(source, targets, contexts);
}

#endif

#include <math.h>

#include "wsd/scorer/scorer.h"

static void agree(const fs_candidates *candidates, int64_t first, int64_t end, float pull, float *totals,
                  float *probabilities) {
    const int64_t *starts = candidates->starts;
    const int32_t *senses = candidates->senses;
    for (int64_t at = starts[first]; at < starts[end]; at++) totals[senses[at]] = 0;
    for (int64_t at = starts[first]; at < starts[end]; at++) totals[senses[at]] += probabilities[at];
    for (int64_t at = starts[first]; at < starts[end]; at++)
        probabilities[at] *= sqrtf(sqrtf(1 + pull * (totals[senses[at]] - probabilities[at])));
    for (int64_t target = first; target < end; target++)
        fs_normalise(probabilities + starts[target], starts[target + 1] - starts[target]);
}

void fs_agree(const int64_t *document_starts, const int64_t *sentence_starts, const fs_candidates *candidates,
              float pull, float *totals, float *probabilities) {
    for (int64_t first = 0, end = 0; first < candidates->count; first = end) {
        int64_t last_token = sentence_starts[*++document_starts];
        while (end < candidates->count && candidates->positions[end] < last_token) end++;
        agree(candidates, first, end, pull, totals, probabilities);
    }
}

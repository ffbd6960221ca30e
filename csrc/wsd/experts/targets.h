/* Some words of a text, each with the sentence that holds it. */
#ifndef FS_WSD_EXPERTS_TARGETS_H
#define FS_WSD_EXPERTS_TARGETS_H

#include <stdint.h>

typedef struct {
    int64_t count;
    const int64_t *positions, *sentences; /* per target */
    const int64_t *sentence_starts;       /* of the whole text */
    const uint8_t *widths;                /* per token of the whole text */
} fs_targets;

/* A target is the tokens first to end - 1, in a sentence of the tokens sentence_first to sentence_end - 1. */
typedef struct {
    int64_t sentence_first, first, end, sentence_end;
} fs_place;

static inline fs_place fs_place_of(const fs_targets *targets, int64_t target) {
    const int64_t *sentence = targets->sentence_starts + targets->sentences[target];
    int64_t first = targets->positions[target], end = first + targets->widths[first];
    return (fs_place){sentence[0], first, end < sentence[1] ? end : sentence[1], sentence[1]};
}

/* The token at a distance from the target, before it if negative; or -1 if the sentence ends first. */
static inline int64_t fs_token_at(fs_place place, int distance) {
    int64_t token = (distance > 0 ? place.end - 1 : place.first) + distance;
    return token >= place.sentence_first && token < place.sentence_end ? token : -1;
}

#endif

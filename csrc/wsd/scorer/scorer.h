/* The shared scorer. docs/scorer.md explains the method; fastsense/wsd/scorer/ owns and checks the arrays. */
#ifndef FS_WSD_SCORER_SCORER_H
#define FS_WSD_SCORER_SCORER_H

#include "common/isa.h"
#include "wsd/candidates.h"

enum {
    FS_TOPIC_DIM = 128,
    FS_SYNTAX_DIM = 64,
    FS_HIDDEN_DIM = 128,
    FS_CUES = 16,

    /* The network's input is the syntax vectors of the words from two before the target to two after it, of
     * which the outer two are cut to half, and then the leading dimensions of four sums of topic vectors. */
    FS_NEAR_WORDS = 5,
    FS_NEAR_DIM = (FS_NEAR_WORDS - 1) * FS_SYNTAX_DIM,
    FS_SUMS = 4,
    FS_SUM_DIM = 64,
    FS_INPUT_DIM = FS_NEAR_DIM + FS_SUMS * FS_SUM_DIM,
    FS_INPUT_STEPS = 256, /* an input is a unit vector times this, as bytes */

    /* A code is slot * FS_CLASSES + class. The slots are the tokens at -1, 1, 0, -2, 2 and 3, and the first
     * FS_PAIRED_CODES of them are also paired with the entry. */
    FS_CODES = 6,
    FS_PAIRED_CODES = 3,
    FS_CLASSES = 256,
    FS_FIRST_WORD_CLASS = 32, /* the classes below it are parts of speech */
    FS_ENTRY_CODE = FS_PAIRED_CODES * FS_CLASSES, /* pairs the entry with nothing */
};

/* The evidence that is added to the network's score. */
enum { FS_BY_SIDES, FS_BY_PASSAGE, FS_BY_DOCUMENT, FS_BY_WORD, FS_BY_BEST_WORD, FS_BY_CUES, FS_BY_CAPITAL, FS_KINDS };

/* Row r is scales[r] times its values. */
typedef struct {
    const int8_t *values;
    const float *scales;
} fs_quantised;

typedef struct {
    /* Per word. The last row is all zeros, and stands for every unknown word. */
    int32_t unknown_word;
    fs_quantised topics;
    const int8_t *syntax;
    const float *weights;
    const uint8_t *classes; /* a function word's own class, else 0 */

    const int32_t *sense_synsets;
    const uint8_t *sense_capitals, *entry_pos;
    fs_quantised glosses;       /* per synset */
    const int32_t *rival_rows;  /* per synset, its row of `cues` and of the network's outputs, or -1 */
    const uint16_t *cues;       /* FS_CUES words a row, padded with the unknown word */
    const float *evidence;      /* FS_KINDS weights for each part of speech */
} fs_knowledge;

typedef struct {
    const int16_t *first; /* (FS_INPUT_DIM / 2, FS_HIDDEN_DIM, 2): the weights of two inputs lie side by side */
    float first_scale;
    const float *inner, *inner_bias, *outer;
    fs_quantised shared; /* per part of speech and code */
    /* Entry e has the rows of `paired` from pair_starts[e] to pair_starts[e + 1], in the order of their codes. */
    const int32_t *pair_starts;
    const uint16_t *pair_codes;
    fs_quantised paired, outputs;
    const float *priors; /* per sense */
} fs_network;

typedef struct {
    const int64_t *document_starts, *sentence_starts;
    const uint8_t *form_utf8;
    const uint32_t *form_starts;
    const int32_t *ids, *rows, *entries; /* per token: its form, its word or -1, and its entry */
    const uint8_t *tags, *widths;
} fs_passages;

/* What the network is shown of one target. */
typedef struct {
    int32_t near[FS_NEAR_WORDS];
    uint16_t codes[FS_CODES];
    int8_t sums[FS_SUMS * FS_SUM_DIM];
} fs_view;

/* Writes a view of each target and the evidence for each candidate. */
FS_DECLARE_VARIANTS(void, fs_describe,
                    (const fs_knowledge *knowledge, const fs_passages *text, const fs_candidates *candidates,
                     fs_view *views, float *evidence));

/* Writes a probability for each candidate. Returns 0, or -1 if memory ran out. */
FS_DECLARE_VARIANTS(int, fs_score,
                    (const fs_knowledge *knowledge, const fs_network *network, const fs_passages *text,
                     const fs_candidates *candidates, float *probabilities));

/* One sense per discourse: multiplies each probability by the fourth root of 1 + pull * the probabilities of
 * the same sense elsewhere in its document, and normalises. `totals` is scratch space with a place for each sense. */
void fs_agree(const int64_t *document_starts, const int64_t *sentence_starts, const fs_candidates *candidates,
              float pull, float *totals, float *probabilities);

#endif

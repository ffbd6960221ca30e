/* From UTF-8 text to the arrays of `Tokens`. */
#ifndef FS_TEXT_TOKENIZER_H
#define FS_TEXT_TOKENIZER_H

#include "text/interner.h"

enum {
    FS_MAX_TOKEN_BYTES = 1024,    /* a longer run without spaces is cut, between two characters */
    FS_MAX_SENTENCE_TOKENS = 256, /* for running text only */
};

/* Zero it, set the first four fields, call one function below, and free each buffer's data. */
typedef struct {
    const uint8_t *text; /* valid UTF-8 */
    size_t size;
    bool verbatim; /* one sentence a line, and tokens that are split at spaces only and not respelled */
    bool spanned;  /* whether to fill byte_spans */

    fs_interner forms;
    fs_buffer ids;                              /* int32 */
    fs_buffer sentence_starts, document_starts; /* int64 */
    fs_buffer byte_spans;                       /* pairs of int64 */
    fs_buffer doubtful;                         /* int32: the forms that may not be in normal form C */
    size_t sentence_start;                      /* the size of `ids` when the open sentence began */
} fs_tokenizer;

/* Tokenises the documents text[bounds[2 * i]:bounds[2 * i + 1]]. */
void fs_tokenize(fs_tokenizer *tokenizer, const int64_t *bounds, size_t documents);

/* Fills only `ids`, `forms` and `doubtful`, for the tokens text[byte_spans[2 * i]:byte_spans[2 * i + 1]]. */
void fs_intern_tokens(fs_tokenizer *tokenizer, const int64_t *byte_spans, size_t tokens);

/* Turns byte spans into spans of code points from the start of each token's document, plus `offset`. */
void fs_character_spans(const uint8_t *text, const int64_t *bounds, size_t documents, const int64_t *byte_spans,
                        size_t tokens, int64_t offset, int64_t *spans);

#endif

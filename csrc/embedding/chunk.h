/* Reads one chunk of a corpus: drops unknown and subsampled tokens, and draws each token's window. */
#ifndef FS_EMBEDDING_CHUNK_H
#define FS_EMBEDDING_CHUNK_H

#include <stdint.h>

typedef struct {
    const int32_t *ids;    /* per token, its form */
    const int32_t *senses; /* per token, its sense or -1; NULL to train words alone */
    const int64_t *sentence_starts;
    int64_t token_count, sentence_count, chunk_tokens;
    const int32_t *row_of_form; /* -1 for a form that is dropped */
    const uint32_t *keep;       /* per word, the greatest 32-bit random number that survives subsampling */
    uint32_t last_keep;         /* the last index of `keep`, which serves all rarer words too */
    int32_t form_count, word_count, sense_count, window;
} fs_text;

/* A word or a sense in the text. A token that has a sense gives two items. */
typedef struct {
    int32_t symbol;         /* a word's row, or word_count plus a sense's row */
    int32_t first, last;    /* the items of its window, first .. last - 1 */
    int32_t own, own_last;  /* among them, the items of its own token, which are not its neighbours */
} fs_item;

static inline int32_t fs_neighbour_count(const fs_item *item) {
    return (item->last - item->first) - (item->own_last - item->own);
}

typedef struct {
    fs_item *items; /* only those that have neighbours */
    int32_t item_count;
    int32_t *token_starts; /* scratch: per kept token of a sentence, its first item */
    int64_t first_token, last_token;
} fs_chunk;

/* Returns 0 if memory ran out. Either way, fs_chunk_close frees what was allocated. */
int fs_chunk_open(fs_chunk *chunk, const fs_text *text);
void fs_chunk_close(fs_chunk *chunk);

/* Returns 0 if a form, a sense or a sentence lies outside its table. */
int fs_chunk_read(fs_chunk *chunk, const fs_text *text, int64_t number, uint64_t *random);

#endif

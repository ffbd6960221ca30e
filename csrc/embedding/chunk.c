#include "embedding/chunk.h"

#include <stdlib.h>

#include "common/random.h"

enum { TOKENS_AHEAD = 24 };

int fs_chunk_open(fs_chunk *chunk, const fs_text *text) {
    size_t tokens = 2 * text->chunk_tokens + 1;
    chunk->items = malloc(2 * tokens * sizeof *chunk->items);
    chunk->token_starts = malloc(tokens * sizeof *chunk->token_starts);
    return chunk->items && chunk->token_starts;
}

void fs_chunk_close(fs_chunk *chunk) {
    free(chunk->items);
    free(chunk->token_starts);
}

/* The sentence that holds the token. */
static int64_t sentence_of(const fs_text *text, int64_t token) {
    int64_t low = 0, high = text->sentence_count;
    while (high - low > 1) {
        int64_t middle = low + (high - low) / 2;
        if (text->sentence_starts[middle] <= token) low = middle;
        else high = middle;
    }
    return low;
}

/* Chunks are cut at even distances, but a cut moves back to the start of its sentence if that is near. */
static int64_t chunk_start(const fs_text *text, int64_t number) {
    int64_t even = number * text->chunk_tokens;
    if (even >= text->token_count) return text->token_count;
    int64_t start = text->sentence_starts[sentence_of(text, even)];
    return start >= 0 && start <= even && even - start < text->chunk_tokens ? start : even;
}

static int read_sentence(fs_chunk *chunk, const fs_text *text, int64_t start, int64_t end, uint64_t *random) {
    fs_item *items = chunk->items;
    int32_t *starts = chunk->token_starts, count = chunk->item_count, kept = 0;
    uint64_t state = *random;
    for (int64_t token = start; token < end; token++) {
        int32_t form = text->ids[token], sense = text->senses ? text->senses[token] : -1;
        if (token + TOKENS_AHEAD < text->token_count)
            __builtin_prefetch(&text->row_of_form[(uint32_t)text->ids[token + TOKENS_AHEAD]]);
        if (form < 0 || form >= text->form_count || sense >= text->sense_count) return 0;
        /* Written without branches, because no processor can predict these. */
        int32_t word = text->row_of_form[form];
        uint32_t rank = (uint32_t)word < text->last_keep ? (uint32_t)word : text->last_keep;
        int keep = (word >= 0) & ((uint32_t)fs_random(&state) <= text->keep[rank]);
        starts[kept] = count;
        items[count].symbol = word;
        items[count + 1].symbol = text->word_count + sense;
        count += keep + (keep & (sense >= 0));
        kept += keep;
    }
    starts[kept] = count;
    if (kept > 1) {
        for (int32_t token = 0; token < kept; token++) {
            int32_t reach = 1 + fs_below(fs_random(&state), text->window);
            int32_t first = starts[token > reach ? token - reach : 0];
            int32_t last = starts[token + reach < kept ? token + reach + 1 : kept];
            int32_t own = starts[token], own_last = starts[token + 1];
            items[own] = (fs_item){items[own].symbol, first, last, own, own_last};
            items[own_last - 1] = (fs_item){items[own_last - 1].symbol, first, last, own, own_last};
        }
        chunk->item_count = count;
    }
    *random = state;
    return 1;
}

int fs_chunk_read(fs_chunk *chunk, const fs_text *text, int64_t number, uint64_t *random) {
    int64_t start = chunk->first_token = chunk_start(text, number);
    int64_t last = chunk->last_token = chunk_start(text, number + 1);
    chunk->item_count = 0;
    for (int64_t sentence = sentence_of(text, start); start < last; sentence++) {
        if (sentence == text->sentence_count) return 0;
        int64_t end = text->sentence_starts[sentence + 1] < last ? text->sentence_starts[sentence + 1] : last;
        if (end < start || !read_sentence(chunk, text, start, end, random)) return 0;
        start = end;
    }
    return 1;
}

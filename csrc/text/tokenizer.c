#include "text/tokenizer.h"

#include "text/words.h"

static inline __attribute__((always_inline)) void add_token(fs_tokenizer *tokenizer, const uint8_t *start,
                                                            const uint8_t *end, int32_t id) {
    fs_append32(&tokenizer->ids, (uint32_t)id);
    if (tokenizer->spanned) fs_append_range(&tokenizer->byte_spans, start - tokenizer->text, end - tokenizer->text);
}

static inline __attribute__((always_inline)) int32_t verbatim_id(fs_tokenizer *tokenizer, const uint8_t *start,
                                                                 const uint8_t *end) {
    return fs_intern(&tokenizer->forms, start, end - start, tokenizer->text + tokenizer->size);
}

static int32_t respelled_id(fs_tokenizer *tokenizer, const uint8_t *start, const uint8_t *end) {
    uint8_t plain[FS_MAX_TOKEN_BYTES + 8];
    size_t visible = tokenizer->text + tokenizer->size - start, given = end - start;
    size_t ascii = fs_skip_ascii(start, 0, given < 16 && visible >= 16 ? 16 : given);
    bool may_change = ascii < given || (given && (*start == '`' || *start == '\''));
    size_t size = may_change && given <= FS_MAX_TOKEN_BYTES ? fs_respell(start, given, plain) : 0;
    if (!size) return verbatim_id(tokenizer, start, end);
    memset(plain + size, 0, 8);
    int32_t known = tokenizer->forms.count, id = fs_intern(&tokenizer->forms, plain, size, plain + size + 8);
    if (id == known && !fs_surely_composed(plain, size)) fs_append32(&tokenizer->doubtful, (uint32_t)id);
    return id;
}

static void end_sentence(fs_tokenizer *tokenizer) {
    if (tokenizer->ids.size == tokenizer->sentence_start) return;
    tokenizer->sentence_start = tokenizer->ids.size;
    fs_append64(&tokenizer->sentence_starts, tokenizer->ids.size / sizeof(int32_t));
}

static const uint8_t *token_limit(const uint8_t *at, const uint8_t *end) {
    if (end - at <= FS_MAX_TOKEN_BYTES) return end;
    for (at += FS_MAX_TOKEN_BYTES; fs_is_continuation(*at);) at--;
    return at;
}

static void split_at_spaces(fs_tokenizer *tokenizer, const uint8_t *at, const uint8_t *end) {
    while (at < end) {
        if (end - at > 16) { /* most tokens: a few ASCII characters and a space */
            size_t size = fs_first_lane((fs_bytes16)(fs_load16(at) - '!' > '~' - '!'));
            if (size && at[size] == ' ') {
                add_token(tokenizer, at, at + size, verbatim_id(tokenizer, at, at + size));
                at += size + 1;
                continue;
            }
        }
        fs_character next = fs_peek(at, end);
        if (next.kind <= FS_NEWLINE) {
            if (next.code == '\n' || next.code == '\r') end_sentence(tokenizer);
            at += next.size;
            continue;
        }
        const uint8_t *start = at, *limit = token_limit(at, end);
        while ((next = fs_peek(at, limit)).kind > FS_NEWLINE) at += next.size;
        add_token(tokenizer, start, at, verbatim_id(tokenizer, start, at));
    }
    end_sentence(tokenizer);
}

/* Adds the plain words that come next, each with a space or a comma and a space after it: most tokens. */
static const uint8_t *add_plain_words(fs_tokenizer *tokenizer, const uint8_t *at, const uint8_t *end) {
    size_t full = tokenizer->sentence_start + FS_MAX_SENTENCE_TOKENS * sizeof(int32_t);
    while (end - at > 17 && tokenizer->ids.size < full) {
        size_t size = fs_leading_letters(at);
        bool may_split = (fs_load8(at) << 16 | 0x2020202020202020) == fs_load8((const uint8_t *)"  cannot");
        if (!size || may_split) break;
        const uint8_t *after = at + size;
        if (*after != ' ') {
            if (*after != ',' || after[1] != ' ' || tokenizer->ids.size + sizeof(int32_t) >= full) break;
            add_token(tokenizer, at, after, verbatim_id(tokenizer, at, after));
            at = after++;
        }
        add_token(tokenizer, at, after, verbatim_id(tokenizer, at, after));
        at = after + 1;
    }
    return at;
}

/* Whether the stop that came last ends its sentence before this token. */
static bool breaks_before(fs_role stop, fs_character first, fs_role role, bool spaced) {
    if (role == FS_CLOSER) return spaced && first.code != ')' && first.code != ']' && first.code != 0x201D;
    if (first.kind == FS_STOP || first.code == ',' || first.code == ';' || first.code == ':') return false;
    return stop == FS_FULL_STOP || !fs_is_lower(first.code);
}

static void split_running_text(fs_tokenizer *tokenizer, const uint8_t *at, const uint8_t *end) {
    fs_role stop = FS_PLAIN;
    for (bool spaced = true; at < end; spaced = false) {
        if (*at == ' ') at++, spaced = true;
        if (stop == FS_PLAIN) {
            const uint8_t *start = at;
            at = add_plain_words(tokenizer, at, end);
            spaced |= at > start;
        }
        int newlines = 0;
        fs_character first;
        for (; at < end && (first = fs_peek(at, end)).kind <= FS_INVISIBLE; at += first.size) {
            spaced |= first.kind != FS_INVISIBLE;
            bool half = first.code == '\r' && at + 1 < end && at[1] == '\n';
            if (first.kind == FS_NEWLINE && !half) newlines += first.code == 0x2029 ? 2 : 1;
        }
        if (at == end) break;
        fs_word word = fs_scan_word(at, token_limit(at, end), spaced);
        bool full = tokenizer->ids.size - tokenizer->sentence_start >= FS_MAX_SENTENCE_TOKENS * sizeof(int32_t);
        if (full || newlines > 1 || (stop != FS_PLAIN && breaks_before(stop, first, word.role, spaced))) {
            end_sentence(tokenizer);
            stop = FS_PLAIN;
        }
        add_token(tokenizer, at, word.end, respelled_id(tokenizer, at, word.end));
        if (word.role != FS_CLOSER) stop = word.role;
        else if (stop != FS_PLAIN) stop = FS_WEAK_STOP;
        at = word.end;
    }
    end_sentence(tokenizer);
}

static bool start(fs_tokenizer *tokenizer, size_t tokens) {
    fs_reserve(&tokenizer->ids, tokens * sizeof(int32_t));
    if (tokenizer->spanned) fs_reserve(&tokenizer->byte_spans, tokens * 2 * sizeof(int64_t));
    tokenizer->ids.failed |= !fs_interner_start(&tokenizer->forms, tokenizer->size);
    return !tokenizer->ids.failed;
}

void fs_tokenize(fs_tokenizer *tokenizer, const int64_t *bounds, size_t documents) {
    bool started = start(tokenizer, tokenizer->size / 4);
    fs_append64(&tokenizer->sentence_starts, 0);
    fs_append64(&tokenizer->document_starts, 0);
    for (size_t i = 0; started && i < documents; i++) {
        const uint8_t *first = tokenizer->text + bounds[2 * i], *end = tokenizer->text + bounds[2 * i + 1];
        (tokenizer->verbatim ? split_at_spaces : split_running_text)(tokenizer, first, end);
        fs_append64(&tokenizer->document_starts, (int64_t)(tokenizer->sentence_starts.size / sizeof(int64_t)) - 1);
    }
    free(tokenizer->forms.slots);
}

void fs_intern_tokens(fs_tokenizer *tokenizer, const int64_t *byte_spans, size_t tokens) {
    bool started = start(tokenizer, tokens);
    for (size_t i = 0; started && i < tokens; i++) {
        const uint8_t *first = tokenizer->text + byte_spans[2 * i], *end = tokenizer->text + byte_spans[2 * i + 1];
        int32_t id = tokenizer->verbatim ? verbatim_id(tokenizer, first, end) : respelled_id(tokenizer, first, end);
        fs_append32(&tokenizer->ids, (uint32_t)id);
    }
    free(tokenizer->forms.slots);
}

void fs_character_spans(const uint8_t *text, const int64_t *bounds, size_t documents, const int64_t *byte_spans,
                        size_t tokens, int64_t offset, int64_t *spans) {
    size_t i = 0;
    for (const int64_t *document = bounds; document < bounds + 2 * documents; document += 2) {
        int64_t shift = offset - document[0], end = document[1], wide = fs_skip_ascii(text, document[0], end);
        for (; i < 2 * tokens && byte_spans[i] <= end; i++) {
            for (; wide < byte_spans[i]; wide = fs_skip_ascii(text, wide + 1, end))
                shift -= fs_is_continuation(text[wide]);
            spans[i] = byte_spans[i] + shift;
        }
    }
}

#include "inventory/definitions.h"

#include <stdbool.h>
#include <string.h>

static bool is_empty(fs_slice text) { return text.at == text.end; }

/* Takes the text up to the separator off the start, and the separator too. */
static fs_slice take(fs_slice *text, uint8_t separator) {
    const uint8_t *found = is_empty(*text) ? NULL : memchr(text->at, separator, text->end - text->at);
    fs_slice taken = {text->at, found ? found : text->end};
    text->at = found ? found + 1 : text->end;
    return taken;
}

static uint8_t lower(uint8_t byte) { return (uint8_t)(byte - 'A') < 26 ? byte + 32 : byte; }

static int compare(fs_slice a, fs_slice b) {
    for (; !is_empty(a) && !is_empty(b); a.at++, b.at++)
        if (lower(*a.at) != lower(*b.at)) return lower(*a.at) - lower(*b.at);
    return is_empty(b) - is_empty(a);
}

static bool is(fs_slice text, char letter) { return text.end - text.at == 1 && *text.at == letter; }

static uint32_t number(fs_slice digits, uint32_t base) {
    uint32_t value = 0;
    for (; !is_empty(digits); digits.at++) value = value * base + lower(*digits.at) - (*digits.at > '9' ? 'a' - 10 : '0');
    return value;
}

/* The rest of the lemma's line in the sorted index. */
static fs_slice index_line(fs_slice index, fs_slice lemma) {
    while (!is_empty(index)) {
        const uint8_t *start = index.at + (index.end - index.at) / 2;
        while (start > index.at && start[-1] != '\n') start--;
        fs_slice later = {start, index.end}, line = take(&later, '\n');
        int order = compare(take(&line, ' '), lemma);
        if (!order) return line;
        index = order < 0 ? later : (fs_slice){index.at, start};
    }
    return index;
}

typedef struct {
    fs_slice lexfile, type, columns, gloss; /* the columns go on from the first member */
    uint32_t members;
} synset;

static synset synset_at(fs_slice data, fs_slice offset) {
    synset found;
    data.at = number(offset, 10) < data.end - data.at ? data.at + number(offset, 10) : data.end;
    found.gloss = take(&data, '\n');
    found.columns = take(&found.gloss, '|');
    take(&found.columns, ' ');
    found.lexfile = take(&found.columns, ' ');
    found.type = take(&found.columns, ' ');
    found.members = number(take(&found.columns, ' '), 16);
    return found;
}

/* Whether one of the first members has this lemma, and this number among its like in the lexicographer file. */
static bool has_member(fs_slice columns, uint32_t members, fs_slice lemma, fs_slice lex_id) {
    while (members-- && !is_empty(columns)) {
        fs_slice word = take(&columns, ' '), id = take(&columns, ' ');
        if (!is_empty(word) && word.end[-1] == ')') word = take(&word, '('); /* an adjective's position */
        if (!compare(word, lemma) && number(id, 16) == number(lex_id, 10)) return true;
    }
    return false;
}

static bool has_head(fs_slice data, synset satellite, fs_slice head, fs_slice head_id) {
    while (!is_empty(satellite.columns))
        if (is(take(&satellite.columns, ' '), '&'))
            return has_member(synset_at(data, take(&satellite.columns, ' ')).columns, 1, head, head_id);
    return false;
}

static bool is_padding(uint8_t byte) { return byte == ' ' || byte == ';' || byte == '\r'; }

static fs_slice without_examples(fs_slice gloss) {
    for (const uint8_t *at = gloss.at, *mark = NULL; at < gloss.end; at++) {
        if (*at == '"' && mark) gloss.end = mark;
        if (*at != ' ') mark = *at == ';' || *at == ':' ? at : NULL;
    }
    while (!is_empty(gloss) && is_padding(*gloss.at)) gloss.at++;
    while (!is_empty(gloss) && is_padding(gloss.end[-1])) gloss.end--;
    return gloss;
}

fs_slice fs_find_definition(fs_slice index, fs_slice data, fs_slice key) {
    fs_slice lemma = take(&key, '%');
    take(&key, ':');
    fs_slice lexfile = take(&key, ':'), lex_id = take(&key, ':'), head = take(&key, ':'), head_id = key;
    for (fs_slice line = index_line(index, lemma); !is_empty(line);) {
        fs_slice offset = take(&line, ' ');
        if (offset.end - offset.at < 8) continue; /* a count or a pointer's symbol */
        if (offset.end[-1] == '\r') offset.end--;
        synset found = synset_at(data, offset);
        if (compare(found.lexfile, lexfile) || !has_member(found.columns, found.members, lemma, lex_id)) continue;
        if (is(found.type, 's') ? has_head(data, found, head, head_id) : is_empty(head))
            return without_examples(found.gloss);
    }
    return (fs_slice){data.at, data.at};
}

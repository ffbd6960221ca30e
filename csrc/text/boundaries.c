#include "text/boundaries.h"

#include "text/characters.h"

static bool is_break(uint8_t byte) { return byte == '\n' || byte == '\r'; }
static bool is_blank(uint8_t byte) { return byte == ' ' || byte == '\t' || byte == '\f'; }

static size_t line_end(const uint8_t *text, size_t at, size_t size) {
    return fs_find_any(text + at, text + size, '\n', '\r', '\r') - text;
}

size_t fs_count_lines(const uint8_t *text, size_t size) {
    size_t count = 0, at = 0;
    for (; size - at > FS_RUN; at += FS_RUN) {
        const uint8_t *bytes = text + at;
        uint8_t run = 0;
        for (size_t i = 0; i < FS_RUN; i++) run += (bytes[i] == '\n') | ((bytes[i] == '\r') & (bytes[i + 1] != '\n'));
        count += run;
    }
    for (; (at = line_end(text, at, size)) < size; at++)
        count += text[at] == '\n' || at + 1 == size || text[at + 1] != '\n';
    return count;
}

static size_t past_break(const uint8_t *text, size_t at, size_t size) {
    return at == size ? at : at + 1 + (text[at] == '\r' && at + 1 < size && text[at + 1] == '\n');
}

static bool starts_blank_line(const uint8_t *text, size_t at, size_t size) {
    while (at < size && is_blank(text[at])) at++;
    return at == size || is_break(text[at]);
}

size_t fs_first_end(const uint8_t *text, size_t size, bool paragraphs) {
    size_t end = line_end(text, 0, size);
    for (size_t next; paragraphs && !starts_blank_line(text, next = past_break(text, end, size), size);)
        end = line_end(text, next, size);
    return end;
}

size_t fs_last_break(const uint8_t *text, size_t size, bool paragraphs) {
    if (size && text[size - 1] == '\r') size--; /* it may be half of a CRLF */
    if (!memchr(text, '\n', size) && !memchr(text, '\r', size)) return 0;
    for (size_t end = size; end; end--) {
        if (!is_break(text[end - 1])) continue;
        if (!paragraphs) return end;
        size_t start = end - 1 - (end > 1 && text[end - 1] == '\n' && text[end - 2] == '\r');
        while (start && is_blank(text[start - 1])) start--;
        if (!start || is_break(text[start - 1])) return end;
        end = start + 1;
    }
    return 0;
}

void fs_split_lines(const uint8_t *text, size_t size, bool paragraphs, fs_buffer *bounds, fs_buffer *lines) {
    for (size_t at = 0, line = 0; at < size; line++) {
        bool skipped = paragraphs && starts_blank_line(text, at, size);
        size_t length = fs_first_end(text + at, size - at, paragraphs && !skipped);
        if (!skipped) {
            fs_append_range(bounds, at, at + length);
            fs_append64(lines, line);
        }
        if (paragraphs) line += fs_count_lines(text + at, length);
        at = past_break(text, at + length, size);
    }
}

/* Like "word. Next", which an initial or a title such as "Mrs." is not. */
static bool starts_sentence(const uint8_t *at) {
    bool spaced = at[-1] == ' ' || is_break(at[-1]), stopped = at[-2] == '.' || at[-2] == '?' || at[-2] == '!';
    return spaced && stopped && fs_is_upper(*at) && fs_is_lower(at[-3]) && fs_is_lower(at[-4]) && fs_is_lower(at[-5]);
}

size_t fs_piece_end(const uint8_t *text, size_t size, bool sentence_a_line) {
    size_t least = size - size / 16, found = fs_last_break(text + least, size - least, !sentence_a_line);
    if (found) return least + found;
    for (size_t at = size; at > least && !sentence_a_line; at--)
        if (starts_sentence(text + at)) return at;
    found = fs_last_break(text + least, size - least, false);
    if (found) return least + found;
    for (size_t at = size; at > least; at--)
        if (is_blank(text[at - 1])) return at;
    while (size > least && (fs_is_continuation(text[size]) || text[size] == '\n')) size--;
    return size;
}

#include "text/records.h"

#include "text/characters.h"

/* Each function that reads something returns the place just past it, or NULL if it is not there. */

static const uint8_t *skip_blanks(const uint8_t *at, const uint8_t *end) {
    while (at < end && (*at == ' ' || *at == '\t')) at++;
    return at;
}

static const uint8_t *expect(const uint8_t *at, const uint8_t *end, uint8_t wanted) {
    at = skip_blanks(at, end);
    return at < end && *at == wanted ? skip_blanks(at + 1, end) : NULL;
}

/* The code of the \uXXXX at `at`, or -1. */
static int32_t unicode_escape(const uint8_t *at, const uint8_t *end) {
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u') return -1;
    int32_t code = 0;
    for (int i = 2; i < 6; i++) {
        uint8_t letter = at[i] | 0x20;
        if (fs_is_digit(at[i])) code = code * 16 + at[i] - '0';
        else if (letter >= 'a' && letter <= 'f') code = code * 16 + letter - 'a' + 10;
        else return -1;
    }
    return code;
}

static const uint8_t *read_escape(const uint8_t *at, const uint8_t *end, fs_buffer *out) {
    static const uint8_t MEANINGS[256] = {['"'] = '"', ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                          ['f'] = '\f', ['n'] = '\n', ['r'] = '\r', ['t'] = '\t'};
    if (end - at > 1 && MEANINGS[at[1]]) {
        out->data[out->size++] = MEANINGS[at[1]];
        return at + 2;
    }
    int32_t code = unicode_escape(at, end);
    if (code < 0) return NULL;
    at += 6;
    if (code >= 0xD800 && code <= 0xDFFF) {
        int32_t low = code < 0xDC00 ? unicode_escape(at, end) : -1;
        if (low >= 0xDC00 && low <= 0xDFFF) code = 0x10000 + ((code - 0xD800) << 10) + low - 0xDC00, at += 6;
        else code = 0xFFFD; /* half an emoji, as in a shortened message */
    }
    out->size += fs_encode_utf8(code, out->data + out->size);
    return at;
}

/* Appends a string's content to `out`, which has room for all the input and 16 bytes more. */
static const uint8_t *read_string(const uint8_t *at, const uint8_t *end, fs_buffer *out) {
    if (at == end || *at++ != '"') return NULL;
    while (at && at < end) {
        if (end - at > 16) {
            fs_bytes16 bytes = fs_load16(at);
            size_t plain = fs_first_lane((fs_bytes16)((bytes == '"') | (bytes == '\\') | (bytes < ' ')));
            memcpy(out->data + out->size, &bytes, sizeof bytes);
            if (plain == 16) {
                out->size += 16, at += 16;
                continue;
            }
            out->size += plain, at += plain;
        }
        if (*at == '"') return at + 1;
        if (*at < ' ') break;
        if (*at == '\\') at = read_escape(at, end, out);
        else out->data[out->size++] = *at++;
    }
    return NULL;
}

/* Checks only a value's strings and the balance of its brackets. The free end of `scratch` is overwritten. */
static const uint8_t *skip_value(const uint8_t *at, const uint8_t *end, fs_buffer scratch) {
    const uint8_t *start = at;
    for (size_t depth = 0; at && at < end && *at != '\n' && *at != '\r';) {
        if (!depth && (*at == ',' || *at == '}' || *at == ']' || *at <= ' ')) return at > start ? at : NULL;
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        at = *at == '"' ? read_string(at, end, &scratch) : at + 1;
    }
    return NULL;
}

static const uint8_t *skip_digits(const uint8_t *at, const uint8_t *end) {
    const uint8_t *start = at;
    while (at < end && fs_is_digit(*at)) at++;
    return at > start ? at : NULL;
}

/* An id is copied into the output, so it must be valid JSON: a string or a number. */
static const uint8_t *skip_id(const uint8_t *at, const uint8_t *end, fs_buffer scratch) {
    if (at < end && *at == '"') return read_string(at, end, &scratch);
    at += at < end && *at == '-';
    at = at < end && *at == '0' ? at + 1 : skip_digits(at, end);
    if (at && at < end && *at == '.') at = skip_digits(at + 1, end);
    if (at && end - at > 1 && (*at | 0x20) == 'e') at = skip_digits(at + 1 + (at[1] == '+' || at[1] == '-'), end);
    return at;
}

static bool spells(const uint8_t *text, size_t size, const void *word, size_t word_size) {
    return size == word_size && !memcmp(text, word, size);
}

static const uint8_t *read_record(const uint8_t *at, const uint8_t *end, const uint8_t *field, size_t field_size,
                                  fs_records *records) {
    fs_buffer *texts = &records->texts;
    size_t text_start = texts->size, id_start = records->ids.size;
    bool found = false;
    for (const uint8_t *next = expect(at, end, '{'); next; next = expect(at, end, ',')) {
        fs_buffer key = *texts;
        if (!(at = read_string(next, end, &key)) || !(at = expect(at, end, ':'))) return NULL;
        const uint8_t *name = key.data + texts->size, *value = at;
        bool is_text = spells(name, key.size - texts->size, field, field_size);
        bool is_id = key.size - texts->size == 2 && (name[0] | 32) == 'i' && (name[1] | 32) == 'd';
        bool is_null = end - at >= 4 && !memcmp(at, "null", 4);
        if (is_text) found = true, texts->size = text_start;
        if (is_null) at += 4;
        else if (is_text) at = read_string(at, end, texts);
        else at = is_id ? skip_id(at, end, *texts) : skip_value(at, end, *texts);
        if (!at) return NULL;
        if (is_id && !is_null) {
            records->ids.size = id_start;
            fs_append(&records->ids, value, at - value);
        }
    }
    fs_append_range(&records->bounds, text_start, texts->size);
    fs_append32(&records->id_starts, (uint32_t)records->ids.size);
    return found ? expect(at, end, '}') : NULL;
}

int64_t fs_read_json_lines(const uint8_t *text, size_t size, const uint8_t *field, size_t field_size,
                           fs_records *records) {
    fs_append32(&records->id_starts, 0);
    if (!fs_reserve(&records->texts, size + 16)) return -1;
    const uint8_t *at = text, *end = text + size;
    for (int64_t line = 0; (at = skip_blanks(at, end)) < end; line++) {
        if (*at != '\n' && *at != '\r') {
            at = read_record(at, end, field, field_size, records);
            if (!at || (at < end && *at != '\n' && *at != '\r')) return line;
            fs_append64(&records->lines, line);
        }
        if (at < end) at += 1 + (end - at > 1 && at[0] == '\r' && at[1] == '\n');
    }
    return -1;
}

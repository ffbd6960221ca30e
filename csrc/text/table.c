/* CSV and TSV, quoted as in RFC 4180. */
#include "common/json_string.h"
#include "text/boundaries.h"
#include "text/characters.h"
#include "text/records.h"

typedef struct {
    const uint8_t *start, *end; /* without the quotes around it */
    bool quoted;
} cell;

typedef struct {
    const uint8_t *at, *end;
    bool complete;
    uint8_t separator;
} cursor;

static const uint8_t *skip_spaces(const uint8_t *at, const uint8_t *end) {
    while (at < end && *at == ' ') at++;
    return at;
}

/* The first quote that is not doubled, or NULL. */
static const uint8_t *closing_quote(const uint8_t *at, const uint8_t *end) {
    while ((at = memchr(at, '"', end - at)) && end - at > 1 && at[1] == '"') at += 2;
    return at;
}

static fs_row_status read_cell(cursor *in, cell *found) {
    const uint8_t *open = skip_spaces(in->at, in->end);
    if (open < in->end && *open == '"') {
        const uint8_t *close = closing_quote(open + 1, in->end);
        if (!close && !in->complete) return FS_ROW_UNFINISHED;
        const uint8_t *after = close ? skip_spaces(close + 1, in->end) : NULL;
        if (after && (after == in->end || *after == in->separator || *after == '\n' || *after == '\r')) {
            *found = (cell){open + 1, close, true};
            in->at = after;
            return FS_ROW_READ;
        }
        /* Programs often write TSV with no quoting at all, and then a text may well begin with a quotation. */
        if (in->separator != '\t') return close ? FS_ROW_STRAY_QUOTE : FS_ROW_UNFINISHED;
    }
    *found = (cell){in->at, fs_find_any(in->at, in->end, in->separator, '\n', '\r'), false};
    in->at = found->end;
    return FS_ROW_READ;
}

/* In TSV without quoting, a text that starts with a quote and a later one that ends with one look like one cell. */
static bool holds_rows(cell found, fs_table_layout table) {
    if (!found.quoted || table.separator != '\t' || !memchr(found.start, '\t', found.end - found.start)) return false;
    int64_t tabs = 0, breaks = 0;
    for (const uint8_t *at = found.start; at < found.end; at++) {
        tabs += *at == '\t';
        breaks += (*at == '\n' || *at == '\r') && at[1] != '\n' && at[1] != '\r'; /* the closing quote follows */
    }
    return breaks && tabs == breaks * (table.columns - 1);
}

/* Leaves `text->start` NULL if the row is empty. */
static fs_row_status read_row(cursor *in, fs_table_layout table, cell *text, cell *id) {
    bool filled = false, too_wide = false;
    *text = *id = (cell){in->at, in->at, false};
    int column = 0;
    for (;; column++) {
        cell found;
        fs_row_status status = read_cell(in, &found);
        if (status != FS_ROW_READ) return status;
        if (holds_rows(found, table)) return FS_ROW_HOLDS_ROWS;
        bool has_content = skip_spaces(found.start, found.end) < found.end;
        filled |= has_content || (found.quoted && table.columns == 1);
        too_wide |= has_content && column >= table.columns;
        if (column == table.text_column) *text = found;
        if (column == table.id_column) *id = found;
        if (in->end - in->at < 2 && !in->complete) return FS_ROW_UNFINISHED; /* even a CR may have more to come */
        if (in->at == in->end) break;
        uint8_t ending = *in->at++;
        if (ending == '\r' && in->at < in->end && *in->at == '\n') in->at++;
        if (ending == '\r' || ending == '\n') break;
    }
    if (!filled) text->start = NULL;
    else if (column < table.text_column) return FS_ROW_TOO_SHORT;
    return too_wide ? FS_ROW_TOO_WIDE : FS_ROW_READ;
}

typedef void appender(fs_buffer *out, const uint8_t *text, size_t size);

static void append_plain(fs_buffer *out, const uint8_t *text, size_t size) { fs_append(out, text, size); }

/* With each doubled quote as one. */
static inline void append_cell(fs_buffer *out, cell text, appender *append) {
    for (const uint8_t *quote; text.quoted && (quote = memchr(text.start, '"', text.end - text.start));) {
        append(out, text.start, quote + 1 - text.start);
        text.start = quote + 2;
    }
    append(out, text.start, text.end - text.start);
}

static void append_json_string(fs_buffer *ids, cell id) {
    id.start = skip_spaces(id.start, id.end);
    while (id.end > id.start && id.end[-1] == ' ') id.end--;
    if (id.start == id.end) return;
    fs_append(ids, "\"", 1);
    append_cell(ids, id, fs_append_escaped);
    fs_append(ids, "\"", 1);
}

fs_row_status fs_read_table(const uint8_t *text, size_t size, bool complete, size_t enough, fs_table_layout table,
                            fs_records *records, size_t *used) {
    fs_append32(&records->id_starts, 0);
    fs_reserve(&records->texts, size);
    cursor in = {text, text + size, complete, table.separator};
    *used = 0;
    for (int64_t line = 0; *used < size && *used < enough; *used = in.at - text) {
        cell content, id;
        fs_row_status status = read_row(&in, table, &content, &id);
        if (status != FS_ROW_READ) return status;
        if (content.start) {
            size_t start = records->texts.size;
            append_cell(&records->texts, content, append_plain);
            fs_append_range(&records->bounds, start, records->texts.size);
            fs_append(&records->texts, "\n", 1);
            append_json_string(&records->ids, id);
            fs_append32(&records->id_starts, (uint32_t)records->ids.size);
            fs_append64(&records->lines, line);
        }
        line += fs_count_lines(text + *used, in.at - text - *used);
    }
    return FS_ROW_READ;
}

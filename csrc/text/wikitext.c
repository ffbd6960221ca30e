/* Nothing looks ahead for the end of a link or a cell. Their text is written, and taken back if a "|" shows that it
 * was a target or attributes. Every rule writes no more than it has read. */
#include "text/wikitext.h"

#include "text/characters.h"

enum { MAX_LINKS = 8, MAX_NAME = 40 };

typedef enum { PLAIN, PICTURE, CATEGORY, TRANSLATION } link_kind;

typedef struct {
    link_kind kind;
    uint8_t *start, *part; /* in the output: of the link, and of what follows its last "|" */
    bool has_parts;
} open_link;

typedef struct {
    const fs_wiki *wiki;
    fs_markup markup;
    const uint8_t *start, *at, *end;
    uint8_t *first, *out;
    uint8_t *cell; /* the start of a table's cell that may still turn out to have attributes */
    const uint8_t *searched, *apostrophe; /* the end of the last line given to find_apostrophe, and the result */
    open_link links[MAX_LINKS];
    int depth;
    bool in_row, in_heading, in_item, in_web_link, in_gallery;
} page;

static const bool IS_MARKUP[256] = {
    ['\n'] = 1, ['<'] = 1, ['{'] = 1, ['['] = 1, [']'] = 1, ['|'] = 1, ['!'] = 1, ['\''] = 1, ['&'] = 1, ['='] = 1, ['_'] = 1,
};

static bool sees(const page *p, const char *word) { return fs_starts_with(p->at, p->end, word); }

static bool takes(page *p, const char *word) { return sees(p, word) && (p->at += strlen(word)); }

static const uint8_t *past_all(const uint8_t *at, const uint8_t *end, const char *bytes) {
    while (at < end && *at && strchr(bytes, *at)) at++;
    return at;
}

static void skip_line(page *p) { p->at = fs_find_any(p->at, p->end, '\n', '\n', '\n'); }

/* Never more than one blank line, which is what ends a sentence. */
static void break_lines(page *p, int count) {
    for (; count && p->out > p->first && p->out - p->first < p->at - p->start; count--)
        if (p->out - p->first < 2 || memcmp(p->out - 2, "\n\n", 2)) *p->out++ = '\n';
}

static void start_cell(page *p) {
    break_lines(p, 2);
    p->at = past_all(p->at, p->end, " ");
    p->in_row = true, p->cell = p->out;
}

/* A line of a gallery is a file's name, and perhaps "|" and a caption. */
static void start_caption(page *p) {
    p->at = fs_find_any(p->at, p->end, '|', '\n', '<');
    takes(p, "|");
    break_lines(p, 2);
}

static void start_line(page *p) {
    p->at = past_all(p->at, p->end, " \t");
    if (p->depth) return;
    const uint8_t *marks = p->at;
    p->at = past_all(marks, p->end, sees(p, "=") ? "= " : sees(p, "----") ? "-" : "*#:; ");
    p->in_item = p->at > marks;
    p->in_heading = p->in_item && *marks == '=';
    if (p->in_item) break_lines(p, 2);
    if (sees(p, "{|") || sees(p, "|-")) skip_line(p);
    else if (takes(p, "|}")) break_lines(p, 2);
    else if (takes(p, "|+") || takes(p, "|") || takes(p, "!")) start_cell(p);
    else if (p->in_gallery) start_caption(p);
}

static void end_line(page *p) {
    p->at++;
    break_lines(p, p->in_item || p->in_row ? 2 : 1);
    /* Only a caption goes on over lines, and a link that is never closed must not swallow the page. */
    if (p->depth && (p->links[0].kind != PICTURE || sees(p, "\n"))) p->depth = 0;
    p->in_row = p->in_item = p->in_heading = p->in_web_link = false, p->cell = NULL;
    start_line(p);
}

/* As "de" or "zh-min-nan". */
static bool is_language(const uint8_t *name, const uint8_t *end) {
    const uint8_t *at = name;
    while (at < end && fs_is_lower(*at)) at++;
    return at == end ? at - name == 2 || at - name == 3 || fs_starts_with(name, end, "simple") : *at == '-';
}

static void start_link(page *p) {
    const uint8_t *name = past_all(p->at, p->end, " "), *limit = p->end - name > MAX_NAME ? name + MAX_NAME : p->end;
    const uint8_t *colon = fs_find_any(name, limit, ':', '|', ']');
    link_kind kind = PLAIN;
    if (colon < limit && *colon == ':') {
        if (colon == name) p->at = colon + 1;
        else if (fs_strings_find(&p->wiki->files, name, colon - name) >= 0) kind = PICTURE, break_lines(p, 2);
        else if (fs_strings_find(&p->wiki->categories, name, colon - name) >= 0) kind = CATEGORY;
        else if (is_language(name, colon)) kind = TRANSLATION;
    }
    if (p->depth < MAX_LINKS) p->links[p->depth++] = (open_link){kind, p->out, p->out, false};
}

static bool is_picture_option(const uint8_t *at, const uint8_t *end) {
    static const char *const WORDS[] = {"thumb", "thumbnail", "frame", "framed", "frameless", "border", "left",
                                        "right", "center",    "centre", "none",  "upright",   "mini",   ""};
    at = past_all(at, end, " \n");
    while (end > at && (end[-1] == ' ' || end[-1] == '\n')) end--;
    for (size_t word = 0; word < sizeof WORDS / sizeof *WORDS; word++)
        if ((size_t)(end - at) == strlen(WORDS[word]) && fs_starts_with(at, end, WORDS[word])) return true;
    if (fs_starts_with(past_all(at, end, "0123456789x "), end, "px")) return true;
    while (at < end && fs_is_lower(*at)) at++;
    return at < end && *at == '=';
}

/* Of a picture's parts, the last one that is not an option is its caption. */
static void end_picture_part(page *p, open_link *link) {
    if (link->has_parts && !is_picture_option(link->part, p->out)) {
        memmove(link->start, link->part, p->out - link->part);
        link->part = link->start + (p->out - link->part);
    }
    p->out = link->part;
}

static void end_link(page *p) {
    open_link *link = &p->links[--p->depth];
    if (link->kind == CATEGORY || (link->kind == TRANSLATION && !link->has_parts)) p->out = link->start;
    if (link->kind == PICTURE) end_picture_part(p, link), break_lines(p, 2);
}

static bool read_bar(page *p) {
    if (p->depth) {
        open_link *link = &p->links[p->depth - 1];
        if (link->kind == PICTURE) end_picture_part(p, link);
        else p->out = link->start;
        link->has_parts = true;
    } else if (p->in_row && takes(p, "||")) {
        return start_cell(p), true;
    } else if (p->cell) {
        p->out = p->cell, p->cell = NULL;
    } else {
        return false;
    }
    return p->at++, true;
}

static bool read_web_link(page *p) {
    const uint8_t *at = p->at + 1;
    while (at < p->end && fs_is_letter(*at)) at++;
    if (!fs_starts_with(at, p->end, at == p->at + 1 ? "//" : "://")) return false;
    p->at = fs_find_any(at, p->end, ' ', ']', '\n');
    takes(p, " ");
    return p->in_web_link = true;
}

static bool read_tag(page *p) {
    fs_markup_tag tag = fs_skip_tag(&p->markup, p->at);
    if (!tag.past) return false;
    if (sees(p, "<gallery") || sees(p, "</gallery")) p->in_gallery = tag.opens;
    p->at = tag.past;
    if (tag.parts_words) break_lines(p, 1);
    return true;
}

/* If a line leaves both italics and bold open, one run of three quotes is an apostrophe and a mark of italics.
 * MediaWiki takes the first after a word of one letter, or else after a longer word, or else after a space. */
static const uint8_t *find_apostrophe(const uint8_t *line, const uint8_t *end) {
    const uint8_t *best = NULL;
    bool italic = false, bold = false;
    int best_rank = 0;
    for (const uint8_t *at = line, *run; (run = memchr(at, '\'', end - at));) {
        at = past_all(run, end, "'");
        size_t size = at - run;
        italic ^= size == 2 || size >= 5, bold ^= size >= 3;
        int rank = run > line && run[-1] == ' ' ? 1 : run - line > 1 && run[-2] == ' ' ? 3 : 2;
        if (size == 3 && rank > best_rank) best = run, best_rank = rank;
    }
    return italic && bold ? best : NULL;
}

static bool starts_with_apostrophe(page *p) {
    if (p->at >= p->searched) {
        const uint8_t *line = p->at;
        while (line > p->start && line[-1] != '\n') line--;
        p->searched = fs_find_any(p->at, p->end, '\n', '\n', '\n');
        p->apostrophe = find_apostrophe(line, p->searched);
    }
    return p->at == p->apostrophe;
}

/* Two quotes mark italics, three bold and five both. Those left over are text. */
static bool read_quotes(page *p) {
    size_t size = past_all(p->at, p->end, "'") - p->at;
    size_t kept = size == 3 ? starts_with_apostrophe(p) : size >= 5 ? size - 5 : size != 2;
    memset(p->out, '\'', kept);
    p->out += kept, p->at += size;
    return true;
}

static bool write_numbered(page *p, const uint8_t *at, const uint8_t *end) {
    bool is_hex = fs_starts_with(at, end, "x");
    if (past_all(at + is_hex, end, is_hex ? "0123456789abcdefABCDEF" : "0123456789") != end) return false;
    unsigned long code = strtoul((const char *)at + is_hex, NULL, is_hex ? 16 : 10); /* it stops at the ";" */
    if (!code || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return false;
    p->out += fs_encode_utf8((uint32_t)code, p->out);
    return true;
}

static bool read_entity(page *p) {
    const uint8_t *name = p->at + 1, *end = memchr(name, ';', p->end - name > 10 ? 10 : p->end - name);
    if (!end) return false;
    if (*name == '#') return write_numbered(p, name + 1, end) && (p->at = end + 1);
    int32_t entity = fs_strings_find(&p->wiki->entities, name, end - name);
    if (entity < 0) return false;
    size_t size = fs_string_length(&p->wiki->characters, entity);
    memcpy(p->out, fs_string_at(&p->wiki->characters, entity), size);
    p->out += size, p->at = end + 1;
    return true;
}

/* As __NOTOC__. */
static bool read_switch(page *p) {
    if (!sees(p, "__")) return false;
    const uint8_t *at = p->at + 2;
    while (at < p->end && fs_is_upper(*at)) at++;
    return at > p->at + 2 && fs_starts_with(at, p->end, "__") && (p->at = at + 2);
}

/* False if the character turns out to be text. */
static bool read_markup(page *p) {
    switch (*p->at) {
    case '\n': return end_line(p), true;
    case '<': return read_tag(p);
    case '&': return read_entity(p);
    case '_': return read_switch(p);
    case '|': return read_bar(p);
    case '{': return sees(p, "{{") && (p->at = fs_skip_template(&p->markup, p->at));
    case '\'': return read_quotes(p);
    case '!': return p->in_row && !p->depth && takes(p, "!!") && (start_cell(p), true);
    case '[': return takes(p, "[[") ? (start_link(p), true) : read_web_link(p);
    case ']':
        if (p->in_web_link && (!p->depth || !sees(p, "]]") || sees(p, "]]]"))) return p->in_web_link = false, p->at++;
        if (!takes(p, "]]")) return false;
        if (p->depth) end_link(p);
        return true;
    default: return p->in_heading && takes(p, "=");
    }
}

size_t fs_wiki_prose(const fs_wiki *wiki, const uint8_t *markup, size_t size, uint8_t *prose) {
    const uint8_t *end = markup + size;
    page p = {wiki, {.end = end}, .start = markup, .at = markup, .end = end, .first = prose, .out = prose,
              .searched = markup};
    start_line(&p);
    while (p.at < end) {
        const uint8_t *at = p.at;
        uint8_t *out = p.out;
        while (at < end && !IS_MARKUP[*at]) *out++ = *at++;
        p.at = at, p.out = out;
        if (at < end && !read_markup(&p)) *p.out++ = *p.at++;
    }
    while (p.out > prose && (p.out[-1] == '\n' || p.out[-1] == ' ')) p.out--;
    const uint8_t *first = past_all(prose, p.out, " \n");
    memmove(prose, first, p.out - first);
    return p.out - first;
}

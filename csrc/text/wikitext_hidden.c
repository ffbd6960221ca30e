/* The parts of a page that are left out whole: comments, templates, footnotes, formulas and code. */
#include "text/characters.h"
#include "text/wikitext.h"

enum { MAX_UNCLOSED = 8 }; /* each such template costs a search to the end of the page */

/* The tags that MediaWiki and Wikipedia's extensions know. Any other is text. Each list ends with NULL. */
static const char *const HIDDEN[] = {
    "ref",   "math",     "nowiki",   "chem",  "ce",       "source", "syntaxhighlight",
    "score", "timeline", "imagemap", "hiero", "mapframe", "graph",  "includeonly",     NULL,
};
static const char *const PARTING[] = {
    "br", "div", "p",  "li", "td", "th", "tr", "table", "caption", "blockquote", "center",  "ul",   "ol",  "dl",
    "dt", "dd",  "hr", "h1", "h2", "h3", "h4", "h5",    "h6",      "references", "gallery", "poem", "pre", NULL,
};
static const char *const INLINE[] = {
    "sub", "sup", "small", "span", "b", "i", "u", "s", "q", "code", "big", "em", "strong", "font", "tt", "var",
    "abbr", "bdi", "bdo", "cite", "data", "del", "dfn", "ins", "kbd", "link", "mark", "meta", "rb", "rp", "rt", "rtc",
    "ruby", "samp", "strike", "time", "wbr", "noinclude", "onlyinclude", "section", "templatestyles", "templatedata",
    "categorytree", "charinsert", "indicator", "inputbox", "langconvert", "maplink", "phonos", "languages",
    "translate", "tvar", "pages", "pagelist", "pagequality", NULL,
};

static const uint8_t *find(const uint8_t *at, const uint8_t *end, const char *word) {
    for (; (at = memchr(at, word[0], end - at)); at++)
        if (fs_starts_with(at, end, word)) return at;
    return NULL;
}

static bool is_blank(uint8_t byte) { return byte == ' ' || byte == '\t' || byte == '\n'; }

static bool is_name(const uint8_t *at, const uint8_t *end, const char *name) {
    if (!fs_starts_with(at, end, name) || (at += strlen(name)) == end) return false;
    return *at == '>' || *at == '/' || is_blank(*at);
}

static int place_among(const char *const *names, const uint8_t *at, const uint8_t *end) {
    for (int place = 0; names[place]; place++)
        if (is_name(at, end, names[place])) return place;
    return -1;
}

/* Tells <b> and <b class="x"> from "a<b and c>d". The tag's ">" ends each search. */
static bool has_attribute_or_nothing(const uint8_t *at) {
    while (is_blank(*at) || *at == '/') at++;
    if (*at == '>') return true;
    while (fs_is_letter(*at) || *at == '-' || *at == ':') at++;
    while (*at == ' ') at++;
    return *at == '=';
}

static const uint8_t *past_tag(const uint8_t *name, const uint8_t *end) {
    const uint8_t *stop = fs_find_any(name, end, '>', '<', '<');
    return stop < end && *stop == '>' && !find(name, stop, "\n\n") ? stop + 1 : NULL;
}

static const uint8_t *past_element(fs_markup *markup, const uint8_t *content, int kind) {
    if (markup->unclosed_elements >> kind & 1) return content;
    for (const uint8_t *at = content, *past; (at = find(at, markup->end, "</")); at += 2)
        if (is_name(at + 2, markup->end, HIDDEN[kind]) && (past = past_tag(at + 2, markup->end))) return past;
    markup->unclosed_elements |= 1u << kind;
    return content;
}

fs_markup_tag fs_skip_tag(fs_markup *markup, const uint8_t *at) {
    const fs_markup_tag text = {0};
    const uint8_t *end = markup->end, *past;
    if (fs_starts_with(at, end, "<!--"))
        return (fs_markup_tag){.past = (past = find(at + 4, end, "-->")) ? past + 3 : end};
    bool closes = fs_starts_with(at, end, "</");
    const uint8_t *name = at + 1 + closes;
    if (name == end || !fs_is_letter(*name) || !(past = past_tag(name, end))) return text;
    const uint8_t *last = past - 2;
    while (is_blank(*last)) last--;
    bool opens = !closes && *last != '/';
    int hidden = place_among(HIDDEN, name, end);
    if (hidden >= 0) return (fs_markup_tag){.past = opens ? past_element(markup, past, hidden) : past};
    if (is_blank(name[1]) && !has_attribute_or_nothing(name + 1)) return text; /* one letter may be a variable */
    bool parts_words = place_among(PARTING, name, end) >= 0;
    return parts_words || place_among(INLINE, name, end) >= 0 ? (fs_markup_tag){past, opens, parts_words} : text;
}

const uint8_t *fs_skip_template(fs_markup *markup, const uint8_t *start) {
    const uint8_t *at = start, *end = markup->end;
    for (int64_t open = 0; markup->unclosed_templates < MAX_UNCLOSED;) {
        const uint8_t *first = at = fs_find_any(at, end, '{', '}', '<');
        if (first == end) {
            markup->unclosed_templates++;
            break;
        }
        if (*first == '<') { /* the braces of a formula need not pair up */
            if (!(at = fs_skip_tag(markup, first).past)) at = first + 1;
            continue;
        }
        while (at < end && *at == *first) at++;
        if (at - first > 1) open += *first == '{' ? at - first : first - at;
        if (open <= 0) return at;
    }
    return fs_find_any(start, end, '\n', '\n', '\n');
}

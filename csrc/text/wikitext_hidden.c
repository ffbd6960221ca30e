/* The parts of a page that are left out whole: comments, templates, footnotes, formulas and code. */
#include "text/characters.h"
#include "text/wikitext.h"

enum { MAX_UNCLOSED = 8 }; /* each such template costs a search to the end of the page */

static const char *const HIDDEN[] = {
    "ref",   "math",     "nowiki",   "chem",  "ce",       "source", "syntaxhighlight",
    "score", "timeline", "imagemap", "hiero", "mapframe", "graph",  "includeonly",
};

static const uint8_t *find(const uint8_t *at, const uint8_t *end, const char *word) {
    for (; (at = memchr(at, word[0], end - at)); at++)
        if (fs_starts_with(at, end, word)) return at;
    return NULL;
}

static bool is_name(const uint8_t *at, const uint8_t *end, const char *name) {
    return fs_starts_with(at, end, name) && at + strlen(name) < end && !fs_is_letter(at[strlen(name)]);
}

static const uint8_t *past_tag(const uint8_t *name, const uint8_t *end) {
    const uint8_t *stop = fs_find_any(name, end, '>', '<', '<');
    return stop < end && *stop == '>' ? stop + 1 : NULL;
}

static const uint8_t *past_element(fs_markup *markup, const uint8_t *content, size_t kind) {
    if (markup->unclosed_elements >> kind & 1) return content;
    for (const uint8_t *at = content, *past; (at = find(at, markup->end, "</")); at += 2)
        if (is_name(at + 2, markup->end, HIDDEN[kind]) && (past = past_tag(at + 2, markup->end))) return past;
    markup->unclosed_elements |= 1u << kind;
    return content;
}

const uint8_t *fs_skip_tag(fs_markup *markup, const uint8_t *at) {
    const uint8_t *end = markup->end, *past;
    if (fs_starts_with(at, end, "<!--")) return (past = find(at + 4, end, "-->")) ? past + 3 : end;
    bool closes = fs_starts_with(at, end, "</");
    const uint8_t *name = at + 1 + closes;
    if (name == end || !fs_is_letter(*name) || !(past = past_tag(name, end))) return NULL;
    if (closes || past[-2] == '/') return past;
    for (size_t kind = 0; kind < sizeof HIDDEN / sizeof *HIDDEN; kind++)
        if (is_name(name, end, HIDDEN[kind])) return past_element(markup, past, kind);
    return past;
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
            if (!(at = fs_skip_tag(markup, first))) at = first + 1;
            continue;
        }
        while (at < end && *at == *first) at++;
        if (at - first > 1) open += *first == '{' ? at - first : first - at;
        if (open <= 0) return at;
    }
    return fs_find_any(start, end, '\n', '\n', '\n');
}

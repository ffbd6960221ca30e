/* The prose of MediaWiki's markup, in one pass and in time linear in its size. docs/input.md lists the rules. */
#ifndef FS_TEXT_WIKITEXT_H
#define FS_TEXT_WIKITEXT_H

#include "common/buffer.h"
#include "common/strings_table.h"

typedef struct {
    fs_strings entities, characters; /* "nbsp" and the like, indexed, and what each stands for */
    fs_strings files, categories;    /* the names of these two namespaces, indexed */
} fs_wiki;

/* Writes the prose of valid UTF-8, which is never longer than the markup, and returns its size. */
size_t fs_wiki_prose(const fs_wiki *wiki, const uint8_t *markup, size_t size, uint8_t *prose);

/* What follows is shared by wikitext.c and wikitext_hidden.c. */

typedef struct {
    const uint8_t *end;
    uint32_t unclosed_elements; /* a bit for each kind whose closing tag was sought in vain */
    int unclosed_templates;
} fs_markup;

static inline bool fs_is_letter(uint8_t byte) { return (uint8_t)((byte | 32) - 'a') < 26; }

/* Whether the text starts with this lower-case word, in any case. */
static inline bool fs_starts_with(const uint8_t *at, const uint8_t *end, const char *word) {
    for (; *word; word++, at++)
        if (at == end || (fs_is_letter(*at) ? *at | 32 : *at) != *word) return false;
    return true;
}

typedef struct {
    const uint8_t *past; /* NULL if the "<" is text */
    bool opens, parts_words;
} fs_markup_tag;

/* The comment or tag at this "<", with the element's content if that is no prose. */
fs_markup_tag fs_skip_tag(fs_markup *markup, const uint8_t *at);

/* Past the template at this "{{", with those inside it. One that never closes ends with its line. */
const uint8_t *fs_skip_template(fs_markup *markup, const uint8_t *at);

#endif

/* Where a token of running text ends. The rules are for English, after the Penn Treebank. */
#ifndef FS_TEXT_WORDS_H
#define FS_TEXT_WORDS_H

#include "text/characters.h"

typedef enum {
    FS_PLAIN,
    FS_FULL_STOP, /* ends a sentence */
    FS_WEAK_STOP, /* ends one unless lower case follows: an ellipsis, or ? and ! in a quotation */
    FS_CLOSER,    /* a quote or bracket, which stays with the stop that it follows */
} fs_role;

typedef struct {
    const uint8_t *end;
    fs_role role;
} fs_word;

/* The token that starts at `at`, which is no space but follows one if `spaced`. It is not empty, and goes no
 * further than `end`. */
fs_word fs_scan_word(const uint8_t *at, const uint8_t *end, bool spaced);

#endif

#include "text/characters.h"

const uint8_t fs_ascii_kinds[128] = {
    ['\n'] = FS_NEWLINE,       ['\r'] = FS_NEWLINE,       ['!'] = FS_STOP,           ['"'] = FS_QUOTE,
    ['#' ... '&'] = FS_SYMBOL, ['\''] = FS_APOSTROPHE,    ['(' ... ','] = FS_SYMBOL, ['-'] = FS_HYPHEN,
    ['.'] = FS_STOP,           ['/'] = FS_SYMBOL,         ['0' ... '9'] = FS_DIGIT,  [':' ... '>'] = FS_SYMBOL,
    ['?'] = FS_STOP,           ['@'] = FS_SYMBOL,         ['A' ... 'Z'] = FS_LETTER, ['[' ... '`'] = FS_SYMBOL,
    ['a' ... 'z'] = FS_LETTER, ['{' ... '~'] = FS_SYMBOL,
};

/* In order. What is not listed counts as a letter, so that no script's words are broken up. */
static const struct {
    uint32_t first, last;
    fs_kind kind;
} RANGES[] = {
    {0x80, 0x84, FS_SPACE},         {0x85, 0x85, FS_NEWLINE},        {0x86, 0xA0, FS_SPACE},
    {0xA1, 0xA9, FS_SYMBOL},        {0xAB, 0xAC, FS_SYMBOL},         {0xAD, 0xAD, FS_INVISIBLE},
    {0xAE, 0xB1, FS_SYMBOL},        {0xB4, 0xB4, FS_APOSTROPHE},     {0xB6, 0xB8, FS_SYMBOL},
    {0xBB, 0xBB, FS_SYMBOL},        {0xBF, 0xBF, FS_SYMBOL},         {0xD7, 0xD7, FS_SYMBOL},
    {0xF7, 0xF7, FS_SYMBOL},        {0x2BC, 0x2BC, FS_APOSTROPHE},   {0x300, 0x36F, FS_MARK},
    {0x37E, 0x37E, FS_SYMBOL},      {0x387, 0x387, FS_SYMBOL},       {0x55D, 0x55D, FS_SYMBOL},
    {0x589, 0x589, FS_STOP},        {0x60C, 0x60C, FS_SYMBOL},       {0x61B, 0x61B, FS_SYMBOL},
    {0x61C, 0x61C, FS_INVISIBLE},   {0x61F, 0x61F, FS_STOP},         {0x6D4, 0x6D4, FS_STOP},
    {0x964, 0x965, FS_STOP},        {0x1361, 0x1361, FS_SYMBOL},     {0x1362, 0x1362, FS_STOP},
    {0x1363, 0x1368, FS_SYMBOL},    {0x1680, 0x1680, FS_SPACE},      {0x2000, 0x200A, FS_SPACE},
    {0x200B, 0x200F, FS_INVISIBLE}, {0x2010, 0x2011, FS_HYPHEN},     {0x2012, 0x2017, FS_SYMBOL},
    {0x2018, 0x201B, FS_APOSTROPHE}, {0x201C, 0x201F, FS_QUOTE},     {0x2020, 0x2025, FS_SYMBOL},
    {0x2026, 0x2026, FS_STOP},      {0x2027, 0x2027, FS_SYMBOL},     {0x2028, 0x2029, FS_NEWLINE},
    {0x202A, 0x202E, FS_INVISIBLE}, {0x202F, 0x202F, FS_SPACE},      {0x2030, 0x205E, FS_SYMBOL},
    {0x205F, 0x205F, FS_SPACE},     {0x2060, 0x206F, FS_INVISIBLE},  {0x20A0, 0x20CF, FS_SYMBOL},
    {0x20D0, 0x20FF, FS_MARK},      {0x2116, 0x2117, FS_SYMBOL},     {0x2120, 0x2122, FS_SYMBOL},
    {0x2190, 0x2BFF, FS_SYMBOL},    {0x2E00, 0x2E7F, FS_SYMBOL},     {0x3000, 0x3000, FS_SPACE},
    {0x3001, 0x3001, FS_SYMBOL},    {0x3002, 0x3002, FS_STOP},       {0x3008, 0x3020, FS_SYMBOL},
    {0xFE00, 0xFE0F, FS_MARK},      {0xFE10, 0xFE19, FS_SYMBOL},     {0xFE30, 0xFE6B, FS_SYMBOL},
    {0xFEFF, 0xFEFF, FS_INVISIBLE}, {0xFF01, 0xFF01, FS_STOP},       {0xFF02, 0xFF0F, FS_SYMBOL},
    {0xFF1A, 0xFF1E, FS_SYMBOL},    {0xFF1F, 0xFF1F, FS_STOP},       {0xFFFC, 0xFFFD, FS_SYMBOL},
    {0x1F000, 0x1F3FA, FS_SYMBOL},  {0x1F3FB, 0x1F3FF, FS_MARK},     {0x1F400, 0x1FAFF, FS_SYMBOL},
};

static fs_kind kind_of(uint32_t code) {
    if (code - 0x388 < 0x55D - 0x388) return FS_LETTER; /* Greek and Cyrillic, without a search */
    size_t low = 0;
    for (size_t count = sizeof RANGES / sizeof *RANGES; count > 1; count -= count / 2)
        if (RANGES[low + count / 2].first <= code) low += count / 2;
    return code <= RANGES[low].last ? RANGES[low].kind : FS_LETTER;
}

fs_character fs_wide_character(const uint8_t *at) {
    int size = *at < 0xE0 ? 2 : *at < 0xF0 ? 3 : 4;
    uint32_t code = *at & 0x7F >> size;
    for (int i = 1; i < size; i++) code = code << 6 | (at[i] & 0x3F);
    return (fs_character){code, kind_of(code), size};
}

size_t fs_utf8_length(const uint8_t *text, size_t size) {
    size_t at = 0;
    while (at < size) {
        uint8_t first = text[at];
        if (first < 128) {
            at = fs_skip_ascii(text, at, size);
            continue;
        }
        size_t width = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
        if (first < 0xC2 || first > 0xF4 || size - at < width) break;
        /* The second byte's range rules out overlong forms, surrogates and codes past U+10FFFF. */
        uint8_t least = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
        uint8_t most = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
        if (text[at + 1] < least || text[at + 1] > most) break;
        if (width > 2 && !(fs_is_continuation(text[at + 2]) && fs_is_continuation(text[at + width - 1]))) break;
        at += width;
    }
    return at;
}

size_t fs_count_characters(const uint8_t *text, size_t size) {
    size_t count = 0, at = 0;
    for (; size - at >= FS_RUN; at += FS_RUN) {
        uint8_t run = 0;
        for (size_t i = 0; i < FS_RUN; i++) run += (int8_t)text[at + i] >= (int8_t)0xC0;
        count += run;
    }
    for (; at < size; at++) count += !fs_is_continuation(text[at]);
    return count;
}

void fs_replace_surrogates(uint8_t *text, size_t size) {
    for (uint8_t *end = text + size; (text = memchr(text, 0xED, end - text)); text += 3)
        if (text[1] >= 0xA0) memcpy(text, "\xEF\xBF\xBD", 3);
}

static const char *plain_spelling(fs_character character) {
    static const char *const LIGATURES[] = {"ff", "fi", "fl", "ffi", "ffl", "st", "st"};
    if (character.code - 0xFB00 < 7) return LIGATURES[character.code - 0xFB00];
    if (character.code == 0x2026) return "...";
    switch (character.kind) {
    case FS_INVISIBLE: return "";
    case FS_HYPHEN: return "-";
    case FS_APOSTROPHE: return "'";
    case FS_QUOTE: return "\"";
    default: return NULL;
    }
}

size_t fs_respell(const uint8_t *token, size_t size, uint8_t *plain) {
    size_t written = 0;
    for (const uint8_t *at = token, *end = token + size; at < end;) {
        fs_character character = fs_peek(at, end);
        const char *spelling = plain_spelling(character);
        if (spelling)
            while (*spelling) plain[written++] = *spelling++;
        else
            for (int i = 0; i < character.size; i++) plain[written++] = at[i];
        at += character.size;
    }
    if (written == 1 && plain[0] == '`') plain[0] = '\'';
    if (written == 2 && plain[0] == plain[1] && (plain[0] == '`' || plain[0] == '\'')) plain[0] = '"', written = 1;
    return written;
}

bool fs_surely_composed(const uint8_t *text, size_t size) {
    for (const uint8_t *end = text + size; text < end;) {
        fs_character character = fs_peek(text, end);
        uint32_t code = character.code;
        bool stable = code < 0x300 || (code >= 0x388 && code <= 0x482) /* Latin, Greek, Cyrillic */
                      || (code >= 0x2002 && code <= 0x20CF)            /* punctuation */
                      || (code >= 0x3400 && code <= 0x9FFF) || (code >= 0xAC00 && code <= 0xD7A3); /* Han, Hangul */
        if (!stable) return false;
        text += character.size;
    }
    return true;
}

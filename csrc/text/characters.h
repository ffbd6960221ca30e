/* Characters of UTF-8 text: their kinds and their plain spellings. Only fs_utf8_length takes invalid text. */
#ifndef FS_TEXT_CHARACTERS_H
#define FS_TEXT_CHARACTERS_H

#include "common/buffer.h"

typedef enum {
    FS_SPACE,     /* control characters too */
    FS_NEWLINE,
    FS_INVISIBLE, /* soft hyphens, zero-width characters and direction marks */
    FS_SYMBOL,
    FS_HYPHEN,
    FS_APOSTROPHE,
    FS_QUOTE,
    FS_STOP,      /* may end a sentence */
    FS_MARK,      /* modifies the character before it; this kind and those below make up words */
    FS_LETTER,
    FS_DIGIT,
} fs_kind;

typedef struct {
    uint32_t code;
    uint16_t kind, size;
} fs_character;

extern const uint8_t fs_ascii_kinds[128];
fs_character fs_wide_character(const uint8_t *at);

/* The character at `at`, or a space of no size at the end. */
static inline fs_character fs_peek(const uint8_t *at, const uint8_t *end) {
    if (at >= end) return (fs_character){0, FS_SPACE, 0};
    return *at < 128 ? (fs_character){*at, fs_ascii_kinds[*at], 1} : fs_wide_character(at);
}

static inline bool fs_in_word(fs_character character) { return character.kind >= FS_MARK; }
static inline bool fs_is_upper(uint32_t code) { return code - 'A' < 26; }
static inline bool fs_is_lower(uint32_t code) { return code - 'a' < 26; }
static inline bool fs_is_digit(uint32_t code) { return code - '0' < 10; }
static inline bool fs_is_continuation(uint8_t byte) { return (byte & 0xC0) == 0x80; }

/* Writes a code point, and returns its size. */
static inline size_t fs_encode_utf8(uint32_t code, uint8_t *out) {
    static const uint8_t LEADS[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    out[0] = LEADS[more] | code >> 6 * more;
    for (int place = 1; place <= more; place++) out[place] = 0x80 | (code >> 6 * (more - place) & 0x3F);
    return more + 1;
}

/* Counting in runs so short that one byte holds the count lets the compiler use whole vectors. */
enum { FS_RUN = 240 };

/* Sixteen bytes at once. A comparison of them gives 0xFF in each lane where it holds. */
typedef uint8_t fs_bytes16 __attribute__((vector_size(16)));
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "lanes are numbered from the low end");

static inline fs_bytes16 fs_load16(const uint8_t *at) {
    fs_bytes16 bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* The first lane in which a comparison holds, or 16. */
static inline size_t fs_first_lane(fs_bytes16 holds) {
#ifdef __SSE2__
    typedef char signed_bytes __attribute__((vector_size(16)));
    return __builtin_ctz(__builtin_ia32_pmovmskb128((signed_bytes)holds) | 1 << 16);
#else
    uint64_t halves[2];
    memcpy(halves, &holds, sizeof halves);
    return halves[0] ? __builtin_ctzll(halves[0]) / 8 : halves[1] ? 8 + __builtin_ctzll(halves[1]) / 8 : 16;
#endif
}

/* The first of three bytes from `at`, or `end`. */
static inline const uint8_t *fs_find_any(const uint8_t *at, const uint8_t *end, uint8_t a, uint8_t b, uint8_t c) {
    for (; end - at >= 16; at += 16) {
        fs_bytes16 bytes = fs_load16(at);
        size_t lane = fs_first_lane((fs_bytes16)((bytes == a) | (bytes == b) | (bytes == c)));
        if (lane < 16) return at + lane;
    }
    while (at < end && *at != a && *at != b && *at != c) at++;
    return at;
}

/* How many of the sixteen bytes at `at` are the letters A to Z or a to z, before any other. */
static inline size_t fs_leading_letters(const uint8_t *at) {
    return fs_first_lane((fs_bytes16)((fs_load16(at) | 0x20) - 'a' >= 26));
}

/* The first position from `at` that is not ASCII, or `end`. */
static inline size_t fs_skip_ascii(const uint8_t *text, size_t at, size_t end) {
    for (; end - at >= 16; at += 16) {
        size_t lane = fs_first_lane((fs_bytes16)(fs_load16(text + at) >= 128));
        if (lane < 16) return at + lane;
    }
    while (at < end && text[at] < 128) at++;
    return at;
}

/* How many bytes at the start are valid UTF-8. */
size_t fs_utf8_length(const uint8_t *text, size_t size);

size_t fs_count_characters(const uint8_t *text, size_t size);

/* Overwrites each encoded surrogate with U+FFFD, which has the same size. */
void fs_replace_surrogates(uint8_t *text, size_t size);

/* Writes a token with plain quotes, hyphens and letters, and returns its new size, which is never larger. */
size_t fs_respell(const uint8_t *token, size_t size, uint8_t *plain);

/* False if the text may not be in Unicode's normal form C. */
bool fs_surely_composed(const uint8_t *text, size_t size);

#endif

#include "text/words.h"

/* Lists of short lower-case words. Each is padded with zeros, so that one comparison tests it. */
typedef char entry[8];
#define LISTED(list, start, end) listed(list, sizeof list / sizeof *list, start, end)

static const entry TITLES[] = {
    "mr",  "mrs", "ms",  "messrs", "mme",  "dr",  "prof", "rev", "hon", "st",  "mt", "gen", "col",
    "maj", "lt",  "sgt", "capt",   "cmdr", "adm", "gov",  "sen", "rep", "vs",  "cf", "viz", "e.g", "i.e",
};
static const entry ABBREVIATIONS[] = {
    "etc", "inc", "ltd",  "co",  "corp", "bros", "jr",  "sr",  "esq",  "dept", "univ", "assn",  "ave", "blvd",
    "rd",  "ft",  "lb",   "lbs", "oz",   "sq",   "jan", "feb", "apr",  "aug",  "sep",  "sept",  "oct", "nov",
    "dec", "al",  "approx", "pp", "vol", "vols", "eds", "ca",  "calif", "fla", "conn", "mich",
};
static const entry BEFORE_NUMBERS[] = {
    "no", "nos", "fig", "figs", "art", "ch", "sec", "op", "eq", "ref", "mar", "jun", "jul", "est",
};
/* With a capital after an abbreviation, these show that its period also ends the sentence. */
static const entry OPENERS[] = {
    "the",  "a",     "an",    "this",  "that", "these", "those", "he",    "she",  "it",    "they",
    "we",   "i",     "you",   "his",   "her",  "its",   "their", "our",   "in",   "on",    "at",
    "by",   "for",   "from",  "with",  "as",   "after", "but",   "and",   "if",   "when",  "while",
    "then", "there", "some",  "many",  "most", "since", "what",  "during", "however", "although",
};
static const entry CLITICS[] = {"s", "m", "d", "re", "ve", "ll"};
static const entry CANNOT[] = {"cannot"}, WWW[] = {"www"};

static bool listed(const entry *list, size_t count, const uint8_t *start, const uint8_t *end) {
    if (end - start > (long)sizeof(entry)) return false;
    uint64_t word = 0;
    while (end > start) word = word << 8 | *--end | 0x20;
    for (size_t i = 0; i < count; i++)
        if (!memcmp(&word, list[i], sizeof word)) return true;
    return false;
}

static const uint8_t *skip_kind(const uint8_t *at, const uint8_t *end, fs_kind kind) {
    for (fs_character next; at < end && (next = fs_peek(at, end)).kind == kind;) at += next.size;
    return at;
}

static const uint8_t *skip_word(const uint8_t *at, const uint8_t *end) {
    if (end - at >= 16) at += fs_leading_letters(at);
    for (fs_character next; fs_in_word(next = fs_peek(at, end));) at += next.size;
    return at;
}

static const uint8_t *skip_spaces(const uint8_t *at, const uint8_t *end) {
    for (fs_character next; at < end && (next = fs_peek(at, end)).kind <= FS_INVISIBLE;) at += next.size;
    return at;
}

/* The end of the 's, 're or n't that starts here, or NULL. */
static const uint8_t *clitic_end(const uint8_t *at, const uint8_t *end) {
    bool negation = (*at | 0x20) == 'n';
    fs_character mark = fs_peek(at + negation, end);
    if (mark.kind != FS_APOSTROPHE) return NULL;
    const uint8_t *letters = at + negation + mark.size, *after = skip_word(letters, end);
    bool found = negation ? after == letters + 1 && (*letters | 0x20) == 't' : LISTED(CLITICS, letters, after);
    return found ? after : NULL;
}

static bool opens_sentence(const uint8_t *at, const uint8_t *end) {
    for (int side = 0; side < 2; side++) /* a quotation may close before the space, or open after it */
        at = skip_spaces(skip_kind(skip_kind(at, end, FS_APOSTROPHE), end, FS_QUOTE), end);
    if (at == end) return true;
    const uint8_t *after = skip_word(at, end);
    if (!fs_is_upper(*at) || fs_peek(after, end).code == '.') return false;
    return (after == at + 1 || fs_is_lower(at[1])) && LISTED(OPENERS, at, after);
}

/* Whether the text is like "U.S" or "Ph.D": two or more runs of one or two letters. */
static bool is_dotted(const uint8_t *start, const uint8_t *end) {
    int run = 0, periods = 0;
    for (; start < end; start++) {
        if (*start == '.') periods++, run = 0;
        else if (!fs_is_lower(*start | 0x20) || ++run > 2) return false;
    }
    return periods;
}

/* Gives the period at `period` to the word before it, if that is an abbreviation. */
static fs_word with_period(const uint8_t *start, const uint8_t *period, const uint8_t *end) {
    const uint8_t *after = period + 1;
    fs_word kept = {after, FS_PLAIN}, split = {period, FS_PLAIN};
    if (end - after >= 2 && after[0] == '.' && after[1] == '.') return split;
    if (period == start + fs_peek(start, end).size) /* an initial, unless the sentence ends */
        return fs_is_digit(*start) || opens_sentence(after, end) ? split : kept;
    if (LISTED(TITLES, start, period)) return kept;
    if (is_dotted(start, period) || LISTED(ABBREVIATIONS, start, period))
        return (fs_word){after, opens_sentence(after, end) ? FS_FULL_STOP : FS_PLAIN};
    bool numbered = fs_peek(skip_spaces(after, end), end).kind == FS_DIGIT;
    return numbered && LISTED(BEFORE_NUMBERS, start, period) ? kept : split;
}

/* Whether the word that ends at `at` is the "https" or "www" of a web address. */
static bool starts_address(const uint8_t *start, const uint8_t *at, const uint8_t *end) {
    if (end - at > 3 && !memcmp(at, "://", 3)) return fs_peek(at + 3, end).kind > FS_INVISIBLE;
    return at - start == 3 && at < end && *at == '.' && LISTED(WWW, start, at) && fs_in_word(fs_peek(at + 1, end));
}

/* A web address runs to the next space, less the punctuation of the sentence around it. */
static const uint8_t *address_end(const uint8_t *at, const uint8_t *end) {
    const uint8_t *last = at;
    int open = 0;
    for (fs_character next; (next = fs_peek(at, end)).kind > FS_INVISIBLE;) {
        if (next.kind == FS_QUOTE || next.code == '<' || next.code == '>') break;
        if (next.code >= 128 && !fs_in_word(next)) break;
        open += (next.code == '(' || next.code == '[') - (next.code == ')' || next.code == ']');
        if (open < 0) break;
        at += next.size;
        if (fs_in_word(next) || strchr("/)]=_-", (int)next.code)) last = at;
    }
    return last;
}

static bool leads_to_at_sign(const uint8_t *at, const uint8_t *end) {
    enum { LONGEST_MAILBOX = 64 };
    if (end - at > LONGEST_MAILBOX) end = at + LONGEST_MAILBOX;
    while (at < end && *at < 128 && (fs_ascii_kinds[*at] >= FS_LETTER || memchr("+._-", *at, 4))) at++;
    return at < end && *at == '@';
}

/* Whether the character at `at`, which has a word on both sides, makes them one. */
static bool joins(const uint8_t *start, const uint8_t *at, fs_character joint, const uint8_t *end) {
    const uint8_t *next = at + joint.size;
    if (joint.kind == FS_HYPHEN || joint.kind == FS_APOSTROPHE) return true;
    switch (joint.code) {
    case '_':
    case '@': return true;
    case ',':
    case ':':
    case '/': return fs_is_digit(at[-1]) && fs_is_digit(*next);
    case '&': return fs_is_upper(at[-1]) && fs_is_upper(*next);
    case '+': return leads_to_at_sign(at, end);
    case '.': { /* but not where a space was left out, as in "the end.Then" */
        bool capitalised = fs_is_upper(*next) && fs_is_lower(fs_peek(next + 1, end).code);
        return !capitalised || (at - start > 1 && leads_to_at_sign(at, end));
    }
    default: return false;
    }
}

static fs_word scan_letters(const uint8_t *start, const uint8_t *end) {
    const uint8_t *at = skip_word(start + (*start == '.'), end);
    if (at - start == 6 && LISTED(CANNOT, start, at)) return (fs_word){start + 3, FS_PLAIN};
    if (starts_address(start, at, end)) return (fs_word){address_end(at, end), FS_PLAIN};
    for (;;) {
        fs_character joint = fs_peek(at, end);
        if (joint.kind <= FS_NEWLINE) break;
        if (joint.kind == FS_APOSTROPHE) {
            if (clitic_end(at, end)) break;
            const uint8_t *negation = (at[-1] | 0x20) == 'n' ? clitic_end(at - 1, end) : NULL;
            if (negation) return (fs_word){at - 1 == start ? negation : at - 1, FS_PLAIN};
        }
        const uint8_t *next = joint.kind == FS_INVISIBLE ? skip_kind(at, end, FS_INVISIBLE) : at + joint.size;
        fs_character following = fs_peek(next, end);
        if (joint.code == '.' && following.kind == FS_HYPHEN && is_dotted(start, at)) /* "U.S.-based" */
            following = fs_peek(next += following.size, end);
        if (!fs_in_word(following) || !(joint.kind == FS_INVISIBLE || joins(start, at, joint, end))) break;
        at = skip_word(next, end);
    }
    return at < end && *at == '.' ? with_period(start, at, end) : (fs_word){at, FS_PLAIN};
}

static fs_word scan_punctuation(const uint8_t *start, fs_character first, const uint8_t *end) {
    const uint8_t *at = start + first.size;
    if (first.kind == FS_APOSTROPHE) {
        const uint8_t *clitic = clitic_end(start, end);
        /* Not the quoted letter in 's'. */
        if (clitic && (fs_peek(clitic, end).kind != FS_APOSTROPHE || clitic_end(clitic, end)))
            return (fs_word){clitic, FS_PLAIN};
    }
    if (first.code == '\'' || first.code == '`') at += at < end && *at == first.code;
    if (first.code == '.' || first.code == '-')
        while (at < end && *at == first.code) at++;
    fs_role role = FS_PLAIN;
    if (first.kind == FS_STOP) {
        bool weak = first.code == '.' ? at - start > 1 : first.code < 128 || first.code == 0x2026;
        role = weak ? FS_WEAK_STOP : FS_FULL_STOP;
    } else if (first.kind == FS_APOSTROPHE || first.kind == FS_QUOTE || first.code == ')' || first.code == ']' ||
               first.code == 0xBB) {
        role = FS_CLOSER;
    }
    return (fs_word){skip_kind(at, end, FS_MARK), role};
}

fs_word fs_scan_word(const uint8_t *at, const uint8_t *end, bool spaced) {
    fs_character first = fs_peek(at, end);
    bool fraction = spaced && first.code == '.' && fs_peek(at + 1, end).kind == FS_DIGIT;
    return fs_in_word(first) || fraction ? scan_letters(at, end) : scan_punctuation(at, first, end);
}

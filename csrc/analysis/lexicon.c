#include "analysis/lexicon.h"

#include "analysis/phrase_index.h"

enum { MAX_SPELLING = 128, ALL_OPEN = (1 << FS_OPEN_TAGS) - 1 };
enum { NOUNS = 1 << FS_NOUN, VERBS = 1 << FS_VERB, ADJECTIVES = 1 << FS_ADJ };

/* WordNet's rules of detachment. */
static const struct { const char *ending, *replacement; unsigned tags; } RULES[] = {
    {"s", "", NOUNS | VERBS},       {"ses", "s", NOUNS | VERBS},   {"xes", "x", NOUNS | VERBS},
    {"zes", "z", NOUNS | VERBS},    {"ches", "ch", NOUNS | VERBS}, {"shes", "sh", NOUNS | VERBS},
    {"oes", "o", NOUNS | VERBS},    {"ies", "y", NOUNS | VERBS},   {"men", "man", NOUNS},
    {"ed", "e", VERBS},             {"ed", "", VERBS},             {"ing", "e", VERBS},
    {"ing", "", VERBS},             {"er", "e", ADJECTIVES},       {"er", "", ADJECTIVES},
    {"est", "e", ADJECTIVES},       {"est", "", ADJECTIVES},
};

/* Forms that WordNet's exception lists lack. */
static const struct { const char *form, *lemma; int pos; } SHORT_FORMS[] = {
    {"'s", "be", FS_VERB},    {"'re", "be", FS_VERB},  {"'m", "be", FS_VERB},    {"'ve", "have", FS_VERB},
    {"'d", "have", FS_VERB},  {"n't", "not", FS_ADV},  {"does", "do", FS_VERB},  {"being", "be", FS_VERB},
    {"having", "have", FS_VERB},
};

/* U+00E0 to U+00FF without their accents. */
static const char UNACCENTED[] = "aaaaaa?ceeeeiiii?nooooo?ouuuuy?y";

static void offer_lemma(const fs_lexicon *lexicon, const uint8_t *text, size_t length, unsigned tags,
                        int32_t *entries) {
    int32_t lemma = fs_strings_find(&lexicon->lemmas, text, length);
    for (int pos = 0; lemma >= 0 && pos < FS_OPEN_TAGS; pos++)
        if (tags >> pos & 1)
            fs_keep_commoner(lexicon, &entries[pos], lexicon->lemma_entries[(size_t)lemma * FS_OPEN_TAGS + pos]);
}

static unsigned tags_of(const int32_t *entries) {
    unsigned tags = 0;
    for (int pos = 0; pos < FS_OPEN_TAGS; pos++) tags |= (unsigned)(entries[pos] >= 0) << pos;
    return tags;
}

/* The lemma as it is spelt; failing that, with other gaps ("interest-rate"); failing that, with no gaps
   or accents ("co-operate", "café"). */
static void offer_spellings(const fs_lexicon *lexicon, const uint8_t *text, size_t length, unsigned tags,
                            int32_t *entries) {
    int32_t found[FS_OPEN_TAGS] = {-1, -1, -1, -1};
    offer_lemma(lexicon, text, length, tags, found);
    uint8_t plain[MAX_SPELLING];
    size_t size = 0;
    bool has_gap = false;
    for (size_t i = 0; i < length; i++) {
        if (fs_is_gap(text[i]) && i && i + 1 < length) has_gap = true;
        else if (text[i] == 0xC3 && i + 1 < length && text[i + 1] >= 0xA0)
            plain[size++] = UNACCENTED[text[++i] & 31];
        else plain[size++] = text[i];
    }
    if (has_gap) fs_phrase_find(lexicon, fs_phrase_extend(FS_NO_WORDS, plain, size), tags & ~tags_of(found), found);
    if (size < length && size > 3 && !tags_of(found)) offer_lemma(lexicon, plain, size, tags, found);
    for (int pos = 0; pos < FS_OPEN_TAGS; pos++) fs_keep_commoner(lexicon, &entries[pos], found[pos]);
}

/* Returns the parts of speech in which the form is irregular. */
static unsigned offer_exceptions(const fs_lexicon *lexicon, const uint8_t *text, size_t length, int32_t *entries) {
    const fs_strings *forms = &lexicon->exception_forms;
    unsigned irregular = 0;
    for (int32_t row = fs_strings_find(forms, text, length); row >= 0 && row < forms->count; row++) {
        if (fs_string_length(forms, row) != length || memcmp(fs_string_at(forms, row), text, length)) break;
        irregular |= 1u << lexicon->exception_pos[row];
        fs_keep_commoner(lexicon, &entries[lexicon->exception_pos[row]], lexicon->exception_entries[row]);
    }
    return irregular;
}

static void offer_stems(const fs_lexicon *lexicon, const uint8_t *text, size_t length, unsigned tags,
                        int32_t *entries) {
    if (fs_ends_with(text, length, "ss")) return;
#pragma GCC unroll 32
    for (size_t rule = 0; rule < sizeof RULES / sizeof *RULES; rule++) {
        if (!fs_ends_with(text, length, RULES[rule].ending) || !(tags & RULES[rule].tags)) continue;
        size_t kept = length - strlen(RULES[rule].ending), added = strlen(RULES[rule].replacement);
        if (kept + added < 2 || !kept) continue;
        uint8_t stem[MAX_SPELLING];
        memcpy(stem, text, kept);
        memcpy(stem + kept, RULES[rule].replacement, added);
        offer_spellings(lexicon, stem, kept + added, tags & RULES[rule].tags, entries);
    }
}

static void offer_short_forms(const fs_lexicon *lexicon, const uint8_t *text, size_t length, int32_t *entries) {
    for (size_t row = 0; row < sizeof SHORT_FORMS / sizeof *SHORT_FORMS; row++) {
        const char *form = SHORT_FORMS[row].form, *lemma = SHORT_FORMS[row].lemma;
        if (strlen(form) == length && !memcmp(form, text, length))
            offer_lemma(lexicon, (const uint8_t *)lemma, strlen(lemma), 1u << SHORT_FORMS[row].pos, entries);
    }
}

/* Moves the nouns that are only names out of the way of the common ones: "banks" is not Joseph Banks. */
static void set_name_apart(const fs_lexicon *lexicon, fs_form_entries *found) {
    int32_t *own = &found->own[FS_NOUN], *base = &found->base[FS_NOUN];
    unsigned own_kind = fs_entry_kind(lexicon, *own), base_kind = fs_entry_kind(lexicon, *base);
    if (own_kind & FS_NAMED) found->name = *own;
    else if (base_kind & FS_MOSTLY_NAMED && !(base_kind & FS_ANYONE)) found->name = *base; /* "Americans" */
    bool is_function_word = found->word_kind & FS_FUNCTION_WORD;
    if (is_function_word && !(found->word_kind & FS_ACRONYM)) found->name = -1;
    if (!(own_kind & FS_COMMON) || is_function_word) *own = -1;
    if (!(base_kind & FS_COMMON) || is_function_word) *base = -1;
}

static void add_phrase_bits(const fs_lexicon *lexicon, const uint8_t *text, size_t length, fs_form_entries *found) {
    found->next_words = fs_phrase_find(lexicon, fs_phrase_extend(FS_NO_WORDS, text, length), 0, NULL);
    found->word_bits[0] = found->word_bits[1] = fs_word_bit(text, length);
    for (int pos = FS_NOUN; pos <= FS_VERB; pos++) {
        if (found->base[pos] < 0) continue;
        int32_t lemma = lexicon->entry_lemmas[found->base[pos]];
        text = fs_string_at(&lexicon->lemmas, lemma);
        length = fs_string_length(&lexicon->lemmas, lemma);
        found->next_words |= fs_phrase_find(lexicon, fs_phrase_extend(FS_NO_WORDS, text, length), 0, NULL);
        if (pos == FS_NOUN) found->word_bits[1] = fs_word_bit(text, length);
    }
}

static fs_form_entries candidates_of(const fs_lexicon *lexicon, const fs_strings *lowered, int32_t form) {
    fs_form_entries found = {{-1, -1, -1, -1}, {-1, -1, -1, -1}, -1, 0, {0}, 0};
    const uint8_t *text = fs_string_at(lowered, form);
    size_t length = fs_string_length(lowered, form);
    if (!length || length > MAX_SPELLING) return found;

    int32_t listed = fs_strings_find(&lexicon->listed_words, text, length);
    if (listed >= 0) found.word_kind = lexicon->listed_kinds[listed];
    offer_spellings(lexicon, text, length, ALL_OPEN, found.own);
    unsigned irregular = offer_exceptions(lexicon, text, length, found.base);
    if (found.word_kind & FS_FUNCTION_WORD) offer_short_forms(lexicon, text, length, found.base);
    else offer_stems(lexicon, text, length, ALL_OPEN & ~irregular, found.base);
    for (int pos = 0; pos < FS_OPEN_TAGS; pos++)
        if (found.base[pos] == found.own[pos]) found.base[pos] = -1;
    set_name_apart(lexicon, &found);
    for (int pos = 0; found.word_kind & FS_SENSELESS && pos < FS_OPEN_TAGS; pos++)
        found.own[pos] = found.base[pos] = -1;
    add_phrase_bits(lexicon, text, length, &found);
    return found;
}

void fs_find_candidates(const fs_lexicon *lexicon, const fs_strings *lowered, fs_form_entries *candidates) {
    for (int32_t form = 0; form < lowered->count; form++) candidates[form] = candidates_of(lexicon, lowered, form);
}

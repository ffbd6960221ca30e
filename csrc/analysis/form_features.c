/* What can be said of a form out of context. */
#include "analysis/analyzer.h"

enum { PLAIN, ENDS_S, ENDS_ED, ENDS_ING, ENDS_LY, IRREGULAR, COMPARED, HAS_DIGIT };
enum { SETTLED_LEAD = 48 }; /* in steps of the stored weights */
enum { LETTERS = 1, DIGITS = 2, HYPHENS = 4, STOPS = 8, SMALL_LETTERS = 16, SYMBOLS = 32 };

static unsigned characters_in(const uint8_t *text, size_t length) {
    unsigned found = 0;
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = text[i];
        if (byte >= 'a' && byte <= 'z') found |= LETTERS | SMALL_LETTERS;
        else if (byte >= '0' && byte <= '9') found |= DIGITS;
        else if (byte == '-') found |= HYPHENS;
        else if (byte == '.') found |= STOPS;
        /* These lead bytes start punctuation, signs and emoji; the others start letters. */
        else if (byte == 0xC2 || byte == 0xE2 || byte >= 0xEF) found |= SYMBOLS;
        else if (byte > 0xC2 || (byte >= 'A' && byte <= 'Z')) found |= LETTERS;
    }
    return found;
}

/* Bytes are folded one by one, so that the weights mean the same on machines of either byte order. */
static uint32_t hash_of(const uint8_t *text, size_t length) {
    uint32_t hash = 0x811C9DC5u;
    for (size_t i = 0; i < length; i++) hash = (hash ^ text[i]) * 0x01000193u;
    return hash ^ hash >> 16;
}

static uint32_t suffix_of(const uint8_t *text, size_t length, size_t size) {
    return length > size ? hash_of(text + length - size, size) : 0;
}

static unsigned ending_of(const uint8_t *text, size_t length, const fs_form_entries *found) {
    if (fs_ends_with(text, length, "ing")) return ENDS_ING;
    if (fs_ends_with(text, length, "ed")) return ENDS_ED;
    if (fs_ends_with(text, length, "ly")) return ENDS_LY;
    if (fs_ends_with(text, length, "s") && (found->own[FS_NOUN] < 0 || found->base[FS_NOUN] >= 0))
        return found->own[FS_ADJ] < 0 ? ENDS_S : PLAIN;
    if (found->base[FS_VERB] >= 0) return IRREGULAR;
    return found->base[FS_ADJ] >= 0 ? COMPARED : PLAIN;
}

/* Roughly how often the form is used in each part of speech, with 0 where it cannot be. Returns the sum. */
static int32_t weigh_uses(const fs_lexicon *lexicon, const fs_form_entries *found, int32_t *uses) {
    int32_t total = 0;
    for (int pos = 0; pos < FS_OPEN_TAGS; pos++) {
        /* An inflected form takes about a quarter of its lemma's count. */
        int32_t own = fs_entry_count(lexicon, found->own[pos]), base = fs_entry_count(lexicon, found->base[pos]);
        total += uses[pos] = (own < 0 ? 0 : (pos == FS_VERB ? 2 : 4) * own + 2) + (base < 0 ? 0 : base + 1);
    }
    return total;
}

static int english_evidence(const fs_form *form, unsigned word_kind, int32_t uses) {
    if (word_kind & FS_FOREIGN) return uses > 8 ? 0 : -3; /* "die" and "pour" say nothing */
    if (word_kind & FS_ONLY_ENGLISH) return 3;
    if (uses > 4) return 1;
    return uses || word_kind || form->naming || form->shape != FS_LOWER ? 0 : -1;
}

void fs_add_form_features(const fs_analyzer *analyzer, int32_t id, const fs_form *form, fs_features *features) {
    const fs_lexicon *lexicon = analyzer->lexicon;
    const fs_form_entries *found = &analyzer->candidates[id];
    const uint8_t *text = fs_string_at(&analyzer->lowered, id);
    size_t length = fs_string_length(&analyzer->lowered, id);
    int32_t uses[FS_OPEN_TAGS], total = weigh_uses(lexicon, found, uses);

    features->next_template = FS_FORM_FEATURES;
    fs_add(features, 0, 0, 0);
    fs_add(features, form->word, 0, 0);
    fs_add(features, form->profile, 0, 0);
    fs_add(features, form->guess, fs_count_level(total), 0);
    for (size_t size = 2; size <= 4; size++) fs_add(features, suffix_of(text, length, size), !total, 0);
    fs_add(features, hash_of(text, length < 3 ? length : 3), !total, 0);
    fs_add(features, characters_in(text, length), length < 4 ? length : 4, !total);
    for (int pos = 0; pos < FS_OPEN_TAGS; pos++) {
        unsigned sources = (found->own[pos] >= 0) + 2 * (found->base[pos] >= 0);
        fs_add(features, sources, fs_count_level(uses[pos]), fs_count_level(total - uses[pos]));
    }
}

static fs_form describe(const fs_analyzer *analyzer, const fs_strings *written, int32_t id) {
    const fs_form_entries *found = &analyzer->candidates[id];
    const uint8_t *text = fs_string_at(&analyzer->lowered, id), *cased = fs_string_at(written, id);
    size_t length = fs_string_length(&analyzer->lowered, id), cased_length = fs_string_length(written, id);
    unsigned characters = characters_in(cased, cased_length);
    fs_form form = {.word = hash_of(text, length), .suffix = suffix_of(text, length, 3), .settled = FS_TAGS};

    if (!(characters & LETTERS)) {
        form.likely = form.settled = characters & DIGITS ? FS_NUM : FS_PUNCT;
        if (characters & DIGITS) form.word = FS_NUMBER;
        else if (characters & (HYPHENS | SYMBOLS)) form.word = FS_SIGN;
        else if (characters & STOPS || fs_ends_with(text, length, "!")) form.word = FS_STOP;
        form.profile = form.guess = form.suffix = form.word;
        return form;
    }
    if (length == cased_length && !memcmp(text, cased, length)) form.shape = FS_LOWER;
    else form.shape = characters & SMALL_LETTERS || length == 1 ? FS_CAPITAL : FS_UPPER;

    int32_t uses[FS_OPEN_TAGS], total = weigh_uses(analyzer->lexicon, found, uses);
    unsigned ending = characters & DIGITS ? HAS_DIGIT : ending_of(text, length, found), shares = 0, likely = 0;
    for (unsigned pos = 0; pos < FS_OPEN_TAGS; pos++) {
        shares = 4 * shares + (uses[pos] > 0) + (8 * uses[pos] > total) + (3 * uses[pos] > 2 * total);
        if (uses[pos] > uses[likely]) likely = pos;
    }
    form.tags = ((1 << FS_TAGS) - 1) & ~(1 << FS_PUNCT);
    bool is_function_word = found->word_kind & FS_FUNCTION_WORD;
    for (unsigned pos = 0; (total || is_function_word) && pos < FS_OPEN_TAGS; pos++)
        if (!uses[pos] && (pos != FS_NOUN || found->name < 0 || is_function_word)) form.tags &= ~(1u << pos);
    form.likely = total ? likely : FS_PROPN;
    form.profile = 8 * shares + ending;
    form.guess = 8 * form.likely + ending;
    if (is_function_word) {
        form.profile = form.guess = form.word;
        if (form.likely != FS_ADV || total < 1000) form.likely = FS_OTHER; /* "not" and "so" stay adverbs */
    }
    form.naming = fs_entry_kind(analyzer->lexicon, found->name);
    form.english = english_evidence(&form, found->word_kind, total);
    form.naming |= ((total > 0) + (total > 8) + (total > 80)) << 5;

    fs_features features;
    fs_features_start(&features, FS_FORM_FEATURES);
    fs_add_form_features(analyzer, id, &form, &features);
    form.scores = fs_score(analyzer->weights, &features, form.scores);
    if (found->word_kind & FS_SENSELESS) {
        /* A third of all tokens are words like "the" and "of", whose context need not be looked at. */
        int best = fs_best(&form.scores, form.tags), second = fs_best(&form.scores, form.tags & ~(1u << best));
        if (form.scores.of[best] - form.scores.of[second] >= SETTLED_LEAD) form.settled = best;
    }
    return form;
}

void fs_describe_forms(const fs_analyzer *analyzer, const fs_strings *written, fs_form *forms) {
    for (int32_t id = 0; id < written->count; id++) forms[id] = describe(analyzer, written, id);
}

#include "analysis/analyzer.h"

enum { OWN_LEMMA, BASE_LEMMA };
enum { MIN_TITLE_CAPITALS = 3 };

static bool is_caseless(const fs_sentence *sentence) {
    int64_t shapes[FS_UPPER + 1] = {0}, small_words = 0;
    for (int64_t at = sentence->start; at < sentence->end; at++) {
        const fs_form *form = fs_form_at(sentence, at);
        shapes[form->shape]++;
        small_words += form->shape == FS_LOWER && form->likely == FS_OTHER;
        if (shapes[FS_LOWER] > small_words && shapes[FS_CAPITAL]) return false;
    }
    int64_t capitals = shapes[FS_CAPITAL] + shapes[FS_UPPER];
    if (!capitals || (!shapes[FS_LOWER] && shapes[FS_UPPER] >= shapes[FS_CAPITAL])) return true;
    return shapes[FS_LOWER] == small_words && capitals >= MIN_TITLE_CAPITALS && capitals > small_words;
}

/* "Found" may be a lemma or a form of "find"; "glasses" may be a lemma or a form of "glass". */
static int32_t choose_lemma(const fs_sentence *sentence, int64_t at, unsigned pos) {
    const fs_lexicon *lexicon = sentence->analyzer->lexicon;
    int32_t own = fs_entries_at(sentence, at)->own[pos], base = fs_entries_at(sentence, at)->base[pos];
    if (own < 0 || base < 0) return own < 0 ? base : own;
    if (pos == FS_VERB && fs_token_is(sentence, at - 1, "to")) return own;

    uint32_t word = fs_form_at(sentence, at)->word, before = fs_form_at(sentence, at - 1)->word;
    unsigned own_level = fs_count_level(fs_entry_count(lexicon, own));
    unsigned base_level = fs_count_level(fs_entry_count(lexicon, base));
    fs_features features;
    fs_features_start(&features, FS_LEMMA_FEATURES);
    fs_add(&features, pos, own_level - base_level, 0);
    fs_add(&features, pos, own_level, 0);
    fs_add(&features, pos, base_level, 0);
    fs_add(&features, pos, fs_form_at(sentence, at)->suffix, 0);
    fs_add(&features, pos, before, 0);
    fs_add(&features, pos, fs_tag_at(sentence, at - 1), 0);
    fs_add(&features, pos, word, 0);
    fs_add(&features, pos, word, before);
    fs_add(&features, pos, word, fs_form_at(sentence, at + 1)->word);
    int32_t gold = sentence->lesson ? sentence->lesson->entries[at] : FS_UNLABELLED;
    unsigned right = (gold == own) << OWN_LEMMA | (gold == base) << BASE_LEMMA;
    return fs_choose(sentence, &features, 1 << OWN_LEMMA | 1 << BASE_LEMMA, right) == OWN_LEMMA ? own : base;
}

static bool is_forename(const fs_sentence *sentence, int64_t at) {
    return fs_entry_kind(sentence->analyzer->lexicon, fs_entries_at(sentence, at)->name) & FS_ANYONE;
}

/* "US" among words in lower case, or "the us" where there is no case. */
static bool is_acronym(const fs_sentence *sentence, int64_t at) {
    if (!(fs_entries_at(sentence, at)->word_kind & FS_ACRONYM)) return false;
    return fs_shape_at(sentence, at) == FS_UPPER || fs_token_is(sentence, at - 1, "the");
}

/* WordNet's Bush or Wilson is seldom the one in the text, and "Jack London" is not a city. */
static int32_t name_entry(const fs_sentence *sentence, int64_t at) {
    const fs_form_entries *found = fs_entries_at(sentence, at);
    unsigned kind = fs_entry_kind(sentence->analyzer->lexicon, found->name);
    bool follows_name = fs_tag_at(sentence, at - 1) == FS_PROPN;
    if (follows_name && is_forename(sentence, at - 1)) return -1;
    if (kind & FS_ANYONE || (kind & FS_SOMEONE && (follows_name || fs_tag_at(sentence, at + 1) == FS_PROPN)))
        return -1;
    return found->word_kind & FS_ACRONYM && !is_acronym(sentence, at) ? -1 : found->name;
}

/* "Apple released", "Apple's". The capital of a first word says nothing, so the word's habits decide. */
static bool opens_as_name(const fs_sentence *sentence, int64_t at) {
    if (at > sentence->start + (fs_tag_at(sentence, at - 1) == FS_PUNCT) || sentence->caseless) return false;
    unsigned kind = fs_entry_kind(sentence->analyzer->lexicon, fs_entries_at(sentence, at)->own[FS_NOUN]);
    unsigned next = fs_tag_at(sentence, at + 1);
    if (next == FS_ADV) next = fs_tag_at(sentence, at + 2);
    return kind & FS_OFTEN_A_NAME && fs_shape_at(sentence, at) != FS_LOWER && sentence->out.tags[at] < FS_OPEN_TAGS &&
           (next == FS_VERB || next == FS_AUX || fs_token_is(sentence, at + 1, "'s"));
}

static void take_word(const fs_sentence *sentence, int64_t at) {
    const fs_form_entries *found = fs_entries_at(sentence, at);
    uint8_t *tag = &sentence->out.tags[at];
    /* "Mrs Paris" */
    if (at > sentence->start && fs_entries_at(sentence, at - 1)->word_kind & FS_TITLE && !found->word_kind &&
        fs_shape_at(sentence, at) >= FS_CAPITAL && fs_tag_at(sentence, at - 1) == FS_PROPN) {
        *tag = FS_PROPN;
        return;
    }
    if (is_acronym(sentence, at) || opens_as_name(sentence, at)) *tag = FS_PROPN;
    /* "European" in "European Commission" */
    if (*tag == FS_PROPN && fs_entry_kind(sentence->analyzer->lexicon, found->own[FS_ADJ]) & FS_MOSTLY_NAMED &&
        (fs_tag_at(sentence, at + 1) == FS_PROPN || found->name < 0) && !found->word_kind)
        *tag = FS_ADJ;
    int32_t entry = *tag < FS_OPEN_TAGS ? choose_lemma(sentence, at, *tag) : -1;
    if (*tag == FS_PROPN || (*tag == FS_NOUN && entry < 0)) {
        entry = name_entry(sentence, at);
        if (entry >= 0 && fs_entry_kind(sentence->analyzer->lexicon, entry) & FS_COMMON) *tag = FS_PROPN;
    }
    sentence->out.entries[at] = entry;
}

static int english_evidence(const fs_sentence *sentence, int64_t at) {
    int evidence = fs_form_at(sentence, at)->english;
    bool inside_name = evidence < 0 && fs_tag_at(sentence, at - 1) == FS_PROPN &&
                       fs_shape_at(sentence, at + 1) == FS_CAPITAL;
    return inside_name ? 0 : evidence; /* "Alfonso de Borgia" */
}

static void analyze_sentence(const fs_sentence *sentence) {
    fs_analysis out = sentence->out;
    fs_tag_sentence(sentence);
    int64_t english = 0;
    for (int64_t at = sentence->start; at < sentence->end; at++) out.entries[at] = -1, out.widths[at] = 1;
    for (int64_t at = sentence->start; at < sentence->end; at += out.widths[at]) {
        uint32_t next_words = fs_entries_at(sentence, at)->next_words;
        if (fs_may_continue(sentence, at + 1, next_words) && fs_take_phrase(sentence, at)) {
            english++; /* even "Los Angeles" and "de facto" */
            continue;
        }
        take_word(sentence, at);
        english += english_evidence(sentence, at);
    }
    if (english >= 0) return;
    /* French "pain" and German "war" are not WordNet's. */
    for (int64_t at = sentence->start; at < sentence->end; at++) out.entries[at] = -1, out.widths[at] = 1;
}

void fs_analyze(const fs_analyzer *analyzer, const int32_t *ids, const int64_t *starts, const int64_t *ends,
                size_t sentences, fs_analysis out, fs_lesson *lesson) {
    for (size_t i = 0; i < sentences; i++) {
        fs_sentence sentence = {analyzer, ids, starts[i], ends[i], false, out, lesson};
        sentence.caseless = is_caseless(&sentence);
        analyze_sentence(&sentence);
    }
}

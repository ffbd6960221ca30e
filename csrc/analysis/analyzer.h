/* Parts of speech and lemmas. Training runs the same code as analysis, with a learner attached. */
#ifndef FS_ANALYSIS_ANALYZER_H
#define FS_ANALYSIS_ANALYZER_H

#include "analysis/classifier.h"
#include "analysis/lexicon.h"

/* How a form is written. The last two depend on the sentence, so only tokens have them. */
enum { FS_NO_LETTERS, FS_LOWER, FS_CAPITAL, FS_UPPER, FS_FIRST_CAPITAL, FS_CASELESS };

/* These stand in for the hashes of whole groups of forms. */
enum { FS_STOP = 1 << 15, FS_NUMBER, FS_SIGN };

/* What the tagger knows of a form before it sees any context. */
typedef struct {
    fs_scores scores; /* from the features of the form alone */
    uint32_t word;    /* a hash of its lower case */
    uint16_t suffix;  /* a hash of its last three letters */
    uint16_t profile; /* how common each part of speech is, with its ending; for a function word, the word */
    uint16_t guess;   /* the same with only the commonest part of speech */
    uint16_t tags;    /* those it can have */
    uint8_t likely;   /* that part of speech */
    uint8_t shape;
    uint8_t naming;   /* whether it can be a name or a common word */
    uint8_t settled;  /* its tag in every context, or FS_TAGS */
    int8_t english;   /* how far it suggests that a sentence is English, or is not */
} fs_form;

typedef struct {
    const fs_lexicon *lexicon;
    const int8_t *weights;
    fs_strings lowered;
    const fs_form *forms;
    const fs_form_entries *candidates;
} fs_analyzer;

/* Per token, as in `Analysis`. */
typedef struct {
    uint8_t *tags;
    int32_t *entries;
    uint8_t *widths;
} fs_analysis;

/* The right answers, per token. */
typedef struct {
    fs_learner learner;
    const uint16_t *tags;   /* the set of those that could be right */
    const int32_t *entries; /* -1 for none, FS_UNLABELLED if it is not known */
    const uint8_t *widths;
} fs_lesson;
enum { FS_UNLABELLED = -2 };

typedef struct {
    const fs_analyzer *analyzer;
    const int32_t *ids;
    int64_t start, end;
    bool caseless; /* all in capitals, in title case or in lower case */
    fs_analysis out;
    fs_lesson *lesson; /* NULL unless training */
} fs_sentence;

static inline const fs_form *fs_form_at(const fs_sentence *sentence, int64_t at) {
    /* The edges look like a full stop, so that text without one is tagged alike. */
    static const fs_form edge = {
        .word = FS_STOP, .suffix = FS_STOP, .profile = FS_STOP, .guess = FS_STOP, .likely = FS_PUNCT};
    bool inside = at >= sentence->start && at < sentence->end;
    return inside ? &sentence->analyzer->forms[sentence->ids[at]] : &edge;
}

static inline unsigned fs_tag_at(const fs_sentence *sentence, int64_t at) {
    return at >= sentence->start && at < sentence->end ? sentence->out.tags[at] : FS_TAGS;
}

static inline bool fs_token_is(const fs_sentence *sentence, int64_t at, const char *word) {
    if (at < sentence->start || at >= sentence->end) return false;
    const fs_strings *lowered = &sentence->analyzer->lowered;
    return fs_string_length(lowered, sentence->ids[at]) == strlen(word) &&
           !memcmp(fs_string_at(lowered, sentence->ids[at]), word, strlen(word));
}

static inline unsigned fs_shape_at(const fs_sentence *sentence, int64_t at) {
    unsigned shape = fs_form_at(sentence, at)->shape;
    if (shape == FS_NO_LETTERS) return shape;
    if (sentence->caseless) return FS_CASELESS;
    if (shape != FS_CAPITAL || at == sentence->start) return shape == FS_CAPITAL ? FS_FIRST_CAPITAL : shape;
    /* A quotation, or what follows a colon, may begin as a sentence does. */
    bool opens = fs_form_at(sentence, at - 1)->settled == FS_PUNCT && !fs_token_is(sentence, at - 1, ",") &&
                 !fs_token_is(sentence, at - 1, "&");
    return opens ? FS_FIRST_CAPITAL : FS_CAPITAL;
}

/* One of `classes`. `right` matters only in training. */
static inline int fs_choose(const fs_sentence *sentence, const fs_features *features, unsigned classes,
                            unsigned right) {
    if (sentence->lesson) return fs_learn(&sentence->lesson->learner, features, classes, right);
    fs_scores scores = fs_score(sentence->analyzer->weights, features, (fs_scores){0});
    return fs_best(&scores, classes);
}

/* 0 for none, 1 for never tagged, then a step for each doubling. */
static inline unsigned fs_count_level(int32_t count) { return count < 0 ? 0 : 32 - __builtin_clz(count + 1); }

/* Fills `forms`, given all else in `analyzer`. `written` are the forms with their letter case. */
void fs_describe_forms(const fs_analyzer *analyzer, const fs_strings *written, fs_form *forms);

/* Adds the features from which a form's `scores` come. */
void fs_add_form_features(const fs_analyzer *analyzer, int32_t id, const fs_form *form, fs_features *features);

void fs_tag_sentence(const fs_sentence *sentence);

static inline const fs_form_entries *fs_entries_at(const fs_sentence *sentence, int64_t at) {
    return &sentence->analyzer->candidates[sentence->ids[at]];
}

/* Whether there is a token at `at` that could be one of these next words of a multiword lemma. */
static inline bool fs_may_continue(const fs_sentence *sentence, int64_t at, uint32_t next_words) {
    if (at == sentence->end) return false;
    const uint8_t *bits = fs_entries_at(sentence, at)->word_bits;
    return (next_words >> bits[0] | next_words >> bits[1]) & 1;
}

/* Sets the multiword entry that starts at a token, if there is one. */
bool fs_take_phrase(const fs_sentence *sentence, int64_t at);

/* Sentence i is the tokens starts[i] to ends[i]. */
void fs_analyze(const fs_analyzer *analyzer, const int32_t *ids, const int64_t *starts, const int64_t *ends,
                size_t sentences, fs_analysis out, fs_lesson *lesson);

#endif

/* Multiword lemmas: which ones the tokens spell, and whether they mean them. */
#include "analysis/analyzer.h"
#include "analysis/phrase_index.h"

enum { MAX_WIDTH = 10, MAX_READINGS = 8, SEPARATE_WORDS = FS_TAG_CLASSES - 1, ANY_POS = (1 << FS_OPEN_TAGS) - 1 };

/* The words so far, as written or with one of them reduced to its lemma, which fixes the part of speech. */
typedef struct {
    uint64_t hash;
    unsigned tags;
} reading;

typedef struct {
    int32_t entries[FS_OPEN_TAGS];
    uint64_t written; /* the hash of the words as they are */
} match;

/* Writes the readings that one more token gives, and returns how many. */
static int extend(const fs_analyzer *analyzer, reading so_far, int32_t id, bool is_first, reading *readings) {
    const fs_lexicon *lexicon = analyzer->lexicon;
    const uint8_t *text = fs_string_at(&analyzer->lowered, id);
    size_t length = fs_string_length(&analyzer->lowered, id);
    int count = 0;
    readings[count++] = (reading){fs_phrase_extend(so_far.hash, text, length), so_far.tags};
    if (readings[0].hash == so_far.hash) return 0; /* a dash */
    if (so_far.tags != ANY_POS) return count;
    const fs_form_entries *found = &analyzer->candidates[id];
    for (int pos = FS_NOUN; pos <= (is_first ? FS_VERB : FS_NOUN); pos++) {
        if (found->base[pos] < 0) continue;
        int32_t lemma = lexicon->entry_lemmas[found->base[pos]];
        readings[count++] = (reading){fs_phrase_extend_by(so_far.hash, &lexicon->lemmas, lemma), 1u << pos};
    }
    /* The singular of a later word need not be a lemma by itself. */
    if (!is_first && count == 1 && length > 3 && text[length - 1] == 's' && !found->word_kind)
        readings[count++] = (reading){fs_phrase_extend(so_far.hash, text, length - 1), 1u << FS_NOUN};
    return count;
}

/* Fills matches[w - 1] for each width w up to the one it returns. */
static int find_matches(const fs_sentence *sentence, int64_t at, match *matches) {
    reading open[MAX_READINGS] = {{FS_NO_WORDS, ANY_POS}};
    int open_count = 1, width = 0;
    for (; open_count && width < MAX_WIDTH; width++) {
        reading longer[MAX_READINGS + 2]; /* only one reading is as written, and it gives at most three */
        int count = 0;
        for (int i = 0; i < open_count; i++)
            count += extend(sentence->analyzer, open[i], sentence->ids[at + width], !width, longer + count);
        matches[width] = (match){{-1, -1, -1, -1}, count ? longer[0].hash : 0};
        open_count = 0;
        for (int i = 0; i < count && open_count < MAX_READINGS; i++) {
            const fs_lexicon *lexicon = sentence->analyzer->lexicon;
            uint32_t next_words = UINT32_MAX; /* the caller has checked the second word */
            if (width) next_words = fs_phrase_find(lexicon, longer[i].hash, longer[i].tags, matches[width].entries);
            if (fs_may_continue(sentence, at + width + 1, next_words)) open[open_count++] = longer[i];
        }
    }
    return width;
}

static void add_features(const fs_sentence *sentence, int64_t at, int width, const match *found, unsigned tags,
                         fs_features *features) {
    const fs_lexicon *lexicon = sentence->analyzer->lexicon;
    int32_t entry = -1;
    for (int pos = 0; pos < FS_OPEN_TAGS; pos++) fs_keep_commoner(lexicon, &entry, found->entries[pos]);
    uint32_t lemma = fs_mix(fs_phrase_extend_by(FS_NO_WORDS, &lexicon->lemmas, lexicon->entry_lemmas[entry]));
    unsigned level = fs_count_level(fs_entry_count(lexicon, entry));
    int64_t end = at + width;
    const fs_form *first = fs_form_at(sentence, at), *last = fs_form_at(sentence, end - 1);
    unsigned first_tag = fs_tag_at(sentence, at), last_tag = fs_tag_at(sentence, end - 1);
    unsigned before = fs_tag_at(sentence, at - 1), after = fs_tag_at(sentence, end);
    int32_t rival = -1; /* how common the first word is on its own */
    if (first_tag < FS_OPEN_TAGS) {
        const fs_form_entries *alone = fs_entries_at(sentence, at);
        fs_keep_commoner(lexicon, &rival, alone->own[first_tag]);
        fs_keep_commoner(lexicon, &rival, alone->base[first_tag]);
    }

    fs_features_start(features, FS_PHRASE_FEATURES);
    fs_add(features, tags, width, 0);
    fs_add(features, tags, level, 0);
    fs_add(features, tags, level, fs_count_level(fs_entry_count(lexicon, rival)) / 2);
    fs_add(features, tags, first_tag, last_tag);
    fs_add(features, tags, first_tag, before);
    fs_add(features, tags, last_tag, after);
    fs_add(features, tags, first->guess, 0);
    fs_add(features, tags, last->guess, 0);
    fs_add(features, tags, first->word, 0);
    fs_add(features, tags, last->word, 0);
    fs_add(features, tags, last->word, after);
    unsigned kind = fs_entry_kind(lexicon, entry) & (FS_COMMON | FS_NAMED);
    unsigned shapes = 8 * fs_shape_at(sentence, at) + fs_shape_at(sentence, end - 1);
    fs_add(features, kind, kind & FS_NAMED ? shapes : 0, 0);
    fs_add(features, lemma, 0, 0);
    fs_add(features, lemma, first_tag, last_tag);
    fs_add(features, lemma, before, 0);
    fs_add(features, lemma, after, 0);
    fs_add(features, lemma, fs_form_at(sentence, end)->word, 0);
    fs_add(features, fs_mix(found->written), 0, 0);
}

static unsigned right_classes(const fs_lesson *lesson, int64_t at, int width, const match *found) {
    if (!lesson || lesson->entries[at] == FS_UNLABELLED) return 0;
    if (lesson->entries[at] < 0 || lesson->widths[at] < width) return 1u << SEPARATE_WORDS;
    for (int pos = 0; pos < FS_OPEN_TAGS; pos++)
        if (found->entries[pos] == lesson->entries[at]) return 1u << pos;
    return 0;
}

bool fs_take_phrase(const fs_sentence *sentence, int64_t at) {
    match matches[MAX_WIDTH];
    for (int width = find_matches(sentence, at, matches); width > 1; width--) {
        match *found = &matches[width - 1];
        unsigned shape = fs_shape_at(sentence, at + width - 1);
        unsigned kind = fs_entry_kind(sentence->analyzer->lexicon, found->entries[FS_NOUN]), tags = 0;
        for (int pos = 0; pos < FS_OPEN_TAGS; pos++) tags |= (unsigned)(found->entries[pos] >= 0) << pos;
        if (!tags) continue;
        /* WordNet lists "capital of France" as a name of Paris, but a reader sees two things in it. */
        bool describes = fs_shape_at(sentence, at) == FS_LOWER && fs_token_is(sentence, at + 1, "of");
        if (describes && kind && !(kind & FS_COMMON)) continue;

        fs_features features;
        add_features(sentence, at, width, found, tags, &features);
        unsigned right = right_classes(sentence->lesson, at, width, found);
        int pos = fs_choose(sentence, &features, tags | 1u << SEPARATE_WORDS, right);
        if (pos == SEPARATE_WORDS) continue;
        bool is_name = pos == FS_NOUN && kind & FS_NAMED && (shape == FS_CAPITAL || !(kind & FS_COMMON));
        sentence->out.tags[at] = is_name ? FS_PROPN : pos;
        sentence->out.entries[at] = found->entries[pos];
        sentence->out.widths[at] = width;
        return true;
    }
    return false;
}

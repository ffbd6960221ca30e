/* Tags a sentence from left to right, each token given the tags before it. */
#include "analysis/analyzer.h"

enum { MAX_SKIPPED = 3, MAX_VERB_DISTANCE = 4 };

/* What the tokens so far say of the clause. */
typedef struct {
    unsigned last_verb; /* FS_VERB or FS_AUX; or the tag that opened a clause which has neither yet */
    uint32_t last_word; /* adverbs aside */
    unsigned conjunct;  /* the tag before the last conjunction or comma */
} clause;

/* The next word that is usually a verb, if it is near: what tells "did it go" from "did it". */
static unsigned verb_ahead(const fs_sentence *sentence, int64_t at) {
    for (int distance = 1; distance <= MAX_VERB_DISTANCE; distance++) {
        const fs_form *form = fs_form_at(sentence, at + distance);
        if (form->likely == FS_VERB || form->likely == FS_PUNCT) return form->guess;
    }
    return 0;
}

static void add_context(const fs_sentence *sentence, int64_t at, clause state, fs_features *features) {
    const fs_form *form = fs_form_at(sentence, at), *before = fs_form_at(sentence, at - 1),
                  *after = fs_form_at(sentence, at + 1), *second = fs_form_at(sentence, at + 2), *ahead = after;
    for (int skipped = 1; skipped <= MAX_SKIPPED && ahead->likely == FS_ADV; skipped++)
        ahead = fs_form_at(sentence, at + 1 + skipped);
    unsigned tag = fs_tag_at(sentence, at - 1), earlier = fs_tag_at(sentence, at - 2);
    unsigned shape = fs_shape_at(sentence, at), next_shape = fs_shape_at(sentence, at + 1);

    /* Letter case decides only what is a name, so text in capitals gets the same tags otherwise. */
    fs_add(features, shape, form->naming, 0);
    fs_add(features, shape, form->word, 0);
    fs_add(features, shape, form->guess, next_shape);
    fs_add(features, 8 * shape + next_shape, tag, after->naming);
    fs_add(features, shape, after->word, form->guess);
    fs_add(features, shape, after->guess, form->guess);
    features->narrow_count = features->count;
    features->narrow_class = FS_PROPN;

    fs_add(features, tag, earlier, form->guess);
    fs_add(features, tag, form->word, 0);
    fs_add(features, tag, form->profile, 0);
    fs_add(features, tag, after->guess, 0);
    fs_add(features, tag, form->guess, after->likely);
    fs_add(features, tag, before->guess, form->guess);
    fs_add(features, tag, state.last_verb, form->guess);
    fs_add(features, state.conjunct, tag, form->likely);
    fs_add(features, state.last_word, 0, 0);
    fs_add(features, state.last_word, form->guess, 0);
    fs_add(features, fs_form_at(sentence, at - 2)->guess, tag, 0);
    fs_add(features, after->word, 0, 0);
    fs_add(features, after->profile, form->likely, 0);
    fs_add(features, after->guess, form->guess, 0);
    fs_add(features, after->guess, second->guess, 0);
    fs_add(features, ahead->guess, form->word, 0);
    fs_add(features, ahead->word, form->likely, 0);
    fs_add(features, after->suffix, form->likely, 0);
    fs_add(features, before->word, form->word, 0);
    fs_add(features, after->word, form->word, 0);
    if (form->likely == FS_OTHER) fs_add(features, form->word, verb_ahead(sentence, at), 0);
}

static int choose_tag(const fs_sentence *sentence, int64_t at, clause state) {
    const fs_form *form = fs_form_at(sentence, at);
    fs_features features;
    fs_features_start(&features, FS_TAG_FEATURES);
    add_context(sentence, at, state, &features);
    if (sentence->lesson) {
        fs_add_form_features(sentence->analyzer, sentence->ids[at], form, &features);
        return fs_choose(sentence, &features, form->tags, sentence->lesson->tags[at]);
    }
    fs_scores scores = fs_score(sentence->analyzer->weights, &features, form->scores);
    return fs_best(&scores, form->tags);
}

void fs_tag_sentence(const fs_sentence *sentence) {
    clause state = {FS_TAGS, 0, FS_TAGS};
    for (int64_t at = sentence->start; at < sentence->end; at++) {
        const fs_form *form = fs_form_at(sentence, at);
        unsigned tag = form->settled < FS_TAGS ? form->settled : choose_tag(sentence, at, state);
        sentence->out.tags[at] = tag;
        if (tag == FS_VERB || tag == FS_AUX || tag == FS_CONJ) state.last_verb = tag;
        if (tag != FS_ADV) state.last_word = form->word;
        state.conjunct = tag == FS_CONJ || tag == FS_PUNCT ? fs_tag_at(sentence, at - 1) : FS_TAGS;
    }
}

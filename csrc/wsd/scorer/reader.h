/* Reads the context of one target after another. Training and tagging both see text through this. */
#ifndef FS_WSD_SCORER_READER_H
#define FS_WSD_SCORER_READER_H

#include <math.h>

#include "analysis/tags.h"
#include "simd/bytes.h"
#include "simd/rows.h"
#include "wsd/scorer/scorer.h"

enum {
    REACH = 8, /* tokens on either side */
    PASSAGE_REACH = 2, /* sentences on either side */
    PASSAGE_SENTENCES = 2 * PASSAGE_REACH + 1,
    TOPIC_VECTORS = FS_TOPIC_DIM / FS_LANES,
    LOOK_AHEAD = 12,
    EDGE_CLASS = FS_FIRST_WORD_CLASS - 1,
    CAPITALISED_NOUN_CLASS = FS_FIRST_WORD_CLASS - 2,
};
#define SIDE_DECAY 0.75f /* a token, in the sums of the left and the right side */
#define MATCH_DECAY 0.9f /* a token, where single words are matched with a gloss */
#define LEAST_SQUARE 1e-4f /* a sum that is shorter is only rounding error */

typedef struct {
    fs_vec parts[TOPIC_VECTORS];
} topic;

typedef struct {
    const fs_knowledge *knowledge;
    const fs_passages *text;
    int64_t document, sentence, summed; /* `summed` is the first sentence that is not yet in `sentences` */
    topic of_document, of_passage, sentences[PASSAGE_SENTENCES];
} reader;

/* The content words around a target, less those that are the target's own word. */
typedef struct {
    int count;
    int32_t words[2 * REACH];
    float weights[2 * REACH];
    topic topics[2 * REACH];
} neighbours;

#define EACH_PART _Pragma("GCC unroll 32") for (int part = 0; part < TOPIC_VECTORS; part++)

FS_INLINE void widen(topic *to, const int8_t *values) {
    EACH_PART to->parts[part] = fs_load_bytes(values + part * FS_LANES);
}

FS_INLINE void add(topic *to, const topic *from, float scale) {
    EACH_PART to->parts[part] += scale * from->parts[part];
}

FS_INLINE float dot(const topic *left, const topic *right) {
    fs_vec sums[2] = {0};
    EACH_PART sums[part % 2] += left->parts[part] * right->parts[part];
    return fs_sum(sums[0] + sums[1]);
}

FS_INLINE float inverse_length(const topic *of) {
    float square = dot(of, of);
    return square > LEAST_SQUARE ? 1 / sqrtf(square) : 0;
}

FS_INLINE int32_t word_at(const reader *self, int64_t token) {
    return self->text->rows[token] < 0 ? self->knowledge->unknown_word : self->text->rows[token];
}

FS_INLINE const int8_t *topic_values(const reader *self, int32_t word) {
    return self->knowledge->topics.values + (size_t)word * FS_TOPIC_DIM;
}

static void sum_tokens(const reader *self, int64_t first, int64_t end, topic *sum) {
    topic total = {0}, values;
    for (int64_t token = first; token < end; token++) {
        if (token + LOOK_AHEAD < end)
            fs_row_prefetch(topic_values(self, word_at(self, token + LOOK_AHEAD)), FS_TOPIC_DIM);
        int32_t word = word_at(self, token);
        widen(&values, topic_values(self, word));
        add(&total, &values, self->knowledge->weights[word] * self->knowledge->topics.scales[word]);
    }
    *sum = total;
}

static void start_reading(reader *self, const fs_knowledge *knowledge, const fs_passages *text) {
    *self = (reader){.knowledge = knowledge, .text = text, .document = -1, .sentence = -1};
}

/* Moves forward to the sentence of this token. */
static void seek(reader *self, int64_t token) {
    const int64_t *sentences = self->text->sentence_starts, *documents = self->text->document_starts;
    if (token < sentences[self->sentence + 1]) return;
    while (token >= sentences[self->sentence + 1]) self->sentence++;
    if (self->sentence >= documents[self->document + 1]) {
        while (self->sentence >= documents[self->document + 1]) self->document++;
        topic sum;
        sum_tokens(self, sentences[documents[self->document]], sentences[documents[self->document + 1]], &sum);
        self->of_document = (topic){0};
        add(&self->of_document, &sum, inverse_length(&sum));
    }
    self->of_passage = (topic){0};
    for (int64_t at = self->sentence - PASSAGE_REACH; at <= self->sentence + PASSAGE_REACH; at++) {
        if (at < documents[self->document] || at >= documents[self->document + 1]) continue;
        topic *sum = &self->sentences[at % PASSAGE_SENTENCES];
        if (at >= self->summed) {
            sum_tokens(self, sentences[at], sentences[at + 1], sum);
            self->summed = at + 1;
        }
        add(&self->of_passage, sum, 1);
    }
}

/* The token that is `offset` away from a target, which may be several tokens wide, or -1 past its sentence. */
FS_INLINE int64_t token_beside(const reader *self, int64_t target, int offset) {
    int64_t token = target + offset + (offset > 0 ? self->text->widths[target] - 1 : 0);
    const int64_t *bounds = self->text->sentence_starts + self->sentence;
    return token >= bounds[0] && token < bounds[1] ? token : -1;
}

/* Like "Bank" in mid-sentence. "BANK" is not, so that a headline reads as ordinary text. */
FS_INLINE int is_capitalised(const reader *self, int64_t token) {
    const uint32_t *bounds = self->text->form_starts + self->text->ids[token];
    const uint8_t *form = self->text->form_utf8 + bounds[0];
    return bounds[1] - bounds[0] > 1 && form[0] >= 'A' && form[0] <= 'Z' && form[1] >= 'a' &&
           token > self->text->sentence_starts[self->sentence];
}

/* Annotated files seldom tell names from nouns or auxiliaries from verbs, so classes do not either. */
FS_INLINE int class_of(const reader *self, int64_t token) {
    if (token < 0) return EDGE_CLASS;
    int own = self->knowledge->classes[word_at(self, token)], tag = self->text->tags[token];
    if (own) return own;
    if (tag == FS_NOUN || tag == FS_PROPN) return is_capitalised(self, token) ? CAPITALISED_NOUN_CLASS : FS_NOUN;
    return tag == FS_AUX ? FS_VERB : tag;
}

/* The target's own class: its ending (none, -s, -ed or -ing), and whether it is capitalised. */
FS_INLINE int shape_of(const reader *self, int64_t token) {
    const uint32_t *bounds = self->text->form_starts + self->text->ids[token];
    int ending = 0;
    if (bounds[1] - bounds[0] > 3) {
        const uint8_t *end = self->text->form_utf8 + bounds[1];
        int last = end[-1] | ' ', second = end[-2] | ' ', third = end[-3] | ' ';
        if (last == 's') ending = 1;
        if (second == 'e' && last == 'd') ending = 2;
        if (third == 'i' && second == 'n' && last == 'g') ending = 3;
    }
    return 2 * ending + is_capitalised(self, token);
}

FS_INLINE void read_side(const reader *self, int64_t target, int direction, topic *sum, neighbours *found) {
    const fs_knowledge *knowledge = self->knowledge;
    topic total = {0};
    float side_decay = 1, match_decay = 1;
    for (int step = 1; step <= REACH; step++, side_decay *= SIDE_DECAY, match_decay *= MATCH_DECAY) {
        int64_t token = token_beside(self, target, direction * step);
        if (token < 0) break;
        int32_t word = word_at(self, token);
        if (knowledge->weights[word] == 0) continue;
        topic values;
        widen(&values, topic_values(self, word));
        add(&total, &values, side_decay * knowledge->weights[word] * knowledge->topics.scales[word]);
        found->topics[found->count] = values;
        found->words[found->count] = word;
        found->weights[found->count] = match_decay * knowledge->weights[word];
        found->count += word != word_at(self, target);
    }
    *sum = total;
}

FS_INLINE void round_sum(const topic *sum, float scale, int8_t *to) {
    for (int part = 0; part < FS_SUM_DIM / FS_LANES; part++)
        fs_store_bytes(to + part * FS_LANES, sum->parts[part] * (scale * FS_INPUT_STEPS));
}

/* The summed weights of the neighbours that are among a synset's cues. */
FS_INLINE float match_cues(const uint16_t *cues, const neighbours *around) {
    fs_vec matched = {0};
    for (int at = 0; at < FS_CUES; at += FS_LANES) {
        fs_ivec words = fs_load_shorts(cues + at);
        for (int i = 0; i < around->count; i++)
            matched += (fs_vec)((words == around->words[i]) & (fs_ivec)fs_splat(around->weights[i]));
    }
    return fs_sum(matched);
}

FS_INLINE void read_view(const reader *self, int64_t target, fs_view *view) {
    static const int CODE_OFFSETS[FS_CODES] = {-1, 1, 0, -2, 2, 3};
    for (int slot = 0; slot < FS_NEAR_WORDS; slot++) {
        int64_t token = token_beside(self, target, slot - FS_NEAR_WORDS / 2);
        view->near[slot] = token < 0 ? self->knowledge->unknown_word : word_at(self, token);
        __builtin_prefetch(self->knowledge->syntax + (size_t)view->near[slot] * FS_SYNTAX_DIM);
    }
    for (int slot = 0; slot < FS_CODES; slot++) {
        int offset = CODE_OFFSETS[slot];
        int class = offset ? class_of(self, token_beside(self, target, offset)) : shape_of(self, target);
        view->codes[slot] = (uint16_t)(slot * FS_CLASSES + class);
    }
}

/* Fills in the view of the token `target`, and the evidence for each of its `count` senses. */
static void read_target(reader *self, int64_t target, const int32_t *senses, int64_t count, fs_view *view,
                        float *evidence) {
    const fs_knowledge *knowledge = self->knowledge;
    seek(self, target);
    read_view(self, target, view);

    int32_t word = word_at(self, target);
    topic own, sums[FS_SUMS];
    neighbours around;
    around.count = 0;
    widen(&own, topic_values(self, word));
    read_side(self, target, -1, &sums[0], &around);
    read_side(self, target, 1, &sums[1], &around);
    sums[2] = self->of_passage;
    add(&sums[2], &own, -knowledge->weights[word] * knowledge->topics.scales[word]);
    sums[3] = self->of_document;

    /* The weighted cosines of a gloss with all the sums are its dot product with one query. */
    static const int KIND_OF_SUM[FS_SUMS] = {FS_BY_SIDES, FS_BY_SIDES, FS_BY_PASSAGE, FS_BY_DOCUMENT};
    const float *trust = knowledge->evidence + FS_KINDS * knowledge->entry_pos[self->text->entries[target]];
    topic query = {0};
    add(&query, &own, trust[FS_BY_WORD] * knowledge->topics.scales[word]);
    for (int sum = 0; sum < FS_SUMS; sum++) {
        float scale = inverse_length(&sums[sum]);
        add(&query, &sums[sum], trust[KIND_OF_SUM[sum]] * scale);
        round_sum(&sums[sum], scale, view->sums + sum * FS_SUM_DIM);
    }

    float scales[2 * REACH], missing_capital = is_capitalised(self, target) ? 0 : trust[FS_BY_CAPITAL];
    for (int i = 0; i < around.count; i++) scales[i] = around.weights[i] * knowledge->topics.scales[around.words[i]];
    for (int64_t i = 0; i < count; i++) {
        size_t synset = (size_t)knowledge->sense_synsets[senses[i]];
        int32_t row = knowledge->rival_rows[synset];
        topic gloss;
        widen(&gloss, knowledge->glosses.values + synset * FS_TOPIC_DIM);
        float best = 0;
        for (int near = 0; near < around.count; near++) {
            float match = scales[near] * dot(&gloss, &around.topics[near]);
            best = match > best ? match : best;
        }
        evidence[i] = knowledge->glosses.scales[synset] * (dot(&gloss, &query) + trust[FS_BY_BEST_WORD] * best) +
                      (knowledge->sense_capitals[senses[i]] ? missing_capital : 0);
        if (row >= 0) evidence[i] += trust[FS_BY_CUES] * match_cues(knowledge->cues + (size_t)row * FS_CUES, &around);
    }
}

#endif

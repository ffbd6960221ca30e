#include "tagging/tagged_json.h"

#include "common/json_string.h"

#define LITERAL(out, text) fs_append(out, text, sizeof text - 1)

enum { AHEAD = 2 };

static void write_whole(fs_buffer *out, uint64_t value) {
    char digits[20], *first = digits + sizeof digits;
    do *--first = (char)('0' + value % 10);
    while (value /= 10);
    fs_append(out, first, digits + sizeof digits - first);
}

static void write_probability(fs_buffer *out, float value) {
    int scaled = value < 1 ? (int)(value * 10000.0 + 0.5) : 10000;
    char digits[] = {'0' + scaled / 10000,    '.', '0' + scaled / 1000 % 10, '0' + scaled / 100 % 10,
                     '0' + scaled / 10 % 10, '0' + scaled % 10};
    fs_append(out, digits, sizeof digits);
}

static void write_listed(fs_buffer *out, const fs_strings *strings, int32_t position) {
    fs_append_escaped(out, fs_string_at(strings, position), fs_string_length(strings, position));
}

static void write_choice(fs_buffer *out, const fs_sense_names *names, int32_t sense, float score) {
    LITERAL(out, "\"sense_key\": \"");
    write_listed(out, &names->sense_keys, sense);
    LITERAL(out, "\", \"synset\": \"");
    write_listed(out, &names->synset_names, names->sense_synsets[sense]);
    LITERAL(out, "\", \"score\": ");
    write_probability(out, score);
}

static void write_row(fs_buffer *out, const fs_tagged *tagged, const fs_sense_names *names, int64_t row) {
    const int32_t *senses = tagged->senses + row * tagged->top;
    const float *scores = tagged->scores + row * tagged->top;
    const int64_t *bytes = tagged->byte_spans + 2 * row;
    int32_t entry = names->sense_entries[senses[0]];
    LITERAL(out, "{\"start\": ");
    write_whole(out, tagged->spans[2 * row]);
    LITERAL(out, ", \"end\": ");
    write_whole(out, tagged->spans[2 * row + 1]);
    LITERAL(out, ", \"text\": \"");
    fs_append_escaped(out, tagged->utf8 + bytes[0], bytes[1] - bytes[0]);
    LITERAL(out, "\", \"lemma\": \"");
    write_listed(out, &names->lemmas, names->entry_lemmas[entry]);
    LITERAL(out, "\", \"pos\": \"");
    fs_append(out, &"nvar"[names->entry_pos[entry]], 1);
    LITERAL(out, "\", ");
    write_choice(out, names, senses[0], scores[0]);
    if (tagged->alternatives) {
        LITERAL(out, ", \"alternatives\": [");
        for (int64_t place = 1; place < tagged->top && senses[place] >= 0; place++) {
            if (place > 1) LITERAL(out, ", ");
            LITERAL(out, "{");
            write_choice(out, names, senses[place], scores[place]);
            LITERAL(out, "}");
        }
        LITERAL(out, "]");
    }
    LITERAL(out, "}");
}

/* Names lie far apart in large tables. Each step towards them is fetched some rows before the next needs it. */
static inline __attribute__((always_inline)) void fetch_ahead(const fs_tagged *tagged, const fs_sense_names *names,
                                                              int64_t row) {
    if (row + 4 * AHEAD >= tagged->document_starts[tagged->ids.count]) return;
    const int32_t *senses = tagged->senses + row * tagged->top;
    int32_t sense = senses[4 * AHEAD * tagged->top];
    __builtin_prefetch(&names->sense_entries[sense]);
    __builtin_prefetch(&names->sense_synsets[sense]);
    __builtin_prefetch(&names->sense_keys.starts[sense]);
    sense = senses[3 * AHEAD * tagged->top];
    __builtin_prefetch(fs_string_at(&names->sense_keys, sense));
    __builtin_prefetch(&names->synset_names.starts[names->sense_synsets[sense]]);
    __builtin_prefetch(&names->entry_lemmas[names->sense_entries[sense]]);
    __builtin_prefetch(&names->entry_pos[names->sense_entries[sense]]);
    sense = senses[2 * AHEAD * tagged->top];
    __builtin_prefetch(fs_string_at(&names->synset_names, names->sense_synsets[sense]));
    __builtin_prefetch(&names->lemmas.starts[names->entry_lemmas[names->sense_entries[sense]]]);
    sense = senses[AHEAD * tagged->top];
    __builtin_prefetch(fs_string_at(&names->lemmas, names->entry_lemmas[names->sense_entries[sense]]));
}

void fs_write_tagged_json(const fs_tagged *tagged, const fs_sense_names *names, fs_buffer *out) {
    for (int32_t document = 0; document < tagged->ids.count; document++) {
        if (tagged->opens) {
            LITERAL(out, "{\"id\": ");
            fs_append(out, fs_string_at(&tagged->ids, document), fs_string_length(&tagged->ids, document));
            LITERAL(out, ", \"senses\": [");
        }
        for (int64_t row = tagged->document_starts[document]; row < tagged->document_starts[document + 1]; row++) {
            if (row > tagged->document_starts[document]) LITERAL(out, ", ");
            fetch_ahead(tagged, names, row);
            write_row(out, tagged, names, row);
        }
        if (tagged->closes) LITERAL(out, "]}\n");
    }
}

"""Pseudo-words: two real nouns merged into one term, so that the original text gives the right sense."""

import csv
import json
import lzma
import random
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fastsense.inventory import bundled
from fastsense.inventory.definitions import describe
from fastsense.text.tokenizer import tokenize
from fastsense.text.tokens import Tag

SEED = 0
PAIRS = 40  # of each kind, for tuning and again for reporting
FREQUENCIES = range(150, 3000)  # of a noun with its plural, in the training text
NEIGHBOURS = 8  # nouns are paired at random within runs of this many, in order of frequency
MOST_CAPITALS = 0.25  # a noun that is written with a capital more often is mostly a name


class Pair(NamedTuple):
    term: str
    nouns: tuple[str, str]
    kind: str  # "one sense", or "several senses" if WordNet gives the nouns more than their definitions
    is_development: bool


def read_articles(shards):
    articles = []
    for shard in shards:
        with (lzma.open if shard.suffix == ".xz" else open)(shard, "rt", encoding="utf-8") as lines:
            articles += [json.loads(line)["text"] for line in lines]
    return articles


def definition(noun):
    """WordNet's definition of the noun's first sense, without examples, synonyms or relations."""
    return describe(bundled(), bundled().find_sense(f"{noun}.n.01"))


def spellings(noun):
    """The plural is merged too, or it would give the answer away."""
    plural = noun[:-1] + "ies" if noun[-1] == "y" and noun[-2] not in "aeiou" else noun + "s"
    return noun, noun + "es" if noun.endswith(("s", "x", "ch", "sh")) else plural


def draw_pairs(tokens):
    """Pairs of about equally frequent common nouns that WordNet has in no other part of speech.

    Those that end in -s or -ing are left out, as they are mostly plurals and verb forms.
    """
    inventory = bundled()
    written = Counter(dict(zip(tokens.forms, np.bincount(tokens.ids).tolist(), strict=True)))
    counts = Counter()
    for form, count in written.items():
        counts[form.lower()] += count
    pools = {"one sense": [], "several senses": []}
    for noun, entries in zip(inventory.lemmas, inventory.lemma_entries.tolist(), strict=True):
        if not noun.isalpha() or len(noun) < 4 or noun.endswith(("s", "ing")) or max(entries[1:]) >= 0:
            continue
        count = sum(counts[form] for form in spellings(noun))
        senses = inventory.senses(entries[Tag.NOUN])
        is_common = sum(written[form] for form in spellings(noun)) >= (1 - MOST_CAPITALS) * count
        if count in FREQUENCIES and is_common and not inventory.sense_capitals[senses[0]]:
            pools["one sense" if len(senses) == 1 else "several senses"].append((count, noun))
    generator, pairs = random.Random(SEED), []
    for kind, pool in pools.items():
        nouns, possible = [noun for _, noun in sorted(pool)], []
        for start, end in pairwise(range(0, len(nouns) + 1, NEIGHBOURS)):
            run = generator.sample(nouns[start:end], NEIGHBOURS)
            possible += zip(run[::2], run[1::2], strict=True)
        for number, drawn in enumerate(generator.sample(possible, 2 * PAIRS)):
            pairs.append(Pair("x".join(drawn), drawn, kind, number < PAIRS))
    return pairs


def merged(texts, tokens, term_of_noun):
    """The texts with terms in place of the nouns, and for each text the noun at each start of a term."""
    noun_of = {form: noun for noun in term_of_noun for form in spellings(noun)}
    nouns = [noun_of.get(form) for form in tokens.forms.lowered]
    found = np.flatnonzero(np.array([noun is not None for noun in nouns])[tokens.ids])
    bounds = np.searchsorted(found, tokens.sentence_starts[tokens.document_starts])
    results, answers = [], []
    for text, (first, last) in zip(texts, pairwise(bounds), strict=True):
        parts, answer, done, length = [], {}, 0, 0
        for position in found[first:last]:
            (start, end), noun = tokens.spans[position].tolist(), nouns[tokens.ids[position]]
            parts += text[done:start], term_of_noun[noun]
            answer[length + start - done] = noun
            length, done = length + start - done + len(parts[-1]), end
        results.append("".join([*parts, text[done:]]))
        answers.append(answer)
    return results, answers


def write_glossary(path, term_of_noun):
    """Each noun is a sense of its term. Definitions are merged as the text is."""
    definitions = list(map(definition, term_of_noun))
    definitions, _ = merged(definitions, tokenize(definitions), term_of_noun)
    rows = zip(term_of_noun.values(), term_of_noun, definitions, strict=True)
    return write_table(path, [("term", "sense id", "definition"), *rows])


def write_table(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path

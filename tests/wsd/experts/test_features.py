"""The native features and context vectors, beside plain versions of their definitions."""

from dataclasses import replace
from functools import reduce
from itertools import pairwise

import numpy as np
import pytest

from fastsense.text.tokenizer import tokenize
from fastsense.text.tokens import Tag
from fastsense.wsd.experts.context import Contexts
from fastsense.wsd.experts.features import Targets, feature_text
from fastsense.wsd.experts.settings import ExpertSettings
from tests.wsd.experts.collocations import COLLOCATIONS

OUTSIDE = MASK = 2**64 - 1


@pytest.fixture(scope="module")
def analysis(topical_model, news):
    endless = " ".join(word for word in news[5].split() + news[6].split() if word.isalpha())
    texts = [news[2], "", "Bank", "He gave up the interest rates. So he gave up", "Of the zzyzx", endless]
    return topical_model.analyzer.analyze(tokenize(texts))


def places(analysis):
    """Each target's position, neighbours by distance, and ranges: its sentence, three, and its document."""
    tokens = analysis.tokens
    for first, end in pairwise(tokens.document_starts):
        starts = tokens.sentence_starts[first : end + 1].tolist()
        for number, sentence in enumerate(map(range, starts, starts[1:])):
            for position in (position for position in sentence if analysis.entries[position] >= 0):
                width = int(analysis.widths[position])
                near = {d: position + d + (width - 1) * (d > 0) for d in range(-10, 11)}
                three = range(starts[max(number - 1, 0)], starts[min(number + 2, len(starts) - 1)])
                yield (
                    position,
                    {d: at for d, at in near.items() if at in sentence},
                    sentence,
                    three,
                    range(starts[0], starts[-1]),
                )


def split_mix(value):
    value = (value + 0x9E3779B97F4A7C15) & MASK
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        value = (value ^ value >> shift) * factor & MASK
    return value ^ value >> 31


def combine(first, second):
    return split_mix(split_mix(first) + second)


def fnv(text):
    return reduce(
        lambda state, byte: (state ^ byte) * 0x100000001B3 & MASK, text.encode(), 0xCBF29CE484222325
    )


def test_features_and_their_keys_which_saved_models_rely_on(topical_model, analysis):
    tokens, tags, inventory = analysis.tokens, analysis.tags.tolist(), topical_model.inventory
    spellings = [fnv(form.lower()) for form in tokens.forms.take(tokens.ids)]
    words = [
        int(inventory.entry_lemmas[entry]) if entry >= 0 else spelling
        for entry, spelling in zip(analysis.entries, spellings, strict=True)
    ]
    targets = Targets.at(tokens, np.flatnonzero(analysis.entries >= 0))
    starts, keys = feature_text(analysis, inventory, syntax=False).extract(targets)
    assert np.diff(tokens.sentence_starts).max() > 201 and analysis.widths.max() > 1
    for (position, near, _, three, _), (start, end) in zip(places(analysis), pairwise(starts), strict=True):
        features = {(0, words[at]) for at in three if abs(at - position) <= 100 and tags[at] <= Tag.PROPN}
        features |= {(4 + d, tags[near[d]] if d in near else OUTSIDE) for d in range(-3, 4)}
        for kind, (first, last) in enumerate(COLLOCATIONS, 8):
            parts = [spellings[near[d]] if d in near else OUTSIDE for d in range(first, last + 1) if d]
            features.add((kind, reduce(combine, parts, 0)))
        features.add((22, spellings[position]))
        assert sorted(keys[start:end]) == sorted(combine(*feature) % 2**32 for feature in features)


def mixed_vectors(model, topics, rows, top):
    """Equations 1 and 2, for every word of the vocabulary in a context of these rows."""
    if topics is None:
        return model.words.vectors
    missing = model.words.vectors * (not topics.vectors.independent)
    known = np.flatnonzero(np.isin(rows, topics.model.words))
    if not len(known):
        return missing
    shares = topics.model.word_topics[np.searchsorted(topics.model.words, rows[known])].mean(axis=0)
    chosen, mixed = np.argsort(-shares)[:top], 0
    for topic in chosen:
        table, own = missing.copy(), topics.vectors.of_topic(topic)
        table[own.words] = own.vectors
        mixed += table * shares[topic] / shares[chosen].sum()
    return mixed


@pytest.mark.parametrize(
    ("independent", "unit", "top"),
    [(None, "document", 5), (False, "document", 5), (True, "document", 1), (True, "sentence", 100)],
)
def test_context_vectors(each_isa, topical_model, analysis, independent, unit, top):
    topics, tokens = topical_model.topics, analysis.tokens
    topics = (
        None
        if independent is None
        else replace(topics, vectors=replace(topics.vectors, independent=independent))
    )
    settings = ExpertSettings(context_weight=3, top_topics=top, topic_context=unit)
    targets = Targets.at(tokens, np.flatnonzero(analysis.entries >= 0))
    found = Contexts(topical_model.words, topics, settings).prepare(analysis)(targets)
    rows, tables = topical_model.words.vocabulary.rows_of(tokens.forms)[tokens.ids], {}
    for (_, near, sentence, _, document), context in zip(places(analysis), found, strict=True):
        span = sentence if unit == "sentence" else document
        if span not in tables:
            tables[span] = mixed_vectors(topical_model, topics, rows[span], top)
        expected = np.zeros(topical_model.words.dim)
        for distance, at in near.items():
            if distance and rows[at] >= 0:
                expected += 0.1 ** ((abs(distance) - 1) / 10) * tables[span][rows[at]]
        np.testing.assert_allclose(context, 3 * expected / (np.linalg.norm(expected) or 1), atol=1e-3)

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from fastsense.embedding.senses import SenseVectors, WordSpace
from fastsense.embedding.words import WordVectors
from fastsense.text.tokenizer import tokenize
from fastsense.text.tokens import Tag
from fastsense.wsd.base import Candidates, Choices
from fastsense.wsd.substitution import TEMPERATURE, Substitution


def naive(method, analysis):
    """Section 2.3 of the paper, step by step. Gives each target's probabilities and confident sense."""
    table, space = method.senses, method.senses.space
    rows = method.words.vocabulary.rows_of(analysis.tokens.forms)[analysis.tokens.ids]
    candidates = Candidates.of(analysis, table.inventory)
    listed = dict(
        zip(candidates.positions, np.split(candidates.senses, candidates.starts[1:-1]), strict=True)
    )

    def content(start, end):
        return [rows[at] for at in range(start, end) if rows[at] >= 0 and analysis.tags[at] <= Tag.PROPN]

    def total(some):
        return space.weights[some].astype(float) @ space.place(method.words, np.array(some, int))

    results = {}
    starts = analysis.tokens.sentence_starts
    for start, end in pairwise(starts):
        context = total(content(start, end))
        order = [at for at in range(start, end) if at in listed]
        if method.fewest_first:
            order.sort(key=lambda at: len(listed[at]))
        for at in order:
            senses, own = listed[at], content(at, at + int(analysis.widths[at]))
            vectors = table.vectors[table.row_of_sense[senses]]
            seen = context + table.focus * total(own)
            cosines = vectors @ seen / np.linalg.norm(vectors, axis=1) / np.linalg.norm(seen)
            passed = len(senses) > 1 and np.diff(np.sort(cosines))[-1] > table.margin
            weights = np.exp(cosines / TEMPERATURE)
            if passed:
                context = context - total(own) + space.weights[own].sum() * vectors[cosines.argmax()]
            elif method.backoff:
                weights = 1 / np.arange(1, len(senses) + 1) ** 2
            results[at] = weights / weights.sum(), senses[cosines.argmax()] if passed else -1
    return [results[at] for at in sorted(results)]


def random_tables(model, dim, space_of, focus):
    rng, count = np.random.default_rng(dim), len(model.inventory.sense_synsets)
    words = WordVectors(
        model.words.vocabulary, rng.standard_normal((len(model.words.vectors), dim), np.float32)
    )
    senses, vectors = np.arange(count, dtype=np.int32), rng.standard_normal((count, dim), np.float32)
    return words, SenseVectors(model.inventory, space_of(words), senses, vectors, np.zeros(count), 0.1, focus)


@pytest.mark.parametrize(
    ("dim", "space_of", "focus", "fewest_first", "backoff"),
    [
        (3, WordSpace.plain, 0, True, False),
        (16, WordSpace.plain, 0, False, True),
        (37, WordSpace.centred, 3, True, True),
        (21, WordSpace.centred, 3, False, False),
    ],
)
def test_matches_the_papers_algorithm(
    small_model, news, each_isa, dim, space_of, focus, fewest_first, backoff
):
    method = Substitution(*random_tables(small_model, dim, space_of, focus), fewest_first, backoff)
    analysis = small_model.analyzer.analyze(tokenize(news[:3]))
    choices, confident = method.label(analysis, method.words.vocabulary.rows_of(analysis.tokens.forms))
    probabilities, senses = zip(*naive(method, analysis), strict=True)
    assert 20 < np.count_nonzero(confident >= 0) < len(confident)
    assert confident.tolist() == list(senses)
    np.testing.assert_allclose(choices.probabilities, np.concatenate(probabilities), atol=1e-4)


@pytest.mark.parametrize(("backoff", "expected"), [(True, ["bank.n.01"]), (False, [])])
def test_without_vectors_only_back_off_answers(small_model, backoff, expected):
    senses = small_model.senses
    empty = replace(small_model, senses=replace(senses, senses=senses.senses[:0], vectors=senses.vectors[:0]))
    assert [sense.synset for sense in empty.tag("It is a bank.", "s2c", backoff=backoff)][-1:] == expected


def test_ranking_matches_a_stable_sort():
    rng = np.random.default_rng(0)
    starts = np.cumsum([0, *rng.integers(1, 9, 200)])
    probabilities = rng.integers(0, 4, starts[-1]).astype(np.float32)
    choices = Choices(Candidates(np.arange(200), starts, np.zeros(starts[-1], np.int32)), probabilities)
    for ranked, start, end in zip(choices.ranked(4), starts, starts[1:], strict=False):
        expected = sorted(
            (at for at in range(start, end) if probabilities[at]), key=lambda at: -probabilities[at]
        )
        assert ranked.tolist() == [*expected, -1, -1, -1, -1][:4]

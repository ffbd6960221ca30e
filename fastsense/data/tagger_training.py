"""Trains the analyser's classifier on SemCor."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from fastsense._native.analyzer import WEIGHTS_SHAPE
from fastsense.common.arrays import Ids, Offsets
from fastsense.common.strings import Strings
from fastsense.data.tagger_labels import Answers, answers_of
from fastsense.inventory.inventory import Inventory
from fastsense.text.analyzer import Analyzer, PosTagger, PreparedForms
from fastsense.text.annotated.document import Document
from fastsense.text.tokens import Tag

EPOCHS = 10
RATE = 0.06
DROPOUT = 0.3
FIRST_SQUARED_GRADIENT = 0.1
WEIGHT_STEPS = 32  # of the stored 8-bit weights, to one unit of log odds
FOLDS = 10
BATCHES_A_FOLD = 50
MAX_FRAGMENT = 3
CAPITAL_SENTENCES = 0.15  # the share that an epoch sees in capitals, which stand for all text without case
NOUNS_AS_NAMES = 0.1  # the share of names that an epoch sees replaced by a noun, as in "Apple said"
CAPITAL_WORDS = 0.002  # the same for single words, as in "a BIG dog"


def train_tagger(documents: Sequence[Document], wordnet: Inventory) -> PosTagger:
    answers = answers_of(documents, wordnet)
    tokens = answers.tokens
    forms = Strings.of([*tokens.forms, *map(str.upper, tokens.forms), *map(str.capitalize, tokens.forms)])
    starts, lengths = tokens.sentence_starts, np.diff(tokens.sentence_starts)
    folds = np.repeat(np.arange(len(documents)) % FOLDS, np.diff(tokens.document_starts))

    # WordNet's counts come from SemCor. Each fold sees them without its own labels, as new text will.
    tables = []
    for fold in range(FOLDS):
        unseen = without_counts(wordnet, answers.senses[np.repeat(folds == fold, lengths)])
        untrained = PosTagger(np.zeros(WEIGHTS_SHAPE, np.int8), unseen)
        prepared = Analyzer(unseen, untrained).prepare(forms)
        assert isinstance(prepared, PreparedForms)
        tables.append(prepared.table)

    weights = np.zeros(WEIGHTS_SHAPE, np.float32)
    squares = np.full(WEIGHTS_SHAPE, FIRST_SQUARED_GRADIENT, np.float32)
    random = np.random.default_rng(0)
    for _ in range(EPOCHS):
        ids = _varied(answers, random)
        batches = [
            (tables[fold], batch)
            for fold in range(FOLDS)
            for batch in np.array_split(random.permutation(np.flatnonzero(folds == fold)), BATCHES_A_FOLD)
        ]
        for table, batch in (batches[position] for position in random.permutation(len(batches))):
            right = answers.tags, answers.entries, answers.widths
            seed = int(random.integers(2**63))
            spans = _with_fragments(answers, starts[batch], starts[batch + 1], random)
            table.learn(ids, *spans, *right, weights, squares, RATE, DROPOUT, seed)
    return PosTagger(_quantised(weights), wordnet)


def without_counts(wordnet: Inventory, senses: Ids) -> Inventory:
    """WordNet as if these labels had not been counted. A -1 among them is ignored."""
    taken = np.bincount(senses[senses >= 0], minlength=len(wordnet.sense_counts))
    return replace(wordnet, sense_counts=np.maximum(wordnet.sense_counts - taken, 0).astype(np.int32))


def _varied(answers: Answers, random: np.random.Generator) -> Ids:
    tokens = answers.tokens
    lengths = np.diff(tokens.sentence_starts)
    raised = np.repeat(random.random(len(lengths)) < CAPITAL_SENTENCES, lengths)
    raised |= random.random(len(tokens)) < CAPITAL_WORDS
    ids = np.where(raised, tokens.ids + len(tokens.forms), tokens.ids)
    names = (answers.tags == 1 << Tag.PROPN) & (answers.entries == -1) & ~raised
    names &= random.random(len(tokens)) < NOUNS_AS_NAMES
    nouns = np.unique(tokens.ids[answers.tags == 1 << Tag.NOUN])
    ids[names] = random.choice(nouns, np.count_nonzero(names)) + 2 * len(tokens.forms)
    return ids


def _with_fragments(
    answers: Answers, starts: Offsets, ends: Offsets, random: np.random.Generator
) -> tuple[Offsets, Offsets]:
    """The sentences, and a few words up to a noun from some of them, as headings and queries are."""
    lasts = random.integers(starts, ends)
    firsts = np.maximum(lasts - random.integers(MAX_FRAGMENT, size=len(starts)), starts)
    kept = answers.tags[lasts] == 1 << Tag.NOUN
    return np.concatenate([starts, firsts[kept]]), np.concatenate([ends, lasts[kept] + 1])


def _quantised(weights: NDArray[np.float32]) -> NDArray[np.int8]:
    steps: NDArray[np.float32] = np.clip(np.rint(weights * WEIGHT_STEPS), -127, 127)
    return steps.astype(np.int8)

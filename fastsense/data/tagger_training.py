"""Trains the analyser's classifier on SemCor."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from fastsense._native.analyzer import WEIGHTS_SHAPE
from fastsense.arrays import Ids
from fastsense.data.tagger_labels import Answers, answers_of
from fastsense.inventory.inventory import Inventory
from fastsense.strings import Strings
from fastsense.text.analyzer import Analyzer, Tagger
from fastsense.text.annotated.document import Document

EPOCHS = 8
RATE = 0.12
DROPOUT = 0.25
FIRST_SQUARED_GRADIENT = 0.1
WEIGHT_STEPS = 32  # of the stored 8-bit weights, to one unit of log odds
FOLDS = 10
BATCHES_A_FOLD = 50
CAPITAL_SENTENCES = 0.15  # the share that an epoch sees in capitals, which stand for all text without case
CAPITAL_WORDS = 0.002  # the same for single words, as in "a BIG dog"


def train_tagger(documents: Sequence[Document], wordnet: Inventory) -> Tagger:
    answers = answers_of(documents, wordnet)
    tokens = answers.tokens
    forms = Strings.of([*tokens.forms, *map(str.upper, tokens.forms)])
    starts, lengths = tokens.sentence_starts, np.diff(tokens.sentence_starts)
    folds = np.repeat(np.arange(len(documents)) % FOLDS, np.diff(tokens.document_starts))

    # WordNet's counts come from SemCor. Each fold sees them without its own labels, as new text will.
    tables = []
    for fold in range(FOLDS):
        unseen = without_counts(wordnet, answers.senses[np.repeat(folds == fold, lengths)])
        untrained = Tagger(np.zeros(WEIGHTS_SHAPE, np.int8), unseen)
        tables.append(Analyzer(unseen, untrained).prepare(forms).table)

    weights = np.zeros(WEIGHTS_SHAPE, np.float32)
    squares = np.full(WEIGHTS_SHAPE, FIRST_SQUARED_GRADIENT, np.float32)
    random = np.random.default_rng(0)
    for _ in range(EPOCHS):
        ids = _partly_in_capitals(answers, random)
        batches = [
            (tables[fold], batch)
            for fold in range(FOLDS)
            for batch in np.array_split(random.permutation(np.flatnonzero(folds == fold)), BATCHES_A_FOLD)
        ]
        for table, batch in (batches[position] for position in random.permutation(len(batches))):
            right = answers.tags, answers.entries, answers.widths
            seed = int(random.integers(2**63))
            table.learn(ids, starts[batch], starts[batch + 1], *right, weights, squares, RATE, DROPOUT, seed)
    return Tagger(_quantised(weights), wordnet)


def without_counts(wordnet: Inventory, senses: Ids) -> Inventory:
    """WordNet as if these labels had not been counted. A -1 among them is ignored."""
    taken = np.bincount(senses[senses >= 0], minlength=len(wordnet.sense_counts))
    return replace(wordnet, sense_counts=np.maximum(wordnet.sense_counts - taken, 0).astype(np.int32))


def _partly_in_capitals(answers: Answers, random: np.random.Generator) -> Ids:
    tokens = answers.tokens
    lengths = np.diff(tokens.sentence_starts)
    raised = np.repeat(random.random(len(lengths)) < CAPITAL_SENTENCES, lengths)
    raised |= random.random(len(tokens)) < CAPITAL_WORDS
    return np.where(raised, tokens.ids + len(tokens.forms), tokens.ids)


def _quantised(weights: NDArray[np.float32]) -> NDArray[np.int8]:
    steps: NDArray[np.float32] = np.clip(np.rint(weights * WEIGHT_STEPS), -127, 127)
    return steps.astype(np.int8)

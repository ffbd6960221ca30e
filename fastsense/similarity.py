"""How similar two words are, each in its own context (Chen, Liu and Sun 2014, section 3.2)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from fastsense.common.arrays import Floats
from fastsense.embedding.geometry import dots, normalise
from fastsense.embedding.senses import SenseVectors
from fastsense.errors import InputError, SettingsError
from fastsense.text.tokenizer import tokenize
from fastsense.text.tokens import Tokens
from fastsense.wsd.base import Choices
from fastsense.wsd.terms.layer import revised

if TYPE_CHECKING:
    from fastsense.model import Model

MEASURES = ("word", "avgsim", "avgsimc", "maxsimc", "best")
MARKED = re.compile(r"\[([^\[\]]+)\]")
BATCH_PAIRS = 1024
SENSE_SHARE = 0.5  # of AvgSimC in `best`; the rest is the words' cosine


@dataclass(frozen=True, eq=False)
class MarkedTexts:
    tokens: Tokens
    targets: list[range]  # per text, the tokens that its brackets touch

    @classmethod
    def of(cls, texts: Sequence[str]) -> "MarkedTexts":
        splits = [MARKED.split(text) for text in texts]
        for text, split in zip(texts, splits, strict=True):
            if len(split) != 3:
                raise InputError(f'Mark exactly one word with brackets, as in "a [bank] loan": {text[:60]!r}')
        tokens = tokenize(["".join(split) for split in splits])
        assert tokens.spans is not None
        firsts, targets = tokens.sentence_starts[tokens.document_starts], []
        for (before, target, _), first, end in zip(splits, firsts, firsts[1:], strict=False):
            starts, ends = tokens.spans[first:end].T
            touched = (
                np.searchsorted(ends, len(before), "right"),
                np.searchsorted(starts, len(before + target)),
            )
            targets.append(range(first + touched[0], first + touched[1]))
        return cls(tokens, targets)


def similarities(model: "Model", pairs: Sequence[tuple[str, str]], measure: str) -> Floats:
    if measure not in MEASURES:
        raise SettingsError(f"There is no measure {measure!r}. Choose from: {', '.join(MEASURES)}.")
    if any(isinstance(pair, str) or len(pair) != 2 for pair in pairs):
        raise InputError("similarities takes a list of pairs of texts. For one pair, call similarity.")
    found = np.empty(len(pairs), np.float32)
    for start in range(0, len(pairs), BATCH_PAIRS):
        batch = pairs[start : start + BATCH_PAIRS]
        marked = MarkedTexts.of([text for first, second in batch for text in (first, second)])
        found[start : start + BATCH_PAIRS] = _measured(model, marked, measure)
    return found


def _measured(model: "Model", marked: MarkedTexts, measure: str) -> Floats:
    rows = model.words.vocabulary.rows_of(marked.tokens.forms)[marked.tokens.ids]
    known = [rows[target][rows[target] >= 0] for target in marked.targets]
    by_word = _paired(normalise(np.array([model.words.vectors[some].sum(axis=0) for some in known])))
    if measure == "word" or (measure == "best" and model.senses is None):
        return by_word
    senses, analysis = model.full_sense_vectors, model.analyzer.analyze(marked.tokens)
    _, choices = revised(
        analysis, model.disambiguator(backoff=False).disambiguate(analysis), model.glossaries
    )
    mixtures = np.array([_mixture(senses, choices, target, measure) for target in marked.targets])
    for text in np.flatnonzero(~np.any(mixtures, axis=1)):  # a word without senses stands for itself
        mixtures[text] = normalise(senses.space.place(model.words, known[text]).sum(axis=0))
    by_sense = _paired(mixtures)
    if measure != "best":
        return by_sense
    blended: Floats = np.where(np.isnan(by_word), by_sense, by_word + SENSE_SHARE * (by_sense - by_word))
    return blended


def _mixture(senses: SenseVectors, choices: Choices, tokens: range, measure: str) -> Floats:
    """The weighted mean of a target's unit sense vectors. The dot of two is the mean of all their cosines."""
    candidates = choices.candidates
    target = np.searchsorted(candidates.positions, tokens.start)
    listed = slice(0, 0)
    if target < len(candidates.positions) and candidates.positions[target] in tokens:
        listed = slice(*candidates.starts[target : target + 2])
    rows = senses.row_of_sense[candidates.senses[listed]]
    rows, weights = rows[rows >= 0], choices.probabilities[listed][rows >= 0]
    if measure == "avgsim" or not weights.any():
        weights = np.ones_like(weights)
    elif measure == "maxsimc":
        weights = (np.arange(len(weights)) == weights.argmax()).astype(np.float32)
    mixture: Floats = weights / weights.sum() @ normalise(senses.vectors[rows])
    return mixture


def _paired(vectors: Floats) -> Floats:
    """The dot of each even row with the next, or NaN where one of them is zero."""
    first, second = vectors[0::2], vectors[1::2]
    return np.where(np.any(first, axis=1) & np.any(second, axis=1), dots(first, second), np.float32("nan"))

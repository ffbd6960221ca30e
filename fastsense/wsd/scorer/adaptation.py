"""Moves a scorer's priors towards the senses that it finds in unlabelled text."""

from dataclasses import replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastsense.common.parallel import ordered_map
from fastsense.common.progress import Advance
from fastsense.common.resuming import FORGETFUL, Keeper, Steps
from fastsense.text.analyzer import Analyzer
from fastsense.text.tokens import Tokens
from fastsense.wsd.base import Choices
from fastsense.wsd.scorer.scorer import PRIOR_WEIGHT, Scorer

SLICE_TOKENS = 1 << 17
ADAPTING_WEIGHT = 0.25  # of the logarithm of the change in a sense's share
# The old shares count as this many uses of a word, so that a tiny corpus changes little,
OLD_USES = 15
# and as this much of the corpus besides, so that a narrow one never buries the senses that it lacks.
OLD_SHARE = 0.25

Uses: TypeAlias = NDArray[np.float64]  # per sense, the sum of its probabilities in a text


def adapt(
    scorer: Scorer, tokens: Tokens, threads: int, advance: Advance, keeper: Keeper = FORGETFUL
) -> Scorer:
    """`with_uses` for those that the scorer finds in the text. `advance` counts tokens."""
    analyzer = Analyzer(scorer.knowledge.inventory).prepare(tokens.forms)
    row_of_form = scorer.knowledge.vocabulary.rows_of(tokens.forms)
    found = np.zeros(len(scorer.priors))

    def count(part: Tokens) -> tuple[int, Uses]:
        return len(part), uses_in(scorer.choose(analyzer.analyze(part), row_of_form), len(found))

    steps = Steps(keeper, "uses", lambda: {"uses": found})
    if steps.saved:
        found[:] = steps.saved.read("uses", np.float64, len(found))
        advance(steps.units)
    for size, uses in ordered_map(count, steps.left(tokens.slices(SLICE_TOKENS)), threads):
        with steps.step(size):
            found += uses
        advance(size)
    return with_uses(scorer, found)


def uses_in(choices: Choices, senses: int) -> Uses:
    return np.asarray(np.bincount(choices.candidates.senses, choices.probabilities, senses), np.float64)


def with_uses(scorer: Scorer, found: Uses) -> Scorer:
    """One step of EM for the priors. Words that were not found keep theirs."""
    entries = scorer.knowledge.inventory.sense_entries
    shares = np.exp(scorer.priors / PRIOR_WEIGHT, dtype=np.float64)
    shares /= np.bincount(entries, shares)[entries]
    uses = np.bincount(entries, found)[entries]
    old_uses = OLD_USES + OLD_SHARE * uses
    change = (found / shares + old_uses) / (uses + old_uses)
    return replace(scorer, priors=(scorer.priors + ADAPTING_WEIGHT * np.log(change)).astype(np.float32))

"""Moves a scorer's priors towards the senses that it finds in unlabelled text."""

from dataclasses import replace

import numpy as np

from fastsense.parallel import ordered_map
from fastsense.progress import Advance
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


def adapt(scorer: Scorer, tokens: Tokens, threads: int, advance: Advance) -> Scorer:
    """One step of EM for the priors. Words that are not in the text keep theirs. `advance` counts tokens."""
    inventory = scorer.knowledge.inventory
    analyzer = Analyzer(inventory).prepare(tokens.forms)
    row_of_form = scorer.knowledge.vocabulary.rows_of(tokens.forms)

    def choose(part: Tokens) -> tuple[int, Choices]:
        return len(part), scorer.choose(analyzer.analyze(part), row_of_form)

    found = np.zeros(len(scorer.priors))
    for size, choices in ordered_map(choose, tokens.slices(SLICE_TOKENS), threads):
        found += np.bincount(choices.candidates.senses, choices.probabilities, len(found))
        advance(size)

    entries = inventory.sense_entries
    shares = np.exp(scorer.priors / PRIOR_WEIGHT, dtype=np.float64)
    shares /= np.bincount(entries, shares)[entries]
    uses = np.bincount(entries, found)[entries]
    old_uses = OLD_USES + OLD_SHARE * uses
    change = (found / shares + old_uses) / (uses + old_uses)
    return replace(scorer, priors=(scorer.priors + ADAPTING_WEIGHT * np.log(change)).astype(np.float32))

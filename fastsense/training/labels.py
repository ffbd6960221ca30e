"""Stage two: the corpus, labelled wherever the teacher is confident."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self, TypeAlias

import numpy as np

from fastsense.arrays import ArrayFolder, Arrays, Counts, Ids
from fastsense.inventory.inventory import Inventory
from fastsense.parallel import ordered_map
from fastsense.progress import Advance
from fastsense.strings import Strings
from fastsense.text.analyzer import Analyzer
from fastsense.text.tokens import Analysis, Tokens
from fastsense.wsd.base import Choices
from fastsense.wsd.scorer import Scorer
from fastsense.wsd.substitution import Substitution

SLICE_TOKENS = 1 << 17
SCORER_MARGIN = 0.75  # between the two highest probabilities; more labels would slow the joint pass

# Gives its choices, and for each target the sense that passed the margin test, or -1.
Teacher: TypeAlias = Callable[[Analysis], tuple[Choices, Ids]]


@dataclass(frozen=True, eq=False)
class Labels:
    senses: Ids  # the senses that were labelled, most frequent first
    counts: Counts
    rows: Ids  # per token, a position in `senses` or -1; mapped from a file

    @classmethod
    def read(cls, folder: ArrayFolder, tokens: int, inventory: Inventory) -> Self:
        senses = folder.read_ids("senses", np.int32, None, below=len(inventory.sense_synsets))
        rows = folder.read_ids("rows", np.int32, tokens, below=len(senses), optional=True)
        return cls(senses, folder.read("counts", np.int64, len(senses)), rows)

    def arrays(self) -> Arrays:
        return vars(self)


def substitution_teacher(method: Substitution, forms: Strings) -> Teacher:
    return partial(method.label, row_of_form=method.words.vocabulary.rows_of(forms))


def scorer_teacher(scorer: Scorer, forms: Strings) -> Teacher:
    row_of_form = scorer.knowledge.vocabulary.rows_of(forms)

    def label(analysis: Analysis) -> tuple[Choices, Ids]:
        choices = scorer.choose(analysis, row_of_form)
        best, second = choices.ranked(2).T
        passed = (second >= 0) & (choices.probabilities[best] - choices.probabilities[second] > SCORER_MARGIN)
        return choices, np.where(passed, choices.candidates.senses[best], -1)

    return label


def label_corpus(
    teacher: Teacher, inventory: Inventory, tokens: Tokens, path: Path, threads: int, advance: Advance
) -> Labels:
    analyzer = Analyzer(inventory).prepare(tokens.forms)

    def label(part: Tokens) -> Ids:
        choices, confident = teacher(analyzer.analyze(part))
        labels = np.full(len(part), -1, np.int32)
        labels[choices.candidates.positions] = confident
        return labels

    counts = np.zeros(len(inventory.sense_synsets), np.int64)
    with path.open("wb") as file:
        for labels in ordered_map(label, tokens.slices(SLICE_TOKENS), threads):
            file.write(labels.data)
            np.add.at(counts, labels[labels >= 0], 1)
            advance(len(labels))

    senses = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].astype(np.int32)
    row_of_sense = np.full(len(counts) + 1, -1, np.int32)  # the last item maps -1 to itself
    row_of_sense[senses] = np.arange(len(senses))
    rows = np.asarray(np.memmap(path, np.int32, "r+"))
    parts = (rows[start : start + SLICE_TOKENS] for start in range(0, len(rows), SLICE_TOKENS))
    for _ in ordered_map(lambda part: np.copyto(part, row_of_sense[part]), parts, threads):
        pass
    return Labels(senses, counts[senses], rows)

"""Stage two: the corpus, labelled wherever the teacher is confident."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from fastsense.arrays import ArrayFolder, Arrays, Counts, Ids
from fastsense.inventory.inventory import Inventory
from fastsense.parallel import ordered_map
from fastsense.progress import Advance
from fastsense.text.analyzer import Analyzer
from fastsense.text.tokens import Tokens
from fastsense.wsd.substitution import Substitution

SLICE_TOKENS = 1 << 17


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


def label_corpus(teacher: Substitution, tokens: Tokens, path: Path, threads: int, advance: Advance) -> Labels:
    inventory = teacher.senses.inventory
    analyzer = Analyzer(inventory).prepare(tokens.forms)
    row_of_form = teacher.words.vocabulary.rows_of(tokens.forms)

    def label(part: Tokens) -> Ids:
        choices, confident = teacher.label(analyzer.analyze(part), row_of_form)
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

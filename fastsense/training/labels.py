"""Stage two: the corpus, labelled wherever the teacher is confident."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np

from fastsense.common.arrays import Arrays, Counts, Ids
from fastsense.common.files import flush_to_disk
from fastsense.common.parallel import ordered_map, run_all
from fastsense.common.resuming import Steps
from fastsense.common.strings import Strings
from fastsense.errors import ModelError
from fastsense.text.analyzer import Analyzer
from fastsense.text.tokens import Analysis, Tokens
from fastsense.training.run import Run
from fastsense.wsd.base import Choices
from fastsense.wsd.scorer import Scorer
from fastsense.wsd.scorer.adaptation import Uses, uses_in
from fastsense.wsd.substitution import Substitution

STATE = "labels"
LABEL_BYTES = 4
SLICE_TOKENS = 1 << 17
SCORER_MARGIN = 0.75  # between the two highest probabilities; more labels would slow the joint pass

# Gives its choices, and for each target the sense that passed the margin test, or -1.
Teacher: TypeAlias = Callable[[Analysis], tuple[Choices, Ids]]


@dataclass(frozen=True, eq=False)
class Labels:
    senses: Ids  # the senses that were labelled, most frequent first
    counts: Counts
    rows: Ids  # per token, a position in `senses` or -1; mapped from a file
    uses: Uses  # by the teacher's probabilities, whether or not it was confident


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


def label_corpus(run: Run, tokens: Tokens, teacher: Teacher) -> Labels:
    """The labels go straight into one file, so a checkpoint only records how much of it is filled.

    Rows are known only once all senses are counted. Until then the file holds `-2 - sense`, which cannot
    be taken for a row or for -1, so turning it into rows can be stopped and done again.
    """
    path = run.checkpoints.file_beside(STATE)
    counts, uses = _write_senses(run, tokens, teacher, path)
    run.checkpoints.update(STATE)  # rows must never be on disk with other counts than their own
    senses = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].astype(np.int32)
    return Labels(senses, counts[senses], _numbered(path, senses, len(counts), run.threads), uses)


def _write_senses(run: Run, tokens: Tokens, teacher: Teacher, path: Path) -> tuple[Counts, Uses]:
    analyzer, senses = Analyzer(run.inventory).prepare(tokens.forms), len(run.inventory.sense_synsets)
    counts, uses = np.zeros(senses, np.int64), np.zeros(senses)

    def state() -> Arrays:
        flush_to_disk(path)
        return {"counts": counts, "uses": uses}

    def label(placed: tuple[int, Tokens]) -> tuple[int, Counts, Uses]:
        start, part = placed
        choices, confident = teacher(analyzer.analyze(part))
        labels = np.full(len(part), -1, np.int32)
        labels[choices.candidates.positions] = -2 - confident
        with path.open("r+b") as file:
            file.seek(LABEL_BYTES * start)
            file.write(labels.data)
        return len(part), np.bincount(confident[confident >= 0], minlength=senses), uses_in(choices, senses)

    steps = Steps(run.checkpoints, STATE, state)
    if steps.saved:
        counts[:] = steps.saved.read("counts", np.int64, senses)
        uses[:] = steps.saved.read("uses", np.float64, senses)
        if not path.exists() or not steps.units <= path.stat().st_size / LABEL_BYTES <= len(tokens):
            raise _damaged(path)
    else:
        path.write_bytes(b"")
    with run.progress.stage("Labelling", len(tokens)) as advance:
        advance(steps.units)
        for size, more_counts, more_uses in ordered_map(label, steps.left(_placed(tokens)), run.threads):
            with steps.step(size):
                counts += more_counts
                uses += more_uses
            advance(size)
    return counts, uses


def _placed(tokens: Tokens) -> Iterator[tuple[int, Tokens]]:
    start = 0
    for part in tokens.slices(SLICE_TOKENS):
        yield start, part
        start += len(part)


def _numbered(path: Path, senses: Ids, all_senses: int, threads: int) -> Ids:
    """Turns what the file still holds of senses into positions in `senses`, and maps it."""
    row_of_label = np.full(len(senses) + all_senses + 1, -1, np.int32)
    row_of_label[: len(senses)] = row_of_label[-2 - senses] = np.arange(len(senses))
    rows = np.asarray(np.memmap(path, np.int32, "r+"))

    def number(start: int) -> None:
        part = rows[start : start + SLICE_TOKENS]
        lowest = part.min()
        if lowest < -1 - all_senses or part.max() >= len(senses):
            raise _damaged(path)
        if lowest < -1:
            part[:] = row_of_label.take(part)

    run_all(number, range(0, len(rows), SLICE_TOKENS), threads)
    return rows


def _damaged(path: Path) -> ModelError:
    return ModelError(f"{path} is missing or damaged. Delete {path.parent} to start over.")

"""Stanford's Contextual Word Similarities (Huang and others, 2012)."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from fastsense.common.arrays import Floats, Offsets
from fastsense.datasets import data_path
from fastsense.errors import InputError
from fastsense.evaluation.metrics import SEED, Interval, Reals
from fastsense.evaluation.report import VectorReport, VectorRow
from fastsense.model import Model
from fastsense.similarity import MEASURES
from fastsense.text.annotated.document import Document, Word
from fastsense.text.annotated.files import read_text
from fastsense.text.annotated.labelled import Mask
from fastsense.text.annotated.prose import to_prose

RESAMPLES = 1000
_CONTEXT = re.compile(r"(.*?)<b>\s*(\S.*?)\s*</b>(.*)")
_ROUND_BRACKETS = str.maketrans("[]", "()")  # square ones mark the target


@dataclass(frozen=True, eq=False)
class Scws:
    pairs: list[tuple[str, str]]  # as `Model.similarities` takes them
    ratings: Reals

    @classmethod
    def load(cls, path: Path | None = None) -> Self:
        path = path or data_path("evaluation/scws/ratings.txt")
        pairs, ratings = [], []
        for number, line in enumerate(read_text(path).splitlines(), 1):
            try:
                first, second, rating = line.split("\t")[5:8]  # quotes are plain text here, so no CSV reader
                pairs.append((_marked(first), _marked(second)))
                ratings.append(float(rating))
            except ValueError as error:
                raise InputError(f"{path}, line {number}: this is not a row of SCWS ({error}).") from error
        return cls(pairs, np.array(ratings))

    @property
    def is_development(self) -> Mask:
        """Every fourth row: the fourth, the eighth and so on."""
        return np.isin(np.arange(len(self.pairs)) % 4, [3])

    def correlation(self, similarities: Floats, rows: Mask) -> float | None:
        """Spearman's, times 100, over these rows. A pair whose similarity is NaN gets the others' median."""
        filled = _filled(similarities[rows])
        return (
            None
            if filled is None
            else float(_spearman(filled, self.ratings[rows], np.arange(len(filled))[None])[0])
        )

    def row(self, similarities: Floats, rows: Mask) -> VectorRow:
        count, filled = int(rows.sum()), _filled(similarities[rows])
        interval = None
        if filled is not None:
            samples = np.random.default_rng(SEED).integers(count, size=(RESAMPLES, count))
            interval = Interval.of(_spearman(filled, self.ratings[rows], samples))
        coverage = 100 * float(np.isfinite(similarities[rows]).mean())
        return VectorRow(count, self.correlation(similarities, rows), interval, coverage)


def evaluate_scws(model: Model) -> VectorReport:
    scws = Scws.load()
    parts = {"": np.ones(len(scws.pairs), np.bool_), ", without development": ~scws.is_development}
    measures = MEASURES if model.senses else ("word",)
    similarities = {measure: model.similarities(scws.pairs, measure) for measure in measures}
    rows = {
        measure + part: scws.row(similarities[measure], mask)
        for part, mask in parts.items()
        for measure in measures
    }
    return VectorReport("scws", "Spearman's correlation with people's ratings", rows)


def _marked(context: str) -> str:
    found = _CONTEXT.fullmatch(context.translate(_ROUND_BRACKETS))
    if not found:
        raise ValueError("a context has no <b> target </b>")
    before, target, after = found.groups()
    words = [*before.split(), f"[{target}]", *after.split()]
    return to_prose(Document("", [list(map(Word, words))])).text


def _filled(similarities: Floats) -> Reals | None:
    """None if there is nothing to rank."""
    known = np.isfinite(similarities)
    if len(np.unique(similarities[known])) < 2:
        return None
    return np.where(known, similarities, np.median(similarities[known])).astype(np.float64)


def _spearman(first: Reals, second: Reals, samples: Offsets) -> Reals:
    """For each row of `samples`, which picks items. SciPy's own takes no batches."""
    x, y = _centred_ranks(first, samples), _centred_ranks(second, samples)
    spread = np.sqrt((x * x).sum(-1) * (y * y).sum(-1))
    return np.asarray(100 * (x * y).sum(-1) / np.maximum(spread, np.finfo(float).tiny))


def _centred_ranks(values: Reals, samples: Offsets) -> Reals:
    """Ties share their mean rank. Counting each distinct value spares a sort for each sample."""
    distinct, places = np.unique(values, return_inverse=True)
    cells = places[samples] + len(distinct) * np.arange(len(samples))[:, None]
    counts = np.bincount(cells.ravel(), minlength=len(samples) * len(distinct)).reshape(len(samples), -1)
    ranks: Reals = (counts.cumsum(axis=1) - (counts + samples.shape[1]) / 2).take(cells)
    return ranks

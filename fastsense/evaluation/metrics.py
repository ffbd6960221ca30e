"""Precision, recall and F1 as the official scorer has them, with their sampling error, in percent."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Reals: TypeAlias = NDArray[np.float64]
Answers: TypeAlias = Sequence[Collection[str]]  # per instance, the sense keys that a system gave

RESAMPLES = 10_000
SEED = 0


class Interval(NamedTuple):
    """The range that holds a score with 95% confidence."""

    low: float
    high: float

    @classmethod
    def of(cls, resampled: Reals) -> Self:
        return cls(*np.percentile(resampled, [2.5, 97.5]).tolist())


@dataclass(frozen=True, eq=False)
class Marks:
    """How one system did on each instance."""

    credits: Reals  # the share of its keys that are right
    answered: NDArray[np.bool_]
    attempted: NDArray[np.bool_]  # counts in precision

    @classmethod
    def of(cls, answers: Answers, gold: Sequence[frozenset[str]], silence_is_wrong: bool = False) -> Self:
        credits = [
            len(right.intersection(keys)) / len(keys) if keys else 0.0
            for keys, right in zip(answers, gold, strict=True)
        ]
        answered = np.array([bool(keys) for keys in answers], np.bool_)
        return cls(np.array(credits), answered, answered | silence_is_wrong)

    def select(self, instances: NDArray[np.bool_]) -> Self:
        return type(self)(self.credits[instances], self.answered[instances], self.attempted[instances])

    @property
    def f1(self) -> float:
        return float(_f1(np.array([self.credits.sum(), self.attempted.sum()]), len(self.credits)))


@dataclass(frozen=True)
class Score:
    precision: float
    recall: float
    f1: float
    interval: Interval  # of F1
    coverage: float


@dataclass(frozen=True)
class Comparison:
    """One system against another on the same instances."""

    other_f1: float
    difference: float
    interval: Interval  # of the difference
    p_value: float  # of a difference this large, either way, between systems that are equally good


def score(marks: Marks) -> Score:
    outcomes, counts = _outcomes(marks)
    total, right = len(marks.credits), float(marks.credits.sum())
    return Score(
        precision=100 * right / max(int(marks.attempted.sum()), 1),
        recall=100 * right / total,
        f1=marks.f1,
        interval=Interval.of(_f1(_resample(counts) @ outcomes, total)),
        coverage=100 * float(marks.answered.mean()),
    )


def compare(marks: Marks, other: Marks) -> Comparison:
    """A paired bootstrap gives the interval, and a paired randomisation test the p-value."""
    outcomes, counts = _outcomes(marks, other)
    total, difference = len(marks.credits), marks.f1 - other.f1

    def differences(sums: Reals) -> Reals:
        return _f1(sums[:, :2], total) - _f1(sums[:, 2:], total)

    swapped = np.random.default_rng(SEED).binomial(counts, 0.5, (RESAMPLES, len(counts)))
    by_chance = differences((counts - swapped) @ outcomes + swapped @ np.roll(outcomes, 2, axis=1))
    as_large = int(np.count_nonzero(np.abs(by_chance) >= abs(difference) - 1e-9))
    interval = Interval.of(differences(_resample(counts) @ outcomes))
    return Comparison(other.f1, difference, interval, (as_large + 1) / (RESAMPLES + 1))


def _f1(sums: Reals, instances: int) -> Reals:
    """From the summed credit and the number of attempts, which are the last axis."""
    return 200 * sums[..., 0] / (sums[..., 1] + instances)


def _outcomes(*systems: Marks) -> tuple[Reals, NDArray[np.int64]]:
    """The distinct rows of each system's (credit, attempted), and how many instances have each.

    There are only a few, so resampling their counts is quick however many instances there are.
    """
    columns = [column for marks in systems for column in (marks.credits, marks.attempted)]
    return np.unique(np.column_stack(columns), axis=0, return_counts=True)


def _resample(counts: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.random.default_rng(SEED).multinomial(counts.sum(), counts / counts.sum(), RESAMPLES)

"""Results, as data and as tables that fit 80 columns. Scores are percentages."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from fastsense.evaluation.benchmark import Benchmark
from fastsense.evaluation.metrics import Comparison, Interval, Marks, Score, compare, score


@dataclass(frozen=True)
class Row:
    instances: int
    score: Score
    first_sense_f1: float
    comparison: Comparison | None


@dataclass(frozen=True)
class SenseReport:
    benchmark: str
    system: str
    raw: bool
    rows: dict[str, Row]  # "total" first
    against: str | None
    official_first_sense_f1: float | None

    @classmethod
    def of(
        cls,
        benchmark: Benchmark,
        system: str,
        marks: Marks,
        raw_baseline: Marks | None = None,
        against: tuple[str, Marks] | None = None,
    ) -> Self:
        """`raw_baseline` is the first sense's marks on raw text, if that is what the system read."""
        baseline = raw_baseline or benchmark.mark_first_senses()
        rows = {
            name: Row(
                int(group.sum()),
                score(marks.select(group)),
                baseline.select(group).f1,
                compare(marks.select(group), against[1].select(group)) if against else None,
            )
            for name, group in benchmark.groups.items()
        }
        official = benchmark.official_baseline
        official_f1 = benchmark.mark_key_file(official).f1 if official else None
        other = against[0] if against else None
        return cls(benchmark.name, system, raw_baseline is not None, rows, other, official_f1)

    @property
    def f1(self) -> float:
        return self.rows["total"].score.f1

    def __str__(self) -> str:
        title = f"{self.benchmark}: {self.system}{', from raw text' if self.raw else ''}"
        header = ("", "items", "P", "R", "F1", "95% range", "cover", "first")
        lines = [title, _table(header, (_score_cells(name, row) for name, row in self.rows.items()))]
        lines.append("cover: the share answered. first: F1 of the inventory's first sense.")
        if self.official_first_sense_f1 is not None:
            lines.append(f"The organisers' first-sense baseline scores {self.official_first_sense_f1:.2f}.")
        if self.against:
            cells = (
                (
                    name,
                    row.score.f1,
                    test.other_f1,
                    f"{test.difference:+.2f}",
                    test.interval,
                    f"{test.p_value:.4f}",
                )
                for name, row in self.rows.items()
                if (test := row.comparison)
            )
            lines += [
                "",
                f"against {self.against}",
                _table(("", "F1", "other", "gain", "95% range", "p"), cells),
            ]
        return "\n".join(lines)


@dataclass(frozen=True)
class VectorRow:
    items: int
    score: float | None  # None if too few items are covered to give one
    interval: Interval | None
    coverage: float


@dataclass(frozen=True)
class VectorReport:
    benchmark: str
    measure: str
    rows: dict[str, VectorRow]

    def __str__(self) -> str:
        cells = ((name, row.items, row.score, row.interval, row.coverage) for name, row in self.rows.items())
        return (
            f"{self.benchmark}: {self.measure}\n{_table(('', 'items', 'score', '95% range', 'cover'), cells)}"
        )


def _score_cells(name: str, row: Row) -> Sequence[object]:
    got = row.score
    return (
        name,
        row.instances,
        got.precision,
        got.recall,
        got.f1,
        got.interval,
        got.coverage,
        row.first_sense_f1,
    )


def _cell(value: object) -> str:
    match value:
        case Interval(low, high):
            return f"{low:.1f}..{high:.1f}"
        case float():
            return f"{value:.2f}"
        case int():
            return f"{value:,}"
    return "-" if value is None else str(value)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [list(header), *(list(map(_cell, row)) for row in rows)]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join("  ".join([name.ljust(first), *map(str.rjust, rest, widths)]) for name, *rest in cells)

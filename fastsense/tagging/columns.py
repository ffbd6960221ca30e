"""Builds lines of output a column at a time, which keeps the loops out of Python."""

from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import orjson
from numpy.typing import NDArray

from fastsense.arrays import Bytes, Floats, Offsets
from fastsense.strings import Strings


class Picks(NamedTuple):
    """For each row, the string at a position, or nothing where that is -1."""

    strings: Strings
    positions: NDArray[Any]


Column: TypeAlias = bytes | Strings | Picks  # the same in every row, or one for each


def side_by_side(rows: int, *columns: Column) -> Strings:
    """For each row, its cells joined."""
    pools = [Strings.of_bytes([b""])]
    cells = np.empty((rows, len(columns)), np.int32)
    for place, column in enumerate(columns):
        before = sum(map(len, pools))
        if isinstance(column, Picks):
            if len(column.strings) > 4 * rows:  # not worth copying whole
                used = column.positions >= 0
                column = spread(column.strings.subset(column.positions[used]), np.flatnonzero(used), rows)
            pools.append(column.strings)
            cells[:, place] = np.where(column.positions < 0, 0, column.positions + before)
        elif isinstance(column, Strings):
            pools.append(column)
            cells[:, place] = np.arange(before, before + rows)
        else:
            pools.append(Strings.of_bytes([column]))
            cells[:, place] = before
    joined = Strings.chained(pools).subset(cells.ravel())
    return grouped(joined, np.arange(rows + 1) * len(columns))


def grouped(strings: Strings, starts: Offsets) -> Strings:
    """Joins the strings from each start to the next."""
    return Strings(strings.data, strings.starts[starts])


def spread(strings: Strings, places: Offsets, rows: int) -> Picks:
    """The strings in these rows, and nothing in the others."""
    positions = np.full(rows, -1, np.int32)
    positions[places] = np.arange(len(places))
    return Picks(strings, positions)


def either(condition: NDArray[np.bool_], true: bytes, false: bytes = b"") -> Picks:
    return Picks(Strings.of_bytes([false, true]), condition.astype(np.int32))


def excerpts(utf8: Bytes, byte_spans: Offsets) -> Strings:
    """The text at ascending spans. They cut it into pieces, of which every second one is a span."""
    pieces = Strings(utf8, np.append(byte_spans, len(utf8)).astype(np.uint32))
    return pieces.subset(np.arange(0, byte_spans.size, 2))


def numerals(numbers: NDArray[Any]) -> Strings:
    listed = np.frombuffer(
        orjson.dumps(np.ascontiguousarray(numbers), option=orjson.OPT_SERIALIZE_NUMPY), "u1"
    )
    marks = np.flatnonzero((listed < ord("0")) | (listed > ord("9")))[: len(numbers) + 1]
    return excerpts(listed, np.stack([marks[:-1] + 1, marks[1:]], axis=1))


def decimals(scores: Floats, digits: int) -> Picks:
    """Numbers from 0 to 1."""
    return Picks(
        _fractions(digits), (scores.astype(np.float64).clip(0, 1) * 10**digits + 0.5).astype(np.int32)
    )


@cache
def _fractions(digits: int) -> Strings:
    return Strings.of(f"{step / 10**digits:.{digits}f}" for step in range(10**digits + 1))

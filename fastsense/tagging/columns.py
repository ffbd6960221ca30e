"""Builds lines of output a column at a time, which keeps the loops out of Python."""

from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import orjson
from numpy.typing import NDArray

from fastsense._native.columns import join_columns
from fastsense.common.arrays import Bytes, Floats, Ids, Offsets
from fastsense.common.strings import Strings


class Picks(NamedTuple):
    """For each row, the string at a position, or nothing where that is -1."""

    strings: Strings
    positions: NDArray[Any]


Column: TypeAlias = bytes | Strings | Picks  # the same in every row, or one for each


def side_by_side(rows: int, *columns: Column) -> Strings:
    """For each row, its cells joined."""
    text, starts = join_columns(rows, list(map(_picks, columns)))
    return Strings(np.frombuffer(text, np.uint8), starts)


def written(rows: int, *columns: Column) -> bytes:
    """The same, with the rows end to end."""
    return join_columns(rows, list(map(_picks, columns)))[0]


def _picks(column: Column) -> tuple[Strings, Ids]:
    if isinstance(column, Picks):
        return column.strings, np.ascontiguousarray(column.positions, np.int32)
    strings = column if isinstance(column, Strings) else Strings.of_bytes([column])
    return strings, np.arange(len(strings), dtype=np.int32)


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


def spans_of(utf8: Bytes, byte_spans: Offsets) -> Picks:
    """The text at ascending spans, without a copy."""
    return Picks(Strings.cut(utf8, byte_spans), np.arange(0, byte_spans.size, 2, dtype=np.int32))


def numerals(numbers: NDArray[Any]) -> Picks:
    listed = np.frombuffer(
        orjson.dumps(np.ascontiguousarray(numbers), option=orjson.OPT_SERIALIZE_NUMPY), "u1"
    )
    marks = np.flatnonzero((listed < ord("0")) | (listed > ord("9")))[: len(numbers) + 1]
    return spans_of(listed, np.stack([marks[:-1] + 1, marks[1:]], axis=1))


def decimals(scores: Floats, digits: int) -> Picks:
    """Numbers from 0 to 1."""
    return Picks(
        _fractions(digits), (scores.astype(np.float64).clip(0, 1) * 10**digits + 0.5).astype(np.int32)
    )


@cache
def _fractions(digits: int) -> Strings:
    return Strings.of(f"{step / 10**digits:.{digits}f}" for step in range(10**digits + 1))

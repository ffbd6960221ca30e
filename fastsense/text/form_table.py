"""The distinct forms of a whole corpus, and their counts."""

import numpy as np

from fastsense._native import strings as native
from fastsense.common.arrays import Counts, Ids
from fastsense.common.memory import usable_bytes
from fastsense.common.strings import MAX_BYTES, Strings
from fastsense.errors import InputError

MAX_FORMS = 2**28
MEMORY_SHARE = 0.25  # while the table grows, its old arrays take half as much again
BYTES_PER_FORM = 4 + 8 + 16  # its offset, its count, and up to four slots of the index


class FormTable:
    """Any thread may call `find` while one calls `add`. Ids depend only on the order of `add` calls."""

    def __init__(self) -> None:
        self._count = 0
        self._counts: Counts = np.zeros(0, np.int64)
        self._table = Strings.of([])  # its arrays have room beyond the first `_count` strings
        self._grow(2**16, 2**19)

    def find(self, forms: Strings) -> Ids:
        """The id of each form, or -1 if it is new or was added only just now."""
        return self._table.find_all(forms)

    def add(self, forms: Strings, ids: Ids, counts: Counts) -> None:
        """Fills the gaps in `ids`, which came from `find`, and counts the forms."""
        count, size = self._count + len(forms), int(self._table.starts[self._count]) + len(forms.data)
        if count > len(self._table) or size > len(self._table.data):
            self._grow(2 * count, 2 * size)
        self._count = native.add(self._table, self._count, forms, ids)
        np.add.at(self._counts, ids, counts)

    def finished(self) -> tuple[Strings, Counts]:
        return self._used(), self._counts[: self._count]

    def _used(self) -> Strings:
        starts = self._table.starts[: self._count + 1]
        return Strings(self._table.data[: starts[-1]], starts)

    def _grow(self, count: int, size: int) -> None:
        if (
            count > MAX_FORMS
            or size > MAX_BYTES
            or count * BYTES_PER_FORM + size > usable_bytes() * MEMORY_SHARE
        ):
            raise InputError(
                f"The corpus has over {self._count:,} distinct tokens, which is too many for this machine's "
                "memory. Remove what is not language (ids, hashes, encoded data), or train on a part of it."
            )
        used = self._used()
        table = Strings(np.empty(size, np.uint8), np.zeros(count + 1, np.uint32))
        table.data[: len(used.data)], table.starts[: len(used.starts)] = used.data, used.starts
        vars(table)["slots"] = native.index(used, 1 << count.bit_length())
        counts = np.zeros(count, np.int64)
        counts[: self._count] = self._counts[: self._count]
        self._table, self._counts = table, counts  # a search that is under way keeps the old table alive

"""Lists of strings that native code can read and search."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsense._native import strings as native
from fastsense.common.arrays import ArrayFolder, Arrays, Bytes, Ids, Offsets
from fastsense.common.caching import cached_property
from fastsense.errors import InputError

MAX_BYTES = 2**32 - 1


def _fitting(size: int) -> int:
    if size > MAX_BYTES:
        raise InputError("The distinct words take more than 4 GB. Is the input text?")
    return size


def _starts(sizes: NDArray[np.integer]) -> NDArray[np.uint32]:
    _fitting(int(sizes.sum(dtype=np.int64)))
    starts = np.zeros(len(sizes) + 1, np.uint32)
    np.cumsum(sizes, out=starts[1:])
    return starts


@dataclass(frozen=True, eq=False)
class Strings:
    """An immutable list of strings: their UTF-8 bytes end to end, and where each starts."""

    data: Bytes
    starts: NDArray[np.uint32]  # one more than there are strings

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        return cls.of_bytes([string.encode(errors="replace") for string in strings])

    @classmethod
    def of_bytes(cls, encoded: list[bytes]) -> Self:
        starts = _starts(np.fromiter(map(len, encoded), np.int64, len(encoded)))
        return cls(np.frombuffer(b"".join(encoded), np.uint8), starts)

    @classmethod
    def chained(cls, lists: "list[Strings]") -> Self:
        starts = _starts(np.concatenate([np.diff(each.starts) for each in lists]))
        return cls(np.concatenate([each.data for each in lists]), starts)

    @classmethod
    def cut(cls, utf8: Bytes, spans: Offsets) -> Self:
        """A view in which string 2i is the text at the ith of these ascending spans."""
        return cls(utf8, np.append(spans, len(utf8)).astype(np.uint32))

    @staticmethod
    def within(utf8: Bytes, spans: Offsets) -> "Strings":
        """The text at ascending spans."""
        return Strings.cut(utf8, spans).subset(np.arange(0, spans.size, 2))

    @classmethod
    def read(cls, folder: ArrayFolder, name: str, count: int | None = None) -> Self:
        data = folder.read(f"{name}_utf8", np.uint8, None)
        return cls(data, folder.read_starts(f"{name}_starts", np.uint32, count, len(data)))

    def arrays(self, name: str) -> Arrays:
        return {f"{name}_utf8": self.data, f"{name}_starts": self.starts}

    @cached_property
    def slots(self) -> Ids:
        """The hash index, at most half full. It is built on first use, so no file depends on the hash."""
        return native.index(self, 2 << len(self).bit_length())

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, position: int) -> str:
        return self.take([position])[0]

    def __iter__(self) -> Iterator[str]:
        return iter(self.take(np.arange(len(self))))

    def take(self, positions: ArrayLike) -> list[str]:
        return native.decode(self, np.ascontiguousarray(positions, np.int32))

    def subset(self, positions: ArrayLike) -> "Strings":
        """The strings at these positions, which may repeat and come in any order."""
        wanted = np.ascontiguousarray(positions, np.int32)
        starts = np.empty(len(wanted) + 1, np.uint32)
        data = np.empty(_fitting(native.measure(self, wanted, starts)), np.uint8)
        native.gather(self, wanted, data)
        return Strings(data, starts)

    def replaced(self, positions: Ids, others: "Strings") -> "Strings":
        """The same list, but with `others` at these positions."""
        order = np.arange(len(self), dtype=np.int32)
        order[positions] = np.arange(len(self), len(self) + len(others))
        return Strings.chained([self, others]).subset(order)

    def distinct(self) -> tuple["Strings", Ids]:
        """Each string once, in order of first use, and the place of every string in that list."""
        firsts = self.find_all(self)
        kept = firsts == np.arange(len(self))
        return self.subset(np.flatnonzero(kept)), (np.cumsum(kept, dtype=np.int32) - 1)[firsts]

    def holding(self, values: bytes) -> Ids:
        """The positions of the strings that hold any of these bytes."""
        is_wanted = np.zeros(256, np.bool_)
        is_wanted[list(values)] = True
        places = np.flatnonzero(is_wanted.take(self.data))
        return np.unique(np.searchsorted(self.starts, places, "right") - 1).astype(np.int32)

    def find(self, string: str) -> int:
        """The first position of the string, or -1."""
        return native.find(self, string.encode(errors="replace"))

    def find_all(self, wanted: "Strings") -> Ids:
        return native.find_all(self, wanted)

    @cached_property
    def lowered(self) -> "Strings":
        """The same list in lower case, so some strings may repeat."""
        data, beyond_ascii = native.lower_ascii(self)
        lowered = Strings(data, self.starts)
        if not len(beyond_ascii):
            return lowered
        return lowered.replaced(beyond_ascii, Strings.of(map(str.lower, self.take(beyond_ascii))))

"""Lists of strings that native code can read and search."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsense._native import strings as native
from fastsense.arrays import ArrayFolder, Arrays, Bytes, Ids
from fastsense.errors import InputError

MAX_BYTES = 2**32 - 1


@dataclass(frozen=True, eq=False)
class Strings:
    """An immutable list of strings: their UTF-8 bytes end to end, and where each starts."""

    data: Bytes
    starts: NDArray[np.uint32]  # one more than there are strings

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        encoded = [string.encode(errors="replace") for string in strings]
        data = b"".join(encoded)
        if len(data) > MAX_BYTES:
            raise InputError("The distinct words take more than 4 GB. Is the input text?")
        starts = np.zeros(len(encoded) + 1, np.uint32)
        np.cumsum(np.fromiter(map(len, encoded), np.uint32, len(encoded)), out=starts[1:])
        return cls(np.frombuffer(data, np.uint8), starts)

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
        wanted = np.ascontiguousarray(positions, np.int32)
        if wanted.size and (wanted.min() < 0 or wanted.max() >= len(self)):
            raise IndexError("string position out of range")
        return native.decode(self, wanted)

    def find(self, string: str) -> int:
        """The first position of the string, or -1."""
        return native.find(self, string.encode(errors="replace"))

    def find_all(self, wanted: "Strings") -> Ids:
        return native.find_all(self, wanted)

    @cached_property
    def lowered(self) -> "Strings":
        """The same list in lower case, so some strings may repeat."""
        return Strings.of(map(str.lower, self))

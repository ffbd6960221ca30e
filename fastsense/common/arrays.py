"""Array types, and folders of `.npy` files that are checked before native code sees them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fastsense.errors import ModelError

Ids: TypeAlias = NDArray[np.int32]  # positions in some table; -1 for none
Offsets: TypeAlias = NDArray[np.int64]
Counts: TypeAlias = NDArray[np.int64]
Bytes: TypeAlias = NDArray[np.uint8]
SignedBytes: TypeAlias = NDArray[np.int8]
Floats: TypeAlias = NDArray[np.float32]
Arrays: TypeAlias = Mapping[str, NDArray[Any]]

WRITE_BYTES = 8 << 20


def starts_of(lengths: NDArray[Any]) -> Offsets:
    """Where runs of these lengths start, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def ranges(firsts: NDArray[Any], sizes: NDArray[Any]) -> Offsets:
    """The numbers from each first one on, as many as its size, end to end."""
    starts = starts_of(sizes)
    shifts: Offsets = np.repeat(firsts - starts[:-1], sizes)
    return shifts + np.arange(starts[-1])


def places_in(ascending: Ids, wanted: Ids) -> Ids:
    """The position of each wanted number among the ascending ones, or -1. There must be at least one."""
    places = np.minimum(np.searchsorted(ascending, wanted), len(ascending) - 1)
    return np.where(ascending[places] == wanted, places, -1).astype(np.int32)


def write_arrays(folder: Path, arrays: Arrays) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, array in arrays.items():
        with (folder / f"{name}.npy").open("wb") as file:
            header = {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape}
            np.lib.format.write_array_header_1_0(file, header)
            # In parts, since np.save would copy a table with padded rows whole, or write it number by number.
            for part in np.array_split(array, 1 + array.nbytes // WRITE_BYTES):
                file.write(np.ascontiguousarray(part).data)


class ArrayFolder:
    """Maps the arrays of one folder into memory. Native code trusts whatever has passed through here."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def damaged(self, name: str, fault: str) -> ModelError:
        return ModelError(
            f"{self.path / name}.npy is damaged ({fault}). Restore it from a copy, or train again."
        )

    def read(self, name: str, dtype: DTypeLike, *shape: int | None) -> NDArray[Any]:
        """The named array, which must have this type and shape. `None` admits any length."""
        try:
            array = np.asarray(np.lib.format.open_memmap(self.path / f"{name}.npy", mode="r"))
        except Exception as error:  # a mangled header raises whatever Python's parser does
            raise self.damaged(name, str(error)) from error
        fits = array.ndim == len(shape) and all(
            wanted in (None, found) for wanted, found in zip(shape, array.shape, strict=True)
        )
        if array.dtype != dtype or not fits or not array.flags.c_contiguous or not array.flags.aligned:
            raise self.damaged(name, f"expected {np.dtype(dtype)} {shape}, found {array.dtype} {array.shape}")
        return array

    def read_ids(
        self, name: str, dtype: DTypeLike, *shape: int | None, below: int, optional: bool = False
    ) -> NDArray[Any]:
        """An array of positions in a table of `below` rows, with -1 for none if `optional`."""
        ids = self.read(name, dtype, *shape)
        if ids.size and (ids.min() < -optional or ids.max() >= below):
            raise self.damaged(name, "it points outside its table")
        return ids

    def read_starts(self, name: str, dtype: DTypeLike, groups: int | None, total: int) -> NDArray[Any]:
        """Offsets that cut `total` items into `groups` runs: group i is `starts[i]:starts[i + 1]`."""
        starts = self.read(name, dtype, None if groups is None else groups + 1)
        if not starts.size or starts[0] != 0 or starts[-1] != total or (starts[1:] < starts[:-1]).any():
            raise self.damaged(name, "its offsets are out of order")
        return starts

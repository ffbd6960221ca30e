"""How the scorer stores its numbers."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fastsense.common.arrays import ArrayFolder, Arrays, Floats, SignedBytes
from fastsense.embedding.geometry import TINY

LARGEST_BYTE = 127


@dataclass(frozen=True, eq=False)
class Quantised:
    """A table at one byte a number. Row r is `scales[r] * values[r]`."""

    values: SignedBytes
    scales: Floats

    @classmethod
    def of(cls, table: Floats) -> Self:
        scales = np.abs(table).max(axis=1) / LARGEST_BYTE
        return cls(rounded(table / np.maximum(scales, TINY)[:, None]), scales)

    @classmethod
    def read(cls, folder: ArrayFolder, name: str, rows: int | None, dim: int) -> Self:
        values = folder.read(name, np.int8, rows, dim)
        return cls(values, read_finite(folder, f"{name}_scales", len(values)))

    def arrays(self, name: str) -> Arrays:
        return {name: self.values, f"{name}_scales": self.scales}

    def __len__(self) -> int:
        return len(self.scales)

    def expanded(self) -> Floats:
        return np.multiply(self.values, self.scales[:, None], dtype=np.float32)


def rounded(values: Floats) -> SignedBytes:
    nearest: SignedBytes = np.rint(values).clip(-LARGEST_BYTE, LARGEST_BYTE).astype(np.int8)
    return nearest


def read_finite(folder: ArrayFolder, name: str, *shape: int) -> Floats:
    values = folder.read(name, np.float32, *shape)
    if not np.isfinite(values).all():
        raise folder.damaged(name, "it holds a value that is not a number")
    return values

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO


def read_lines(path: Path, encoding: str = "utf-8-sig") -> Iterator[str]:
    with path.open(encoding=encoding) as file:
        yield from file


def open_bytes(path: Path) -> BinaryIO:
    return path.open("rb")

"""Decompresses one bzip2 file on any number of threads, whether it holds one stream or many.

Its blocks do not depend on each other, so each is made into a stream of its own for the library to read.
`bz2.open` would take a damaged later stream for trailing garbage, and stop without a word.
"""

import bz2
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from fastsense._native.dumps import BZIP2_BLOCK, BZIP2_END, next_bzip2_mark
from fastsense.common.parallel import ordered_map

READ_BYTES = 2**20
MAX_BLOCK_BYTES = 2**22  # a block is made from 900 kB
MARK_BITS, CHECKSUM_BITS = 48, 32
MAX_GAP_BITS = MARK_BITS + CHECKSUM_BITS + 7 + 32  # from the end mark to the next stream's first mark
HEADER = b"BZh9"  # with the largest size of block, which admits the others


class _Bits(NamedTuple):
    value: int
    size: int

    @classmethod
    def within(cls, data: bytes, start: int, end: int) -> "_Bits":
        value = int.from_bytes(data[start // 8 : (end + 7) // 8]) >> (-end % 8)
        return cls(value & ((1 << (end - start)) - 1), end - start)

    def first(self, size: int) -> int:
        return self.value >> max(self.size - size, 0)

    @property
    def checksum(self) -> int:
        """It follows either kind of mark."""
        return self.first(MARK_BITS + CHECKSUM_BITS) % (1 << CHECKSUM_BITS)

    def followed_by(self, other: "_Bits") -> "_Bits":
        return _Bits(self.value << other.size | other.value, self.size + other.size)


def decompress(file: BinaryIO, threads: int) -> Iterator[bytes]:
    results = ordered_map(lambda part: (part, _content(part)), _parts(file), threads)
    combined = 0  # the checksum of the stream so far
    for part, content in results:
        # Once in 17 TB, the bits of a mark occur by chance within a block, which is then in two parts.
        if content is None and (following := next(results, None)):
            content = _content(part.followed_by(following[0]))
        if content is None:
            raise OSError("Invalid data stream")
        if content:
            combined = (combined << 1 | combined >> (CHECKSUM_BITS - 1)) % 2**CHECKSUM_BITS ^ part.checksum
            yield content
        elif combined == part.checksum:
            combined = 0
        else:
            raise OSError("a stream's checksum is wrong")


def _parts(file: BinaryIO) -> Iterator[_Bits]:
    """The file from each mark to the next."""
    data, start = file.read(READ_BYTES), 8 * len(HEADER)
    if not data.startswith(HEADER[:3]) or next_bzip2_mark(data, 0) != start:
        raise OSError("Invalid data stream")
    while len(data) <= MAX_BLOCK_BYTES:
        while (end := next_bzip2_mark(data, start + MARK_BITS)) >= 0:
            yield _Bits.within(data, start, end)
            start = end
        if not (more := file.read(READ_BYTES)):
            break
        data, start = data[start // 8 :] + more, start % 8
    last = _Bits.within(data, start, 8 * len(data))
    if last.first(MARK_BITS) != BZIP2_END or last.size < MARK_BITS + CHECKSUM_BITS or file.read(1):
        raise EOFError("the end-of-stream marker is missing")
    end = start + MARK_BITS + CHECKSUM_BITS
    if any(data[(end + 7) // 8 :]):  # zeros are padding
        raise EOFError("what follows the last whole stream is not one")
    yield _Bits.within(data, start, end)


def _content(part: _Bits) -> bytes | None:
    """None if the part is damaged."""
    if part.first(MARK_BITS) != BZIP2_BLOCK:
        return b"" if part.size <= MAX_GAP_BITS else None
    # The checksum of a stream of one block is that of the block.
    padding = -part.size % 8
    ending = _Bits(
        (BZIP2_END << CHECKSUM_BITS | part.checksum) << padding, MARK_BITS + CHECKSUM_BITS + padding
    )
    stream = part.followed_by(ending)
    try:
        return bz2.decompress(HEADER + stream.value.to_bytes(stream.size // 8))
    except (OSError, ValueError):
        return None

"""Decompresses all the streams of an xz file.

`lzma.open` stops without a word at a damaged later stream, and at the padding that the format allows.
"""

import lzma
from collections.abc import Iterator
from typing import BinaryIO

from fastsense.text.blocks import BLOCK_BYTES

READ_BYTES = 2**16


def decompress(file: BinaryIO) -> Iterator[bytes]:
    data = file.read(READ_BYTES)
    while True:
        stream = lzma.LZMADecompressor()
        yield stream.decompress(data, BLOCK_BYTES)
        while not stream.eof:
            data = file.read(READ_BYTES) if stream.needs_input else b""
            if stream.needs_input and not data:
                raise EOFError("the end-of-stream marker is missing")
            yield stream.decompress(data, BLOCK_BYTES)
        data = stream.unused_data
        while not (data := data.lstrip(b"\0")):
            if not (data := file.read(READ_BYTES)):
                return

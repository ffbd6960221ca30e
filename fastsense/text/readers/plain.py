"""Plain text, in which a document is the file, a line or a paragraph."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from fastsense._native import text as native
from fastsense.common.arrays import Bytes
from fastsense.text.blocks import BLOCK_BYTES, Block, Documents, Pieces, Record, listed_ids, numbered_ids
from fastsense.text.options import InputOptions
from fastsense.text.readers.stream import Excerpt, Stream


def read(stream: Stream, options: InputOptions) -> Iterator[Block | Record]:
    if options.documents != "file":
        yield from _read_parts(stream, options)
    elif len(stream.window()) <= BLOCK_BYTES:
        yield Record(stream.name, stream.take(BLOCK_BYTES).checked().tobytes())
    else:
        yield from _read_long(stream, Pieces(listed_ids([stream.name]), options.pretokenized), len)


def _read_parts(stream: Stream, options: InputOptions) -> Iterator[Block]:
    paragraphs = options.documents == "paragraph"
    while len(stream.window()):
        if excerpt := stream.take_whole(paragraphs):
            yield Block(partial(_split, excerpt, stream.id_prefix, options))
            continue
        pieces = Pieces(numbered_ids(np.array([stream.line]), stream.id_prefix), options.pretokenized)
        yield from _read_long(stream, pieces, lambda window: native.first_end(window, paragraphs))
        stream.skip_line_break()


def _split(excerpt: Excerpt, id_prefix: str, options: InputOptions) -> Documents:
    utf8 = excerpt.checked()
    bounds, lines = native.split_lines(utf8, options.documents == "paragraph")
    return Documents(utf8, bounds, numbered_ids(lines + excerpt.line, id_prefix), options.pretokenized)


def _read_long(stream: Stream, pieces: Pieces, find_end: Callable[[Bytes], int]) -> Iterator[Block]:
    continues = True
    while continues:
        window = stream.window()
        rest = window[: find_end(window)]
        size = pieces.first_size(rest)
        continues = size < len(rest)
        excerpt = stream.take(size)
        yield excerpt.block(pieces.next(excerpt.data, continues))

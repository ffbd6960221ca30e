"""Texts and token lists from Python. A document's id is its position, from 0."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from fastsense._native import text as native
from fastsense.common.strings import Strings
from fastsense.errors import InputError
from fastsense.text.blocks import BLOCK_BYTES, Block, Documents, IdMaker, Pieces, TokenLists, numbered_ids

PIECE_TOKENS = BLOCK_BYTES // 4  # for a long token list


def _positions(first: int, count: int) -> IdMaker:
    def json_ids() -> Strings:
        return numbered_ids(np.arange(first, first + count))()

    return json_ids


def _misfit(position: int, item: object, wanted: str) -> InputError:
    return InputError(
        f"Item {position} is of type {type(item).__name__}, not {wanted}. "
        "Items must be all of one kind: texts, or for training also token lists or Path objects."
    )


def read_texts(texts: Iterable[object], pretokenized: bool = False) -> Iterator[Block]:
    """Blocks of strings, each one document, even if it looks like the name of a file."""
    texts, position = iter(texts), 0
    while True:
        utf8, bounds, left = native.pack_texts(texts, BLOCK_BYTES)
        if len(bounds):
            yield Block.of(Documents(utf8, bounds, _positions(position, len(bounds)), pretokenized))
        elif not left:
            return
        position += len(bounds)
        for text in left:
            if not isinstance(text, str):
                raise _misfit(position, text, "a string")
            utf8, _, _ = native.pack_texts(iter(left), sys.maxsize)
            yield from Pieces(_positions(position, 1), pretokenized).cut(utf8[:-1])
            position += 1


def read_token_lists(lists: Iterator[object]) -> Iterator[Block]:
    position = 0
    while True:
        documents, left = _pack(lists, position)
        if documents:
            yield Block.of(documents)
        elif not left:
            return
        position += len(documents)
        for tokens in left:
            if not isinstance(tokens, list | tuple):
                raise _misfit(position, tokens, "a list of tokens")
            offset = 0
            for start in range(0, len(tokens), PIECE_TOKENS):
                end = start + PIECE_TOKENS
                piece, _ = _pack(iter([tokens[start:end]]), position, offset, continues=end < len(tokens))
                offset += native.count_characters(piece.utf8)
                yield Block.of(piece)
            position += 1


def _pack(
    lists: Iterator[object], position: int, offset: int = 0, continues: bool = False
) -> tuple[TokenLists, list[Any]]:
    utf8, bounds, byte_spans, starts, left = native.pack_token_lists(lists, BLOCK_BYTES)
    ids = _positions(position, len(bounds))
    return TokenLists(
        utf8, bounds, ids, True, offset, continues, byte_spans=byte_spans, list_starts=starts
    ), left

"""Bounded pieces of work: made cheaply on the reading thread, then parsed and tokenised on any other."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeAlias

import numpy as np
import orjson

from fastsense._native import text as native
from fastsense.common.arrays import Bytes, Offsets
from fastsense.common.strings import Strings
from fastsense.inventory.inventory import Inventory
from fastsense.text.given import Given
from fastsense.text.tokenizer import number_forms, split_text
from fastsense.text.tokens import Tokens

BLOCK_BYTES = 2**20  # also the most that one piece of a long document holds
DOCUMENT_OVERHEAD = 16  # counted for each document, so that empty ones fill a block too

DocumentId: TypeAlias = str | int
IdMaker: TypeAlias = Callable[[], Strings]  # training never asks for ids


@dataclass(frozen=True, eq=False)
class Documents:
    """Whole documents, or one piece of a long one."""

    utf8: Bytes  # the texts as they were given, perhaps with other bytes between them
    bounds: Offsets  # (documents, 2): where each text starts and ends in `utf8`
    json_ids: IdMaker  # gives each document's id as JSON
    pretokenized: bool
    offset: int = 0  # for a piece, the code points of its document that came before it
    continues: bool = False  # whether this is a piece whose document goes on in the next block

    def __len__(self) -> int:
        return len(self.bounds)

    def ids(self) -> list[DocumentId]:
        ids: list[DocumentId] = json.loads(f"[{','.join(self.json_ids())}]")  # orjson rounds big ones
        return ids

    def texts(self) -> list[str]:
        view = self.utf8.data
        return [str(view[start:end], "utf-8") for start, end in self.bounds.tolist()]

    def tokenize(self, spans: bool) -> Tokens:
        """The spans count from the start of the whole document, so they include `offset`."""
        return split_text(
            self.utf8, self.bounds, pretokenized=self.pretokenized, spans=spans, offset=self.offset
        )

    def given(self, inventory: Inventory) -> Given | None:
        """The parts of speech and lemmas of the tokens, if the file has any."""
        return None


@dataclass(frozen=True, eq=False, kw_only=True)
class TokenLists(Documents):
    """Documents of one sentence, given as tokens. The text of each is its tokens joined by spaces."""

    byte_spans: Offsets
    list_starts: Offsets

    def tokenize(self, spans: bool) -> Tokens:
        forms, ids = number_forms(self.utf8, self.byte_spans, verbatim=True)
        is_new = np.diff(self.list_starts, prepend=-1) > 0
        sentences, documents = self.list_starts[is_new], np.cumsum(is_new, dtype=np.int64) - 1
        if not spans:
            return Tokens(forms, ids, sentences, documents)
        characters = native.character_spans(self.utf8, self.bounds, self.byte_spans, self.offset)
        return Tokens(forms, ids, sentences, documents, characters, self.byte_spans)


@dataclass(eq=False)
class Block:
    read: Callable[[], Documents]  # does the parsing, and raises InputError for bad text
    size: int = 0  # its share of `total_bytes`, for progress

    @classmethod
    def of(cls, documents: Documents) -> Self:
        return cls(lambda: documents, len(documents.utf8))

    def tokenize(self, spans: bool) -> Tokens:
        return self.read().tokenize(spans)


class Record(NamedTuple):
    """A whole document, from a reader that finds them one at a time."""

    id: DocumentId
    utf8: bytes


def listed_ids(ids: Sequence[DocumentId]) -> IdMaker:
    return lambda: Strings.of_bytes(list(map(orjson.dumps, ids)))


def numbered_ids(numbers: Offsets, prefix: str = "") -> IdMaker:
    """The numbers themselves, or strings that start with the prefix."""
    if prefix:
        return lambda: listed_ids([f"{prefix}{number}" for number in numbers.tolist()])()
    return lambda: Strings.of_bytes(orjson.dumps(numbers.tolist())[1:-1].split(b",")[: len(numbers)])


class Pieces:
    """Cuts one long document into blocks, at places that depend on its text alone."""

    def __init__(self, json_id: IdMaker, pretokenized: bool) -> None:
        self.json_id, self.pretokenized, self.offset = json_id, pretokenized, 0

    def first_size(self, rest: Bytes) -> int:
        """The size of the next piece. `rest` reaches the document's end, or else past BLOCK_BYTES."""
        if len(rest) <= BLOCK_BYTES:
            return len(rest)
        return native.piece_end(rest, BLOCK_BYTES, self.pretokenized)

    def next(self, piece: Bytes, continues: bool) -> Documents:
        bounds = np.array([[0, len(piece)]], np.int64)
        documents = Documents(piece, bounds, self.json_id, self.pretokenized, self.offset, continues)
        self.offset += native.count_characters(piece)
        return documents

    def cut(self, utf8: Bytes) -> Iterator[Block]:
        while (size := self.first_size(utf8)) < len(utf8):
            yield Block.of(self.next(utf8[:size], continues=True))
            utf8 = utf8[size:]
        yield Block.of(self.next(utf8, continues=False))


def gathered(items: Iterable[Block | Record], pretokenized: bool) -> Iterator[Block]:
    """Puts short records together and cuts long ones. Blocks pass through, in their place."""
    waiting: list[Record] = []
    size = 0
    for item in items:
        if isinstance(item, Record) and len(item.utf8) <= BLOCK_BYTES:
            waiting.append(item)
            size += len(item.utf8) + DOCUMENT_OVERHEAD
            if size >= BLOCK_BYTES:
                yield joined(waiting, pretokenized)
                waiting, size = [], 0
            continue
        if waiting:
            yield joined(waiting, pretokenized)
            waiting, size = [], 0
        if isinstance(item, Block):
            yield item
        else:
            yield from Pieces(listed_ids([item.id]), pretokenized).cut(np.frombuffer(item.utf8, np.uint8))
    if waiting:
        yield joined(waiting, pretokenized)


def joined(records: list[Record], pretokenized: bool) -> Block:
    ids, texts = zip(*records, strict=True)
    sizes = np.fromiter(map(len, texts), np.int64, len(texts))
    ends = np.cumsum(sizes + 1) - 1
    utf8 = np.frombuffer(b"\n".join(texts), np.uint8)
    return Block.of(Documents(utf8, np.stack([ends - sizes, ends], axis=1), listed_ids(ids), pretokenized))

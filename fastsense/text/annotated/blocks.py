"""Annotated files as input to tagging and training."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, compress
from operator import attrgetter
from typing import Any, Self, TypeAlias

import numpy as np

from fastsense._native import text as native
from fastsense.common.arrays import Offsets
from fastsense.inventory.inventory import Inventory
from fastsense.text.annotated import conllu, semcor, unified
from fastsense.text.annotated.document import Document
from fastsense.text.annotated.words import Words
from fastsense.text.blocks import Block, Documents, listed_ids
from fastsense.text.given import Given, Lemma
from fastsense.text.readers.stream import Stream
from fastsense.text.tokens import Tokens

PIECE_WORDS = 1 << 16  # a piece of a long document ends with the sentence that reaches this many words
BLOCK_WORDS = 1 << 16

Original: TypeAlias = Document | conllu.Lines  # a document, or a piece of one, as its reader gives it


@dataclass(frozen=True, eq=False, kw_only=True)
class Annotated(Documents):
    """The text of each document is its words with a space between them, and a sentence a line."""

    words: Words
    byte_starts: Offsets  # per word

    @classmethod
    def _of(cls, words: Words, ids: list[str], **fields: Any) -> Self:
        spelt = words.spelt()
        starts = spelt.starts.astype(np.int64)
        spelt.data[starts[words.sentence_starts[1:]] - 1] = ord("\n")
        edges = starts[words.sentence_starts[words.tokens.document_starts]]
        bounds = np.stack([edges[:-1], edges[1:]], axis=1)
        return cls(spelt.data, bounds, listed_ids(ids), False, words=words, byte_starts=starts, **fields)

    def tokenize(self, spans: bool) -> Tokens:
        if not spans:
            return self.words.tokens
        byte_spans = self.words.byte_spans(self.byte_starts)
        # Without their last line breaks, or a document's end would claim the start of the next one.
        apart = self.bounds[self.bounds[:, 1] > self.bounds[:, 0]]
        apart[:, 1] -= 1
        characters = native.character_spans(self.utf8, apart, byte_spans, self.offset)
        return replace(self.words.tokens, spans=characters, byte_spans=byte_spans)


@dataclass(frozen=True, eq=False, kw_only=True)
class WithInstances(Annotated):
    """Unified XML or SemCor."""

    originals: list[Document]

    @classmethod
    def of(cls, originals: list[Document]) -> Self:
        return cls._of(Words.of(originals), [each.id for each in originals], originals=originals)

    def given(self, inventory: Inventory) -> Given:
        return self.words.given(inventory, Lemma.FINAL)

    def instances(self) -> tuple[list[str], Offsets]:
        """The ids of the words whose senses are asked for, and the first token of each."""
        words = list(chain.from_iterable(chain.from_iterable(each.sentences for each in self.originals)))
        ids = list(map(attrgetter("id"), words))
        is_name = np.fromiter(map(attrgetter("is_name"), words), np.bool_)
        asked = np.fromiter(map(bool, ids), np.bool_) & ~is_name
        return list(compress(ids, asked)), self.words.token_starts[:-1][asked]


@dataclass(frozen=True, eq=False, kw_only=True)
class Conllu(Annotated):
    lines: conllu.Lines  # of all the documents

    @classmethod
    def of(cls, originals: list[conllu.Lines]) -> Self:
        lines = conllu.joined(originals)
        words = conllu.words_of(lines, [each.size for each in originals])
        return cls._of(words, [each.id for each in originals], lines=lines)

    def given(self, inventory: Inventory) -> Given:
        return self.words.given(inventory, Lemma.OWN)


def read(form: str, stream: Stream) -> Iterator[Original]:
    if form == "conllu":
        return conllu.read_stream(stream, PIECE_WORDS)
    return (unified.read_stream if form == "unified" else semcor.read_stream)(stream, PIECE_WORDS)


def gathered(originals: Iterable[Original]) -> Iterator[Block]:
    """Short documents share a block, even from several files, and a piece of a long one has its own."""
    waiting: list[Original] = []
    size = offset = 0
    for original in originals:
        is_piece = original.continues or offset > 0
        if waiting and (is_piece or size >= BLOCK_WORDS or type(original) is not type(waiting[0])):
            yield Block(partial(_annotated, waiting))
            waiting, size = [], 0
        if is_piece:
            piece = replace(_annotated([original]), offset=offset, continues=original.continues)
            offset = offset + native.count_characters(piece.utf8) if original.continues else 0
            yield Block.of(piece)
        else:
            waiting.append(original)
            size += original.size + 1
    if waiting:
        yield Block(partial(_annotated, waiting))


def _annotated(originals: list[Any]) -> Annotated:
    return (WithInstances if isinstance(originals[0], Document) else Conllu).of(originals)

"""Annotated files as input to tagging and training."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, compress
from operator import attrgetter, itemgetter
from typing import Self

import numpy as np

from fastsense._native import text as native
from fastsense.arrays import Offsets
from fastsense.inventory.inventory import Inventory
from fastsense.text.annotated import conllu, semcor, unified
from fastsense.text.annotated.document import Document
from fastsense.text.annotated.words import Words
from fastsense.text.blocks import Block, Documents, listed_ids
from fastsense.text.given import Given, Lemma
from fastsense.text.readers.stream import Stream
from fastsense.text.tokens import Tokens

PIECE_WORDS = 1 << 16  # a piece of a long document ends with the sentence that reaches this many words
BLOCK_WORDS = 1 << 15

_READERS = {"unified": unified.read_stream, "semcor": semcor.read_stream, "conllu": conllu.read_stream}


@dataclass(frozen=True, eq=False, kw_only=True)
class Annotated(Documents):
    """The text of each document is its words with a space between them, and a sentence a line."""

    form: str  # the input format
    originals: list[Document]
    words: Words
    byte_starts: Offsets  # per word

    @classmethod
    def of(cls, form: str, originals: list[Document], offset: int) -> Self:
        words = Words(originals)
        starts = words.byte_starts()
        utf8 = np.frombuffer(bytearray(" ".join([*_texts(originals), ""]).encode()), np.uint8)
        utf8[starts[words.sentence_starts[1:]] - 1] = ord("\n")
        edges = starts[words.sentence_starts[words.tokens.document_starts]]
        return cls(
            utf8,
            np.stack([edges[:-1], edges[1:]], axis=1),
            listed_ids([document.id for document in originals]),
            pretokenized=False,
            offset=offset,
            continues=originals[-1].continues,
            form=form,
            originals=originals,
            words=words,
            byte_starts=starts,
        )

    def tokenize(self, spans: bool) -> Tokens:
        if not spans:
            return self.words.tokens
        byte_spans = self.words.byte_spans(self.byte_starts)
        characters = native.character_spans(self.utf8, self.bounds, byte_spans, self.offset)
        return replace(self.words.tokens, spans=characters, byte_spans=byte_spans)

    def given(self, inventory: Inventory) -> Given:
        return self.words.given(inventory, Lemma.OWN if self.form == "conllu" else Lemma.FINAL)

    def instances(self) -> tuple[list[str], Offsets]:
        """The ids of the words whose senses are asked for, and the first token of each."""
        words = list(chain.from_iterable(chain.from_iterable(each.sentences for each in self.originals)))
        ids = list(map(attrgetter("id"), words))
        asked = np.fromiter(map(bool, ids), np.bool_) & ~np.fromiter(
            map(attrgetter("is_name"), words), np.bool_
        )
        return list(compress(ids, asked)), self.words.token_starts[:-1][asked]


def read(form: str, stream: Stream) -> Iterator[Block]:
    """Short documents share a block, and a piece of a long one has its own."""
    waiting: list[Document] = []
    size = offset = 0
    for document in _READERS[form](stream, PIECE_WORDS):
        is_piece = document.continues or offset > 0
        if waiting and (is_piece or size >= BLOCK_WORDS):
            yield Block(partial(Annotated.of, form, waiting, 0))
            waiting, size = [], 0
        words = sum(map(len, document.sentences))
        if is_piece:
            yield Block(partial(Annotated.of, form, [document], offset))
            offset = offset + words + sum(map(len, _texts([document]))) if document.continues else 0
        else:
            waiting.append(document)
            size += words + 1
    if waiting:
        yield Block(partial(Annotated.of, form, waiting, 0))


def _texts(documents: Iterable[Document]) -> Iterator[str]:
    return map(itemgetter(0), chain.from_iterable(chain.from_iterable(each.sentences for each in documents)))

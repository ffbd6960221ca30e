"""A corpus read once into files of ids, so that it may be larger than memory."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fastsense._native import text as native
from fastsense.common.arrays import Counts, Ids
from fastsense.common.parallel import ordered_map
from fastsense.common.progress import Advance, Progress
from fastsense.errors import TrainingError
from fastsense.inventory.inventory import Inventory
from fastsense.text.form_table import FormTable
from fastsense.text.given import GIVEN, Given
from fastsense.text.sources import Block, InputOptions, Source, read_blocks
from fastsense.text.tokens import Tokens


@dataclass(frozen=True, eq=False)
class Corpus:
    tokens: Tokens  # forms are numbered in order of first use; each piece of a long document is a document
    counts: Counts  # per form
    cased: bool  # whether any tokens were taken as they are, so that their letter case should be kept

    def check_not_empty(self) -> None:
        if not len(self.tokens):
            raise TrainingError("The corpus is empty. Check its path and its format.")


def encode_corpus(
    source: Source,
    options: InputOptions,
    folder: Path,
    threads: int,
    progress: Progress,
    inventory: Inventory | None = None,
) -> Corpus:
    """Tokenises and counts a source. The result maps files in `folder`, which must outlive it.

    With an inventory, the tags and lemmas of annotated files are kept too.
    """
    blocks = read_blocks(source, options, threads)
    with ExitStack() as files, progress.stage("Reading", blocks.total_bytes, "bytes") as advance:
        encoder = _Encoder(folder, files, inventory)
        encoder.encode(blocks, threads, advance)
    return encoder.finished()


class _ArrayFile:
    """An array on disk, whose parts are written in any order. Unlike a memory map, it reports a full disk."""

    def __init__(self, path: Path, dtype: DTypeLike, files: ExitStack) -> None:
        self.path, self.dtype = path, np.dtype(dtype)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)  # cutting it short would crash whoever still maps it
            self.file = files.enter_context(path.open("wb", buffering=0))
        except OSError as error:
            raise self.unwritable(error) from error

    def unwritable(self, error: OSError) -> TrainingError:
        return TrainingError(
            f"Cannot write the encoded corpus to {self.path.parent}: {error.strerror}. "
            "It needs a writable folder with about 5 bytes free for each token."
        )

    def write(self, position: int, values: NDArray[Any]) -> None:
        data, at = values.view(np.uint8), position * self.dtype.itemsize
        try:
            while len(data):
                written = os.pwrite(self.file.fileno(), data.data, at)
                data, at = data[written:], at + written
        except OSError as error:
            raise self.unwritable(error) from error

    def mapped(self) -> NDArray[Any]:
        if not self.path.stat().st_size:  # an empty file cannot be mapped
            return np.empty(0, self.dtype)
        return np.asarray(np.memmap(self.path, self.dtype, "r"))


@dataclass(eq=False)
class _Part:
    """One block on its way through the three steps."""

    tokens: Tokens
    counts: Counts
    corpus_ids: Ids  # per form of the block
    pretokenized: bool
    size: int
    given: Given | None
    place: tuple[int, int, int] = (0, 0, 0)  # the tokens, sentences and documents before it


class _Encoder:
    def __init__(self, folder: Path, files: ExitStack, inventory: Inventory | None) -> None:
        self.table, self.inventory = FormTable(), inventory
        self.given = _ArrayFile(folder / "given.bin", GIVEN, files)
        self.cased = False
        self.ids = _ArrayFile(folder / "ids.bin", np.int32, files)
        self.sentence_starts = _ArrayFile(folder / "sentence_starts.bin", np.int64, files)
        self.document_starts = _ArrayFile(folder / "document_starts.bin", np.int64, files)
        for starts in self.sentence_starts, self.document_starts:
            starts.write(0, np.zeros(1, np.int64))

    def encode(self, blocks: Iterable[Block], threads: int, advance: Advance) -> None:
        # Only `numbered` is serial, and it sees each block's distinct forms, not its tokens.
        parts = self.numbered(ordered_map(self.tokenized, blocks, threads))
        for size in ordered_map(self.write, parts, threads):
            advance(size)

    def tokenized(self, block: Block) -> _Part:
        documents = block.read()
        tokens = documents.tokenize(spans=False)
        counts = native.count_ids(tokens.ids, len(tokens.forms))
        given = documents.given(self.inventory) if self.inventory else None
        return _Part(tokens, counts, self.table.find(tokens.forms), documents.pretokenized, block.size, given)

    def numbered(self, parts: Iterable[_Part]) -> Iterator[_Part]:
        tokens = sentences = documents = 0
        for part in parts:
            self.table.add(part.tokens.forms, part.corpus_ids, part.counts)
            self.cased |= part.pretokenized
            part.place = tokens, sentences, documents
            tokens += len(part.tokens)
            sentences += len(part.tokens.sentence_starts) - 1
            documents += len(part.tokens.document_starts) - 1
            yield part

    def write(self, part: _Part) -> int:
        tokens, sentences, documents = part.place
        native.renumber(part.tokens.ids, part.corpus_ids)
        self.ids.write(tokens, part.tokens.ids)
        if part.given is not None:
            self.given.write(tokens, part.given)
        self.sentence_starts.write(sentences + 1, part.tokens.sentence_starts[1:] + tokens)
        self.document_starts.write(documents + 1, part.tokens.document_starts[1:] + sentences)
        return part.size

    def finished(self) -> Corpus:
        forms, counts = self.table.finished()
        tokens = Tokens(
            forms, self.ids.mapped(), self.sentence_starts.mapped(), self.document_starts.mapped()
        )
        if self.given.path.stat().st_size:
            os.truncate(self.given.path, len(tokens) * GIVEN.itemsize)  # plain text may have come last
            tokens = replace(tokens, given=self.given.mapped())
        return Corpus(tokens, counts, self.cased)

"""From whatever a user passes as input to blocks of documents."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from typing import Any, TypeAlias

from fastsense.errors import InputError
from fastsense.text.blocks import Block, Documents, Record, gathered
from fastsense.text.options import INPUT_FORMATS, InputOptions
from fastsense.text.readers import formats
from fastsense.text.readers.files import Chunks, File, find_files, read_ahead
from fastsense.text.readers.folders import without_companions
from fastsense.text.readers.iterables import read_texts, read_token_lists
from fastsense.text.readers.stream import Stream

__all__ = [
    "INPUT_FORMATS",
    "Block",
    "Blocks",
    "Documents",
    "InputOptions",
    "Source",
    "read_blocks",
    "read_texts",
]

Source: TypeAlias = (
    str | os.PathLike[str] | Iterable[os.PathLike[str]] | Iterable[str] | Iterable[Sequence[str]]
)

FILE_NAMES_CHECKED = 1000  # strings at the start of an iterable


class Blocks(Iterator[Block]):
    """The blocks of a source, in order. They can be read once."""

    def __init__(self, blocks: Iterator[Block], total_bytes: int | None = None) -> None:
        self._blocks = blocks
        self.total_bytes = total_bytes  # what the blocks' sizes add up to, if that is known

    def __next__(self) -> Block:
        return next(self._blocks)


def read_blocks(source: Source, options: InputOptions, threads: int | None = 1) -> Blocks:
    """A path names a file, a folder or, as "-", standard input. Unreadable files are reported at once.

    `threads` share the decompression; None stands for all cores.
    """
    if isinstance(source, str | os.PathLike):
        return _read_paths([source], options, threads)
    if not isinstance(source, Iterable):
        raise InputError(
            f"The input is of type {type(source).__name__}. Pass a path, or texts, token lists or Paths."
        )
    items: Iterator[Any] = iter(source)
    head = list(islice(items, 1))
    if head and isinstance(head[0], os.PathLike):
        return _read_paths(chain(head, items), options, threads)
    options.check_no_files()
    if head and isinstance(head[0], list | tuple):
        return Blocks(read_token_lists(chain(head, items)))
    if head and _names_file(head[0]):
        head += islice(items, FILE_NAMES_CHECKED - 1)
        if all(map(_names_file, head)):
            raise InputError(
                f"Strings in a list are texts, but these name files, such as {head[0]}. "
                "To read the files, pass pathlib.Path objects."
            )
    return Blocks(read_texts(chain(head, items), options.pretokenized))


def _names_file(item: object) -> bool:
    # Unlike Path.exists, this does not raise for a text that is too long to be a name.
    return isinstance(item, str) and os.path.exists(item)  # noqa: PTH110


def _read_paths(
    paths: Iterable[str | os.PathLike[str]], options: InputOptions, threads: int | None
) -> Blocks:
    paths = list(paths)
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputError("The input mixes paths with other things. Pass items that are all of one kind.")
    files = without_companions(find_files(paths), options.input_format)
    sizes = [file.size for file in files if file.size is not None]
    return Blocks(_read_files(files, options, threads), sum(sizes) if len(sizes) == len(files) else None)


def _with_annotated_blocks(items: Iterator[Any]) -> Iterator[Block | Record]:
    for is_plain, run in groupby(items, lambda item: isinstance(item, Block | Record)):
        if is_plain:
            yield from run
        else:
            from fastsense.text.annotated import blocks  # tagging a sentence must start fast

            yield from blocks.gathered(run)


def _read_files(files: list[File], options: InputOptions, threads: int | None) -> Iterator[Block]:
    unreported = 0

    def counted(chunks: Chunks) -> Iterator[bytes]:
        nonlocal unreported
        for chunk, used in chunks:
            unreported += used
            yield chunk

    def items() -> Iterator[formats.Item]:
        for file, chunks in read_ahead(files, threads):
            stream = Stream(file.name, counted(chunks), options.encoding, alone=len(files) == 1)
            yield from formats.read(file.plain_name, stream, options)

    for block in gathered(_with_annotated_blocks(items()), options.pretokenized):
        block.size, unreported = unreported, 0
        yield block

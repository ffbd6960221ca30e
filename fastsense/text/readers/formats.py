"""Chooses the reader for a file."""

import os
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, TypeAlias

from fastsense.errors import InputError
from fastsense.text.blocks import Block, Record
from fastsense.text.options import ANNOTATED_FORMATS, InputOptions
from fastsense.text.readers import json_lines, plain, tables, wikiextractor, wikipedia
from fastsense.text.readers.stream import Stream

if TYPE_CHECKING:
    from fastsense.text.annotated.blocks import Original

Item: TypeAlias = "Block | Record | Original"

READERS: dict[str, Callable[[Stream, InputOptions], Iterator[Block | Record]]] = {
    "text": plain.read,
    "jsonl": json_lines.read,
    "csv": tables.read,
    "tsv": tables.read,
    "wikiextractor": wikiextractor.read,
    "wikipedia": wikipedia.read,
}
ENDINGS = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".tsv": "tsv",
    ".conllu": "conllu",
}
NAMES = re.compile(r"(?P<unified>.*\.data\.xml)|(?P<semcor>br-[a-r][0-9]{2})")
BEGINNING_BYTES = 2**13  # comments may come before the first word of CoNLL-U
# WikiExtractor's files, the parts of a dump and standard input have no telling ending.
BEGINNING = re.compile(
    rb'\s*(?:(?P<wikiextractor><doc id=")|(?P<jsonl>\{\s*"[^"]*"\s*:)'
    rb"|(?P<wikipedia>(?:<\?xml[^>]*>\s*)?<mediawiki\b)"
    rb"|(?P<semcor><context(?:file)? (?:concordance|filename)=)"
    rb"|(?P<unified>(?:<[?!][^>]*>\s*)*<corpus\b[^>]*>\s*<text\b[^>]*>\s*<sentence\b)"
    rb"|(?P<conllu>(?:#[^\r\n]*+\s++)*+[01](?:[-.][0-9]+)?(?:\t[^\t\r\n]++){9}[\r\n]))"
)


def named_form(plain_name: str) -> str | None:
    """The form that a file's name shows."""
    if named := NAMES.fullmatch(plain_name):
        return named.lastgroup
    return ENDINGS.get(os.path.splitext(plain_name)[1])  # noqa: PTH122 (a folder may hold a million files)


def read(plain_name: str, stream: Stream, options: InputOptions) -> Iterator[Item]:
    name = options.input_format or named_form(plain_name)
    if not name:
        beginning = BEGINNING.match(stream.window()[:BEGINNING_BYTES].tobytes())
        name = beginning and beginning.lastgroup
    if name in ANNOTATED_FORMATS:
        from fastsense.text.annotated import blocks  # tagging a sentence must start fast

        return blocks.read(name, stream)
    if name in (None, "text") and options.field != InputOptions.field:
        raise InputError(
            f"{stream.name} is read as plain text, which has no field {options.field!r}. "
            "Name its form with --input-format."
        )
    return READERS[name or "text"](stream, options)

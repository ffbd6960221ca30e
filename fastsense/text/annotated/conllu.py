"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator
from functools import lru_cache

from fastsense.errors import InputError
from fastsense.text.annotated.collector import Collector
from fastsense.text.annotated.document import Document, Word
from fastsense.text.annotated.files import passages
from fastsense.text.annotated.tagsets import tag_named
from fastsense.text.readers.stream import Stream

COLUMNS = 10
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=\s*(.*))?")
# "1-2" only spells the words that follow it, and "1.1" is a word that was left unsaid.
_NO_WORD = re.compile(r"[0-9]+[-.][0-9]+")


def read_stream(stream: Stream, piece_words: int | None = None) -> Iterator[Document]:
    """A document for each `# newdoc`, or one for the whole file. Without an id, it takes the file's name."""
    collector = Collector(stream.name, piece_words)
    sentence: list[Word] | None = None
    lines: list[str] = []
    between: list[str] = []  # the lines since the last word
    marks = 0
    for first_line, text in passages(stream):
        for number, line in enumerate(map(str.strip, text.removesuffix("\n").split("\n")), first_line):
            fields = line.split("\t")
            if len(fields) == COLUMNS and fields[1] and (position := fields[0].rstrip()).isdecimal():
                # Numbers mark sentences even where the empty lines are lost or doubled.
                if sentence is None or position == "1":
                    if not collector.document:
                        collector.open(Document(stream.name, [], lines=[]))
                    sentence = collector.new_sentence()
                    assert collector.document and collector.document.lines is not None
                    lines = collector.document.lines
                sentence.append(_word(*fields[1:5]))
                if between:
                    line, between = "\n".join([*between, line]), []
                lines.append(line)
                continue
            if mark := _NEW_DOCUMENT.match(line):
                if collector.document:
                    lines.append("\n".join([*between, ""]))
                    between = []
                marks += 1
                sentence, lines = None, []
                collector.open(Document(mark[1] or f"{stream.name}:{marks}", [], lines=lines))
            elif line and line[0] != "#" and not (len(fields) == COLUMNS and _NO_WORD.fullmatch(fields[0])):
                raise InputError(
                    f"{stream.name}, line {number}: this is not CoNLL-U, in which a word's line has its "
                    f"number, its form and {COLUMNS - 2} more fields, with a tab between each two."
                )
            between.append(line)
        yield from collector.take(len(text))
    if not collector.document:
        collector.open(Document(stream.name, [], lines=lines))
    if (between or lines) and between[-1:] != [""]:
        between.append("")  # so that another file can follow
    lines.append("\n".join([*between, ""]))
    collector.close()
    yield from collector.take(0)


@lru_cache(1 << 17)
def _word(form: str, *fields: str) -> Word:
    lemma, universal, penn = ("" if field == "_" else field for field in map(str.strip, fields))
    tag = tag_named(universal or penn) if universal or penn else None
    return Word(form.strip() or form, tag, lemma, penn=penn)  # spaCy makes tokens of spare white space

"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator
from pathlib import Path

from fastsense.errors import InputError
from fastsense.text.annotated.document import Document, Word
from fastsense.text.annotated.files import as_file, stream_lines
from fastsense.text.annotated.tagsets import tag_named
from fastsense.text.readers.files import File

COLUMNS = 10
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=\s*(.*))?")
_WORD_NUMBER = re.compile(r"[0-9]+([-.][0-9]+)?")


def read(source: Path | File, encoding: str = "utf-8") -> Iterator[Document]:
    """A document for each `# newdoc`, or one for the whole file. Without an id, it takes the file's name."""
    path = Path(as_file(source).name)
    document = Document(path.name, [])
    marks = 0
    for number, line in enumerate(map(str.strip, stream_lines(source, encoding)), 1):
        if mark := _NEW_DOCUMENT.match(line):
            if marks or document.sentences:
                yield document
            marks += 1
            document = Document(mark[1] or f"{path.name}:{marks}", [])
        elif line and not line.startswith("#"):
            fields = [field.strip() for field in line.split("\t")]
            if len(fields) != COLUMNS or not _WORD_NUMBER.fullmatch(fields[0]) or not fields[1]:
                raise InputError(
                    f"{path}, line {number}: this is not CoNLL-U, in which a word's line has its number, "
                    f"its form and {COLUMNS - 2} more fields, with a tab between each two."
                )
            # "1-2" only spells the words that follow it, and "1.1" is a word that was left unsaid.
            if fields[0].isdigit():
                # Numbers mark sentences even where the empty lines are lost or doubled.
                if fields[0] == "1" or not document.sentences:
                    document.sentences.append([])
                document.sentences[-1].append(_word(fields))
    yield document


def _word(fields: list[str]) -> Word:
    lemma, universal, penn = ("" if field == "_" else field for field in fields[2:5])
    return Word(fields[1], tag_named(universal or penn) if universal or penn else None, lemma, penn=penn)

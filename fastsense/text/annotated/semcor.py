"""SemCor's tag files: SGML with one element a line and unquoted attributes."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from fastsense.errors import InputError
from fastsense.text.annotated.collector import Collector
from fastsense.text.annotated.document import Document, Source, Word
from fastsense.text.annotated.files import open_stream, passages
from fastsense.text.annotated.tagsets import AUXILIARIES, tag_named, tag_of_key
from fastsense.text.readers.stream import Stream
from fastsense.text.tokens import Tag

_DIVISION = re.compile(r"<(s|context)\b([^<>]*)>")
_WORD = re.compile(r"<(?:wf|punc)\b[^<>]*>[^<\r\n]*")
_ATTRIBUTE = re.compile(r'\b(\w+)="?([^\s"]*)')

# Every tenth of the 186 fully labelled documents in order of name, so that all genres are among them.
_DEVELOPMENT = "a13 d03 e26 f14 f24 g16 g39 h16 j06 j16 j32 j54 k03 k13 k23 l11 n05 p01 r08"
DEVELOPMENT = frozenset(f"br-{name}" for name in _DEVELOPMENT.split())


def tag_files(folder: Path) -> list[Path]:
    """The tag files at any depth under a folder, in a fixed order."""
    return sorted(path for path in folder.rglob("br-*") if path.is_file())


def read(source: Path) -> Iterator[Document]:
    """The documents of a tag file, or of those under a folder. An id is like `br-a01`."""
    for path in tag_files(source) if source.is_dir() else [source]:
        yield from read_stream(open_stream(path))


def read_stream(stream: Stream, piece_words: int | None = None) -> Iterator[Document]:
    collector = Collector(stream.name, piece_words)
    sentence: list[Word] | None = None
    name, number = "", 0
    for _, text in passages(stream):
        # Before the first division, the sentence of the last passage goes on.
        parts = ["", "", *_DIVISION.split(text.decode())]
        for division, attributes, content in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            if division == "context":
                name = dict(_ATTRIBUTE.findall(attributes)).get("filename", Path(stream.name).name)
                collector.open(Document(name, [], Source.SEMCOR))
                sentence, number = None, -1
            elif division and collector.document:
                sentence, number = collector.new_sentence(), number + 1
            elements = _WORD.findall(content)
            if sentence is not None:
                _extend(sentence, elements, f"{name}.s{number:03}.t")
            elif elements or division == "s":
                raise InputError(
                    f"{stream.name} is not a SemCor tag file: it has text outside <context> or <s>."
                )
        yield from collector.take(len(text))
    if not collector.opened:
        raise InputError(f"{stream.name} is not a SemCor tag file: it has no <context> element.")
    collector.close()
    yield from collector.take(0)


def _extend(sentence: list[Word], elements: list[str], id_prefix: str) -> None:
    for word in filter(None, map(_word, elements)):
        text, tag, lemma, _, keys, is_name = word
        sentence.append(
            Word(text, tag, lemma, f"{id_prefix}{len(sentence):03}", keys, is_name) if keys else word
        )


@lru_cache(1 << 17)
def _word(element: str) -> Word | None:
    attributes, _, content = element.partition(">")
    if not content.strip():
        return None
    text = content.replace("_", " ").strip() or content
    if attributes.startswith("<punc"):
        return Word(text, Tag.PUNCT)
    fields = dict(_ATTRIBUTE.findall(attributes))
    penn, lemma, is_name = fields.get("pos", ""), fields.get("lemma", ""), "pn" in fields
    keys = tuple(f"{lemma}%{sense}" for sense in fields.get("lexsn", "").split(";") if sense)
    tag = tag_of_key(keys[0]) if keys else tag_named(penn)
    if is_name:
        tag = Tag.PROPN
    elif not keys and text.lower() == "to":
        tag = Tag.PART  # in "going to" and the like, it has the tag of the word before
    elif not keys and tag is Tag.VERB and text.lower() in AUXILIARIES:
        tag = Tag.AUX  # the annotators labelled every main verb
    return Word(text, tag, lemma, "", keys, is_name)

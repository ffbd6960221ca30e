"""CoNLL-U, the format of Universal Dependencies. Its lines are kept as bytes, and searched as arrays."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsense.common.arrays import Offsets, starts_of
from fastsense.common.strings import Strings
from fastsense.errors import InputError
from fastsense.text.annotated.collector import check_unfinished
from fastsense.text.annotated.files import passages
from fastsense.text.annotated.tagsets import tag_named
from fastsense.text.annotated.words import MAY_BE_SPACE, NO_TAG, Kinds, Words
from fastsense.text.readers.stream import Stream

COLUMNS = 10
_NEW_DOCUMENT = re.compile(rb"#[ \t]*newdoc\b(?:[ \t]+id[ \t]*=[ \t]*(.*))?")
# "1-2" only spells the words that follow it, and "1.1" is a word that was left unsaid.
_NUMBER = re.compile(r"(?P<first>1) *|(?P<later>[0-9]+) *|(?P<no_word>[0-9]+[-.][0-9]+) *|(?P<wrong>.*)")


class Lines(NamedTuple):
    """A document, or a piece of a long one."""

    id: str
    text: bytes
    spans: Offsets  # (words, 4): where FORM starts, where XPOS ends, and where MISC starts and ends
    is_first: NDArray[np.bool_]  # per word, whether it has the number 1
    continues: bool = False

    @property
    def size(self) -> int:
        return len(self.spans)

    def part(self, start: int, end: int | None = None) -> "Lines":
        """Between two bytes."""
        forms = self.spans[:, 0]  # which np.searchsorted would copy
        words = slice(bisect_left(forms, start), None if end is None else bisect_left(forms, end))
        return Lines(self.id, self.text[start:end], self.spans[words] - start, self.is_first[words])


def joined(parts: list[Lines]) -> Lines:
    if len(parts) == 1:
        return parts[0]
    starts = starts_of(np.array([len(part.text) for part in parts]))
    spans = np.concatenate([part.spans for part in parts])
    spans += np.repeat(starts[:-1], [part.size for part in parts])[:, None]
    text = b"".join([part.text for part in parts])
    return Lines(parts[0].id, text, spans, np.concatenate([part.is_first for part in parts]))


def read_stream(stream: Stream, piece_words: int) -> Iterator[Lines]:
    """A document for each `# newdoc`, or one for the whole file. Without an id, it takes the file's name."""
    held = [_scan(b"", stream.name, 1)]  # the parts of the document that is open
    marks = unfinished_bytes = 0
    for first_line, text in passages(stream):
        check_unfinished(stream.name, unfinished_bytes)
        lines, start = _scan(text, stream.name, first_line), 0
        unfinished_bytes = 0 if lines.is_first.any() else unfinished_bytes + len(text)
        for mark in _NEW_DOCUMENT.finditer(lines.text):
            if mark.start() and lines.text[mark.start() - 1] != ord("\n"):
                continue
            earlier = joined([*held, lines.part(start, mark.start())])
            if marks or earlier.size:
                yield from _pieces(earlier, piece_words)
                earlier = earlier.part(0, 0)
            marks, start, unfinished_bytes = marks + 1, mark.start(), 0
            held = [earlier._replace(id=mark[1].decode() if mark[1] else f"{stream.name}:{marks}")]
        held.append(lines.part(start))
        if sum(part.size for part in held) > piece_words and lines.is_first.any():
            *pieces, rest = _pieces(joined(held), piece_words)
            yield from pieces
            held = [rest]
    last = joined(held)
    if last.text and not last.text.endswith(b"\n\n"):
        last = last._replace(text=last.text + b"\n")  # so that another file can follow
    yield from _pieces(last, piece_words)


def _pieces(lines: Lines, piece_words: int) -> Iterator[Lines]:
    while len(firsts := np.flatnonzero(lines.is_first[piece_words:])):
        end = int(lines.spans[piece_words + firsts[0] - 1, -1]) + 1
        yield lines.part(0, end)._replace(continues=True)
        lines = lines.part(end)
    yield lines


def _scan(text: bytes, name: str, first_line: int) -> Lines:
    """Finds the words among whole lines, and takes the white space off the ends of each line."""
    text += b"\n" if text and not text.endswith(b"\n") else b""
    data = np.frombuffer(text, np.uint8)
    stops = np.flatnonzero(data - np.uint8(ord("\t")) < 2)  # the tab or the line break after each field
    last_stops = np.flatnonzero(data[stops] == ord("\n"))
    ends = stops[last_stops]
    starts = np.append(0, ends + 1)[:-1]
    if np.isin(data[np.append(starts, ends - 1)], list(b" \t")).any():
        return _scan(b"\n".join([line.strip() for line in text.split(b"\n")]), name, first_line)

    is_wrong = (ends > starts) & (data[starts] != ord("#"))
    rows = np.flatnonzero(is_wrong & (np.diff(last_stops, prepend=-1) == COLUMNS))
    after_id, after_form, after_xpos, before_misc = (stops[last_stops[rows] - back] for back in (9, 8, 5, 1))
    numbers, places = Strings.within(data, np.stack([starts[rows], after_id], axis=1)).distinct()
    roles = [match and match.lastgroup for match in map(_NUMBER.fullmatch, numbers)]
    is_first, is_later, is_no_word = (
        np.array([each == role for each in roles], np.bool_)[places] for role in ("first", "later", "no_word")
    )
    is_word = (is_first | is_later) & (after_form > after_id + 1)
    is_wrong[rows[is_word | is_no_word]] = False
    if is_wrong.any():
        raise InputError(
            f"{name}, line {first_line + is_wrong.argmax()}: this is not CoNLL-U, in which a word's line has "
            f"its number, its form and {COLUMNS - 2} more fields, with a tab between each two."
        )
    spans = np.stack([after_id + 1, after_xpos, before_misc + 1, ends[rows]], axis=1)
    return Lines(name, text, spans[is_word], is_first[is_word])


def words_of(lines: Lines, sizes: list[int]) -> Words:
    """The words of joined documents of these sizes."""
    distinct, word_kinds = Strings.within(np.frombuffer(lines.text, np.uint8), lines.spans[:, :2]).distinct()
    tabs = np.flatnonzero(distinct.data == ord("\t")).reshape(-1, 3)
    starts = np.column_stack([distinct.starts[:-1], tabs[:, :2] + 1])
    ends = np.column_stack([tabs[:, :2], distinct.starts[1:]])
    forms, lemmas, tag_names = (
        Strings.within(distinct.data, np.column_stack(edges)) for edges in zip(starts.T, ends.T, strict=True)
    )
    padded = forms.holding(MAY_BE_SPACE)  # spaCy makes tokens of spare white space
    forms = forms.replaced(padded, Strings.of(form.strip() or form for form in forms.take(padded)))
    padded = lemmas.holding(MAY_BE_SPACE + b"_")
    lemmas = lemmas.replaced(padded, Strings.of(map(_value, lemmas.take(padded))))
    tag_names, places = tag_names.distinct()
    tags = np.array(list(map(_tag, tag_names)), np.int8)[places]

    # Numbers mark sentences even where the empty lines are lost or doubled.
    edges = starts_of(np.array(sizes))
    sentence_starts = np.union1d(np.flatnonzero(lines.is_first), edges)
    return Words(
        Kinds(forms, tags, lemmas), word_kinds, sentence_starts, np.searchsorted(sentence_starts, edges)
    )


def _value(field: str) -> str:
    return "" if field.strip() == "_" else field.strip()


def _tag(fields: str) -> int:
    universal, penn = map(_value, fields.split("\t"))
    return tag_named(universal or penn) if universal or penn else NO_TAG

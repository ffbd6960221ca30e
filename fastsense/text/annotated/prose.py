"""Joins a file's tokens back into text as people write it."""

import re
from typing import NamedTuple

from fastsense.text.annotated.document import TREEBANK_MARKS, Document

_CLINGS_LEFT = re.compile(r"[.,;:?!%)\]}']|\.\.\.|n't|'(s|re|ve|ll|d|m)", re.IGNORECASE)
_CLINGS_RIGHT = frozenset("([{$#")
_ENDS_SENTENCE = re.compile(r"""[.?!]["')\]]*$""")


class Prose(NamedTuple):
    text: str
    spans: list[tuple[int, int]]  # where each word of the document is in the text


def to_prose(document: Document) -> Prose:
    """Sentences run on as in a paragraph, but one with no closing mark, such as a headline, ends it."""
    pieces: list[str] = []
    spans: list[tuple[int, int]] = []
    length, gap, in_quotes = 0, "", False
    for sentence in filter(None, document.sentences):
        last = len(sentence) - 1
        for position, word in enumerate(sentence):
            text = TREEBANK_MARKS.get(word.text, word.text)
            if text == '"':
                # Some sets write `` at both ends, so its place says more than its shape.
                in_quotes = word.text != "''" and position < last and (position == 0 or not in_quotes)
                clings_left, clings_right = not in_quotes, in_quotes
            else:
                clings_right = text in _CLINGS_RIGHT or word.text == "`"
                clings_left = not clings_right and bool(_CLINGS_LEFT.fullmatch(text))
            if clings_left and position:
                gap = ""
            pieces.append(gap + text)
            length += len(pieces[-1])
            spans.append((length - len(text), length))
            gap = "" if clings_right else " "
        gap = " " if _ENDS_SENTENCE.search("".join(pieces[-4:])) else "\n\n"
    return Prose("".join(pieces), spans)

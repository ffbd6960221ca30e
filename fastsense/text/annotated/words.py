"""A file's words as our tokens. Words repeat, so each distinct one is cut and looked up once."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, count
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from fastsense.arrays import Offsets, starts_of
from fastsense.inventory.inventory import Inventory
from fastsense.text.annotated.document import TREEBANK_MARKS, Document
from fastsense.text.given import GIVEN, Given, Lemma
from fastsense.text.tokenizer import from_sentences
from fastsense.text.tokens import Tag, Tokens

_POSSESSIVE = re.compile(r"(?<=\w)(?=['’]s(?: |$))|(?<=\ws)(?=['’](?: |$))", re.IGNORECASE)
_MAX_WIDTH = 255
_REMEMBERED = 1 << 17  # distinct words, from one block to the next


class _Cut(NamedTuple):
    texts: list[str]
    edges: list[int]  # where each starts and ends in the word's bytes


class Words:
    """All the words of some documents. A word is one token, or several if it holds spaces or a possessive."""

    def __init__(self, documents: Iterable[Document]) -> None:
        numbers: dict[tuple[str, Tag | None, str], int] = defaultdict(count().__next__)
        words, lengths, sentence_counts = array("q"), array("q"), array("q")
        for document in documents:
            sentences = list(filter(None, document.sentences))
            words.extend(map(numbers.__getitem__, map(itemgetter(0, 1, 2), chain.from_iterable(sentences))))
            lengths.extend(map(len, sentences))
            sentence_counts.append(len(sentences))
        self._kinds = list(numbers)  # the distinct words: text, tag and lemma
        self._cuts = list(map(_cut, map(itemgetter(0), self._kinds)))
        self._word_kinds = np.asarray(words)
        parts = list(map(itemgetter(0), self._cuts))
        part_counts = np.fromiter(map(len, parts), np.int64, len(parts))
        self._token_counts = part_counts[self._word_kinds]

        self.token_starts = starts_of(self._token_counts)  # per word
        self.sentence_starts = starts_of(np.asarray(lengths))  # into the words
        shifts = starts_of(part_counts)[self._word_kinds] - self.token_starts[:-1]
        self._token_parts = np.repeat(shifts, self._token_counts) + np.arange(self.token_starts[-1])
        spelt = from_sentences([[list(chain.from_iterable(parts))]])
        self.tokens = Tokens(
            spelt.forms,
            spelt.ids[self._token_parts],
            self.token_starts[self.sentence_starts],
            starts_of(np.asarray(sentence_counts)),
        )

    def given(self, inventory: Inventory, lemmas: Lemma = Lemma.FINAL) -> Given:
        records = b"".join([_given(*kind, lemmas, inventory) for kind in self._kinds])
        given: Given = np.frombuffer(records, GIVEN)[self._token_parts]
        return given

    def byte_starts(self) -> Offsets:
        """Where each word starts if one byte follows each, and where they all end."""
        sizes = np.fromiter(map(len, map(str.encode, map(itemgetter(0), self._kinds))), np.int64)
        return starts_of(sizes[self._word_kinds] + 1)

    def byte_spans(self, byte_starts: Offsets) -> Offsets:
        edges = np.fromiter(chain.from_iterable(map(itemgetter(1), self._cuts)), np.int64).reshape(-1, 2)
        spans: Offsets = edges[self._token_parts] + np.repeat(byte_starts[:-1], self._token_counts)[:, None]
        return spans


@lru_cache(_REMEMBERED)
def _cut(text: str) -> _Cut:
    parts = _POSSESSIVE.sub(" ", text).split() or [text]
    encoded, edges = text.encode(errors="replace"), [0]
    for part in (part.encode(errors="replace") for part in parts):
        start = encoded.index(part, edges[-1])
        edges += start, start + len(part)
    return _Cut([TREEBANK_MARKS.get(part, part) for part in parts], edges[1:])


@lru_cache(_REMEMBERED)
def _given(text: str, tag: Tag | None, lemma: str, lemmas: Lemma, inventory: Inventory) -> bytes:
    """The records of a word's tokens."""
    texts = _cut(text).texts
    records = np.zeros(len(texts), GIVEN)
    if tag is Tag.PROPN or (tag is not None and not lemma and len(texts) == 1):
        records[:] = True, tag, Lemma.ABSENT, 1, -1  # the analyser knows which names have senses
    elif tag is not None and lemma:
        entry = inventory.find_entry(lemma, tag) if len(texts) <= _MAX_WIDTH else -1
        width = len(texts)
        if width > 1 and texts[-1][0] in "'’" and "'" not in lemma:
            width -= 1  # "person's", labelled as "person"
        state = lemmas if width == 1 else Lemma.FINAL
        records[:width] = False, 0, state, 1, -1
        records[0] = True, tag, state, width if entry >= 0 else 1, entry
    return records.tobytes()

"""A file's words as our tokens. Words repeat, so each distinct one is cut and looked up once."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, count
from operator import itemgetter
from typing import NamedTuple, Self

import numpy as np

from fastsense.common.arrays import Counts, Ids, Offsets, SignedBytes, ranges, starts_of
from fastsense.common.strings import Strings
from fastsense.inventory.inventory import Inventory
from fastsense.text.annotated.document import TREEBANK_MARKS, Document
from fastsense.text.given import GIVEN, Given, Lemma
from fastsense.text.tokenizer import number_forms
from fastsense.text.tokens import Tag, Tokens

NO_TAG = -1
MAY_BE_SPACE = bytes([*range(ord(" ") + 1), *range(128, 256)])

_POSSESSIVE = re.compile(r"(?<=\w)(?=['’]s(?: |$))|(?<=\ws)(?=['’](?: |$))", re.IGNORECASE)
_MAX_WIDTH = 255
_MARKS, _PLAIN_MARKS = Strings.of(TREEBANK_MARKS), Strings.of(TREEBANK_MARKS.values())


class Kinds(NamedTuple):
    """The distinct words."""

    texts: Strings
    tags: SignedBytes  # a `Tag`, or NO_TAG
    lemmas: Strings


class Words:
    """All the words of some documents. A word is one token, or several if it holds spaces or a possessive."""

    def __init__(
        self, kinds: Kinds, word_kinds: Ids, sentence_starts: Offsets, document_starts: Offsets
    ) -> None:
        self.kinds, self.word_kinds = kinds, word_kinds
        self.sentence_starts = sentence_starts  # into the words
        self._part_counts, self._edges = _cut_all(
            kinds.texts
        )  # the parts of a kind are the tokens of its words
        self._token_counts = self._part_counts[word_kinds]
        self.token_starts = starts_of(self._token_counts)  # per word
        self._token_parts = ranges(starts_of(self._part_counts)[word_kinds], self._token_counts)

        spans = self._edges + np.repeat(kinds.texts.starts[:-1], self._part_counts)[:, None]
        self._parts = parts = Strings.within(kinds.texts.data, spans)
        marks = _MARKS.find_all(parts)
        parts = parts.replaced(
            np.flatnonzero(marks >= 0).astype(np.int32), _PLAIN_MARKS.subset(marks[marks >= 0])
        )
        spans = np.stack([parts.starts[:-1], parts.starts[1:]], axis=1).astype(np.int64)
        forms, ids = number_forms(parts.data, spans, verbatim=False)
        self.tokens = Tokens(
            forms, ids[self._token_parts], self.token_starts[sentence_starts], document_starts
        )

    @classmethod
    def of(cls, documents: Iterable[Document]) -> Self:
        numbers: dict[tuple[str, Tag | None, str], int] = defaultdict(count().__next__)
        words, lengths, sentence_counts = array("i"), array("q"), array("q")
        for document in documents:
            sentences = list(filter(None, document.sentences))
            words.extend(map(numbers.__getitem__, map(itemgetter(0, 1, 2), chain.from_iterable(sentences))))
            lengths.extend(map(len, sentences))
            sentence_counts.append(len(sentences))
        kinds = Kinds(
            Strings.of(map(itemgetter(0), numbers)),
            np.array([NO_TAG if tag is None else tag for _, tag, _ in numbers], np.int8),
            Strings.of(map(itemgetter(2), numbers)),
        )
        return cls(
            kinds, np.asarray(words), starts_of(np.asarray(lengths)), starts_of(np.asarray(sentence_counts))
        )

    def given(self, inventory: Inventory, state: Lemma = Lemma.FINAL) -> Given:
        _, tags, lemmas = self.kinds
        counts, part_starts = self._part_counts, starts_of(self._part_counts)
        # The analyser knows which names have senses.
        has_lemma = (np.diff(lemmas.starts) > 0) & (tags != NO_TAG) & (tags != Tag.PROPN)
        has_tag_alone = (tags == Tag.PROPN) | ((tags != NO_TAG) & ~has_lemma & (counts == 1))
        entries = _find_entries(inventory, lemmas, np.where(has_lemma & (counts <= _MAX_WIDTH), tags, NO_TAG))

        widths, long = counts.copy(), np.flatnonzero(has_lemma & (counts > 1))
        endings = zip(self._parts.take(part_starts[long + 1] - 1), lemmas.take(long), strict=True)
        # "person's", labelled as "person"
        widths[long] -= np.array([last[0] in "'’" and "'" not in lemma for last, lemma in endings], np.bool_)

        kinds = np.repeat(np.arange(len(counts)), counts)
        places = np.arange(len(kinds)) - part_starts[kinds]
        in_lemma = has_lemma[kinds] & (places < widths[kinds])
        leads = in_lemma & (places == 0)
        records = np.zeros(len(kinds), GIVEN)
        records["has_tag"] = leads | has_tag_alone[kinds]
        records["tag"] = np.where(records["has_tag"], tags[kinds], 0)
        records["lemma"] = np.where(in_lemma, np.where(widths[kinds] == 1, state, Lemma.FINAL), Lemma.ABSENT)
        is_known = in_lemma | records["has_tag"]
        records["width"] = np.where(leads & (entries[kinds] >= 0), widths[kinds], is_known)
        records["entry"] = np.where(leads, entries[kinds], np.where(is_known, -1, 0))
        given: Given = records.view(np.int64)[self._token_parts].view(GIVEN)  # records are slow to gather
        return given

    def spelt(self) -> Strings:
        """Each word with a space after it."""
        texts = self.kinds.texts
        spaced = np.insert(texts.data, texts.starts[1:].astype(np.int64), ord(" "))
        starts = (texts.starts + np.arange(len(texts) + 1)).astype(np.uint32)
        return Strings(spaced, starts).subset(self.word_kinds)

    def byte_spans(self, byte_starts: Offsets) -> Offsets:
        edges = self._edges.take(self._token_parts, axis=0)
        spans: Offsets = edges + np.repeat(byte_starts[:-1], self._token_counts)[:, None]
        return spans


def _cut_all(texts: Strings) -> tuple[Counts, Offsets]:
    """How many parts each text has, and where each part starts and ends in its text's bytes."""
    doubtful = texts.holding(MAY_BE_SPACE + b"'")
    cuts = list(map(_cut, texts.take(doubtful)))
    counts = np.ones(len(texts), np.int64)
    counts[doubtful] = [len(cut) // 2 for cut in cuts]
    edges = np.zeros((counts.sum(), 2), np.int64)
    edges[:, 1] = np.repeat(np.diff(texts.starts), counts)
    is_cut = np.repeat(np.bincount(doubtful, minlength=len(texts)) > 0, counts)
    edges[is_cut] = np.fromiter(chain.from_iterable(cuts), np.int64).reshape(-1, 2)
    return counts, edges


@lru_cache(1 << 17)
def _cut(text: str) -> list[int]:
    encoded, edges = text.encode(), [0]
    for part in map(str.encode, _POSSESSIVE.sub(" ", text).split() or [text]):
        start = encoded.index(part, edges[-1])
        edges += start, start + len(part)
    return edges[1:]


def _find_entries(inventory: Inventory, lemmas: Strings, tags: SignedBytes) -> Ids:
    """`Inventory.find_entry` for each. It is called only for lemmas whose gaps may need another spelling."""
    entries = np.full(len(lemmas), -1, np.int32)
    has_senses = (tags >= Tag.NOUN) & (tags <= Tag.ADV)
    for spellings in lemmas, lemmas.lowered:
        found = inventory.lemmas.find_all(spellings)
        new = has_senses & (entries < 0) & (found >= 0)
        entries[new] = inventory.tagged_entries[found[new], tags[new]]
    doubtful = lemmas.holding(MAY_BE_SPACE + b"-_")
    doubtful = doubtful[has_senses[doubtful] & (entries[doubtful] < 0)]
    entries[doubtful] = list(map(inventory.find_entry, lemmas.take(doubtful), tags[doubtful].tolist()))
    return entries

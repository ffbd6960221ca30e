"""The one representation of text, which goes from every reader to every trainer and disambiguator."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from fastsense.common.arrays import Bytes, Ids, Offsets
from fastsense.common.strings import Strings


@dataclass(frozen=True, eq=False)
class Tokens:
    """Documents as flat arrays, which may be memory maps. No sentence is empty; a document may be."""

    forms: Strings  # the distinct spellings: normalised, but with their letter case
    ids: Ids  # per token, its form
    sentence_starts: Offsets  # into `ids`; one more than there are sentences
    document_starts: Offsets  # into the sentences; one more than there are documents
    spans: Offsets | None = None  # (tokens, 2): start and end, in code points of the document as given
    byte_spans: Offsets | None = None  # the same, in bytes of `Documents.utf8`
    given: NDArray[np.void] | None = None  # per token, the tag and lemma that its file gave: see given.py

    def __len__(self) -> int:
        return len(self.ids)

    def slices(self, size: int) -> Iterator["Tokens"]:
        """Views of at most `size` tokens that cover all the tokens in order, without spans or empty ends.

        Each ends with a document if it can, else with a sentence, else in the middle of one.
        """
        sentences, documents = self.sentence_starts, self.document_starts
        start = 0
        while start < len(self):
            end = min(start + size, len(self))
            sentence = np.searchsorted(sentences, end, "right") - 1
            document = np.searchsorted(documents, sentence, "right") - 1
            end = next(
                int(at) for at in (sentences[documents[document]], sentences[sentence], end) if at > start
            )
            first, last = np.searchsorted(sentences, start, "right") - 1, np.searchsorted(sentences, end)
            held = slice(np.searchsorted(documents, first, "right") - 1, np.searchsorted(documents, last) + 1)
            yield Tokens(
                self.forms,
                self.ids[start:end],
                np.clip(sentences[first : last + 1], start, end) - start,
                np.clip(documents[held], first, last) - first,
                given=None if self.given is None else self.given[start:end],
            )
            start = end


class Tag(IntEnum):
    """Parts of speech. The first four are the ones that have senses."""

    NOUN = 0
    VERB = 1
    ADJ = 2
    ADV = 3
    PROPN = 4
    AUX = 5
    PRON = 6
    DET = 7
    ADP = 8
    NUM = 9
    CONJ = 10
    PART = 11
    PUNCT = 12
    OTHER = 13


@dataclass(frozen=True, eq=False)
class Analysis:
    """Tokens with their parts of speech and lemmas, whether we found them or a file gave them."""

    tokens: Tokens
    tags: Bytes  # per token, a `Tag`
    entries: Ids  # per token, the inventory entry (a lemma in one part of speech) that starts there, or -1
    widths: Bytes  # per token, how many tokens that entry covers; 1 unless it is a multiword lemma

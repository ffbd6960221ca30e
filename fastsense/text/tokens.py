"""The one representation of text, which goes from every reader to every trainer and disambiguator."""

from dataclasses import dataclass
from enum import IntEnum

from fastsense.arrays import Bytes, Ids, Offsets
from fastsense.strings import Strings


@dataclass(frozen=True, eq=False)
class Tokens:
    """Documents as flat arrays, which may be memory maps. No sentence is empty; a document may be."""

    forms: Strings  # the distinct spellings: normalised, but with their letter case
    ids: Ids  # per token, its form
    sentence_starts: Offsets  # into `ids`; one more than there are sentences
    document_starts: Offsets  # into the sentences; one more than there are documents
    spans: Offsets | None = None  # (tokens, 2): start and end, in code points of the document as given

    def __len__(self) -> int:
        return len(self.ids)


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

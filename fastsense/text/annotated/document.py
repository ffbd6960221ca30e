"""What every reader of annotated text yields. Nothing here knows an inventory."""

from enum import IntEnum
from typing import NamedTuple

from fastsense.text.tokens import Tag

# The Penn Treebank's stand-ins for quotes and brackets.
TREEBANK_MARKS = {"``": '"', "''": '"', "`": "'"} | {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
}


class Word(NamedTuple):
    """One token as its file has it. Spaces part the words of a multiword token, such as "took place"."""

    text: str
    tag: Tag | None = None  # None if the file does not say
    lemma: str = ""
    id: str = ""  # not empty if the word is an instance: one whose sense is given or asked for
    keys: tuple[str, ...] = ()  # its right senses
    is_name: bool = False  # SemCor labels a name with a class, such as person, in place of its own lemma


class Source(IntEnum):
    """Where labels come from. Sources differ in their habits, so a trainer may weigh them apart."""

    SEMCOR = 0
    GLOSSES = 1
    OTHER = 2


class Document(NamedTuple):
    id: str
    sentences: list[list[Word]]
    source: Source = Source.OTHER
    synset: int = -1  # for a gloss, its synset's place in WordNet 3.0: nouns, verbs, adjectives, adverbs
    continues: bool = False  # whether this is a piece of a long document, and not the last

    @property
    def size(self) -> int:
        return sum(map(len, self.sentences))

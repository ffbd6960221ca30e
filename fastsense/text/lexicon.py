"""What the lemmatiser knows of an inventory: how common each entry is, and whether it is a name."""

from enum import IntFlag
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fastsense._native.analyzer import Lexicon
from fastsense.common.arrays import ArrayFolder, Bytes, Ids
from fastsense.common.strings import Strings
from fastsense.inventory.inventory import Inventory, Relation, SenseFlag
from fastsense.text import function_words
from fastsense.text.tokens import Tag

TAGGER_FOLDER = Path(__file__).parents[1] / "data" / "tagger"
PERSON_LEXFILE = 18  # noun.person
ACRONYMS = ("us", "it", "who")  # function words that are names when written in capitals
TITLES = ("mr", "mr.", "mrs", "mrs.", "ms", "ms.", "dr", "dr.", "prof.")


class EntryKind(IntFlag):
    """As in csrc/analysis/lexicon.h."""

    COMMON = 1  # some sense is written in lower case
    NAMED = 2  # some sense is written with a capital
    MOSTLY_NAMED = 4  # the first one is
    SOMEONE = 8  # some sense is a particular person
    ANYONE = 16  # a name that many people bear, so WordNet's bearers are unlikely to be meant
    OFTEN_A_NAME = 32  # see fastsense/data/names.py


class WordKind(IntFlag):
    """As in csrc/analysis/lexicon.h."""

    FUNCTION_WORD = 1
    ONLY_ENGLISH = 2
    FOREIGN = 4
    TITLE = 8
    SENSELESS = 16
    ACRONYM = 32


@lru_cache(maxsize=4)
def lexicon_of(inventory: Inventory) -> Lexicon:
    totals = np.concatenate([[0], np.cumsum(inventory.sense_counts)])
    counts = np.minimum(np.diff(totals[inventory.entry_starts]), 2**16 - 1).astype(np.uint16)
    words = _word_kinds()
    word_kinds = np.array(list(words.values()), np.uint8)
    return Lexicon(inventory, counts, _entry_kinds(inventory), Strings.of(words), word_kinds)


def are_instances(inventory: Inventory, synsets: Ids) -> NDArray[np.bool_]:
    """Whether each synset is a particular person, place or thing."""
    pointers = np.flatnonzero(inventory.relation_kinds == Relation.INSTANCE_HYPERNYM.value)
    instances = np.zeros(len(inventory.synset_lexfiles), np.bool_)
    instances[np.searchsorted(inventory.relation_starts, pointers.astype(np.int32), "right") - 1] = True
    return instances[synsets]


def _word_kinds() -> dict[str, int]:
    lists = {
        WordKind.FUNCTION_WORD: function_words.NEVER_NOUNS,
        WordKind.ONLY_ENGLISH: function_words.NEVER_NOUNS - function_words.SHARED_WITH_OTHER_LANGUAGES,
        WordKind.FOREIGN: function_words.FOREIGN_FUNCTION_WORDS,
        WordKind.TITLE: TITLES,
        WordKind.SENSELESS: function_words.SENSELESS,
        WordKind.ACRONYM: ACRONYMS,
    }
    kinds: dict[str, int] = {}
    for kind, words in lists.items():
        kinds |= {word: kinds.get(word, 0) | kind.value for word in words}
    return kinds


def _entry_kinds(inventory: Inventory) -> Bytes:
    kinds = np.zeros(len(inventory.entry_lemmas), np.uint8)
    kinds[inventory.sense_entries[(inventory.sense_flags & SenseFlag.NAME.value) == 0]] = EntryKind.COMMON
    kinds[inventory.sense_capitals[inventory.entry_starts[:-1]]] |= EntryKind.MOSTLY_NAMED.value

    names = np.flatnonzero(inventory.sense_capitals)
    entries, synsets = inventory.sense_entries[names], inventory.sense_synsets[names]
    people = (inventory.synset_lexfiles[synsets] == PERSON_LEXFILE) & are_instances(inventory, synsets)
    is_first = np.diff(entries, prepend=-1) != 0
    # "Shakespeare" and "Einstein" were seen in the tagged corpus, and have no namesake in WordNet.
    famous = (inventory.sense_counts[names] > 0) & (
        np.bincount(entries[people], minlength=len(kinds))[entries] == 1
    )
    kinds[entries] |= EntryKind.NAMED.value
    kinds[entries[people]] |= EntryKind.SOMEONE.value
    kinds[entries[people & is_first & ~famous]] |= EntryKind.ANYONE.value
    lemmas = inventory.lemmas.find_all(Strings.read(ArrayFolder(TAGGER_FOLDER), "names"))
    nouns = inventory.lemma_entries[lemmas[lemmas >= 0], Tag.NOUN]
    kinds[nouns[nouns >= 0]] |= EntryKind.OFTEN_A_NAME.value
    return kinds

"""A sense inventory as flat arrays.

An entry is a lemma in one part of speech, a sense is an entry in one synset, and a synset is a meaning.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields
from enum import IntEnum, IntFlag
from itertools import product
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fastsense.common.arrays import ArrayFolder, Arrays, Bytes, Ids
from fastsense.common.caching import cached_property
from fastsense.common.strings import Strings
from fastsense.inventory.packing import Tails, read_narrowed
from fastsense.inventory.wording import Wording
from fastsense.text.tokens import Tag

POS_LETTERS = "nvar"  # WordNet's letter for each of the tags that have senses
FILE_ENDINGS = ("noun", "verb", "adj", "adv")  # and the ending of its files
POS_OF_LETTER = {letter: Tag(pos) for pos, letter in enumerate(POS_LETTERS)} | {"s": Tag.ADJ}
FINGERPRINT_BYTES = 8
MAX_RESPELT_WORDS = 6  # each gap between words doubles the spellings that `find_entry` tries


class Relation(IntEnum):
    """What the target of a pointer is to its source. Pointers between lemmas count for their synsets."""

    HYPERNYM = 0
    INSTANCE_HYPERNYM = 1
    HYPONYM = 2
    INSTANCE_HYPONYM = 3
    MEMBER_HOLONYM = 4
    SUBSTANCE_HOLONYM = 5
    PART_HOLONYM = 6
    MEMBER_MERONYM = 7
    SUBSTANCE_MERONYM = 8
    PART_MERONYM = 9
    TOPIC_DOMAIN = 10
    IN_TOPIC_DOMAIN = 11
    REGION_DOMAIN = 12
    IN_REGION_DOMAIN = 13
    USAGE_DOMAIN = 14
    IN_USAGE_DOMAIN = 15
    ATTRIBUTE = 16
    ENTAILMENT = 17
    CAUSE = 18
    ALSO_SEE = 19
    VERB_GROUP = 20
    SIMILAR_TO = 21
    ANTONYM = 22
    DERIVATIONALLY_RELATED_FORM = 23
    PERTAINYM = 24


class SenseFlag(IntFlag):
    CAPITAL = 1  # the lemma is written with a capital in this sense
    NAME = 2  # and never without one ("Earth" is also "earth")
    KEY_HAS_LEMMA = 4  # the sense key is the lemma and the tail, not the tail alone


@dataclass(frozen=True, eq=False)
class Inventory:
    lemmas: Strings  # lower case but for case-sensitive terms, with underscores for spaces; sorted

    entry_lemmas: Ids  # ascending
    entry_pos: Bytes  # a `Tag` from NOUN to ADV; satellites are ADJ
    entry_starts: Ids  # entry e has the senses entry_starts[e]:entry_starts[e + 1], in the source's order

    sense_synsets: Ids
    sense_counts: NDArray[np.int32]  # how often the sense was tagged in the source's corpus
    sense_flags: Bytes  # `SenseFlag`s
    sense_key_tails: Tails

    synset_lexfiles: Bytes  # the number of the lexicographer file
    synset_name_lemmas: Ids  # the lemma that the synset's name starts with, or -1
    synset_name_tails: Tails

    gloss_words: Strings  # lower-case content words of definitions and examples
    gloss_starts: Ids  # per synset, into `gloss_word_ids`
    gloss_word_ids: NDArray[Any]  # as stored; `gloss_ids` is the same as int32

    relation_starts: Ids  # per synset; its pointers are sorted by kind, so a hypernym comes first
    relation_targets: Ids
    relation_kinds: Bytes  # a `Relation`

    exception_forms: Strings  # irregular forms, sorted, one row for each of their lemmas
    exception_pos: Bytes
    exception_entries: Ids  # -1 where the row only says that the rules do not apply ("his" is not "hi")

    digest: Bytes
    wording: Wording | None = None

    @classmethod
    def read(cls, path: Path | ArrayFolder, worded: bool = False) -> Self:
        folder = path if isinstance(path, ArrayFolder) else ArrayFolder(path)
        lemmas = Strings.read(folder, "lemmas")
        entry_lemmas = folder.read_ids("entry_lemmas", np.int32, None, below=len(lemmas))
        if (entry_lemmas[1:] < entry_lemmas[:-1]).any():
            raise folder.damaged("entry_lemmas", "it is out of order")
        synset_lexfiles = folder.read("synset_lexfiles", np.uint8, None)
        entries, synsets = len(entry_lemmas), len(synset_lexfiles)
        sense_synsets = folder.read_ids("sense_synsets", np.int32, None, below=synsets)
        senses = len(sense_synsets)
        entry_starts = folder.read_starts("entry_starts", np.int32, entries, senses)
        if (entry_starts[1:] == entry_starts[:-1]).any():
            raise folder.damaged("entry_starts", "an entry has no sense")
        gloss_words = Strings.read(folder, "gloss_words")
        gloss_word_ids = read_narrowed(folder, "gloss_word_ids", None, gloss_words)
        targets = folder.read_ids("relation_targets", np.int32, None, below=synsets)
        exception_forms = Strings.read(folder, "exception_forms")
        exceptions = len(exception_forms)
        return cls(
            lemmas=lemmas,
            entry_lemmas=entry_lemmas,
            entry_pos=folder.read_ids("entry_pos", np.uint8, entries, below=len(POS_LETTERS)),
            entry_starts=entry_starts,
            sense_synsets=sense_synsets,
            sense_counts=folder.read_ids("sense_counts", np.int32, senses, below=2**31),
            sense_flags=folder.read("sense_flags", np.uint8, senses),
            sense_key_tails=Tails.read(folder, "sense_key_tails", senses),
            synset_lexfiles=synset_lexfiles,
            synset_name_lemmas=folder.read_ids(
                "synset_name_lemmas", np.int32, synsets, below=len(lemmas), optional=True
            ),
            synset_name_tails=Tails.read(folder, "synset_name_tails", synsets),
            gloss_words=gloss_words,
            gloss_starts=folder.read_starts("gloss_starts", np.int32, synsets, len(gloss_word_ids)),
            gloss_word_ids=gloss_word_ids,
            relation_starts=folder.read_starts("relation_starts", np.int32, synsets, len(targets)),
            relation_targets=targets,
            relation_kinds=folder.read_ids("relation_kinds", np.uint8, len(targets), below=len(Relation)),
            exception_forms=exception_forms,
            exception_pos=folder.read_ids("exception_pos", np.uint8, exceptions, below=len(POS_LETTERS)),
            exception_entries=folder.read_ids(
                "exception_entries", np.int32, exceptions, below=entries, optional=True
            ),
            digest=folder.read("digest", np.uint8, FINGERPRINT_BYTES),
            wording=Wording.read(folder, synsets, entries) if worded else None,
        )

    def arrays(self) -> Arrays:
        arrays: dict[str, NDArray[Any]] = {}
        for field in fields(self):
            value = getattr(self, field.name)
            if value is not None:
                arrays |= {field.name: value} if isinstance(value, np.ndarray) else value.arrays(field.name)
        return arrays

    @property
    def fingerprint(self) -> str:
        """A short hash of the sense keys in order. Inventories that share it share their sense ids."""
        return self.digest.tobytes().hex()

    @property
    def is_literal(self) -> bool:
        """Whether entries are found by their spelling alone, and their senses come in no useful order.

        So it is with a glossary, and with a wordnet of another language than English.
        """
        return self.wording is not None and len(self.wording.terms) > 0

    @cached_property
    def sense_entries(self) -> Ids:
        return np.repeat(np.arange(len(self.entry_lemmas), dtype=np.int32), np.diff(self.entry_starts))

    @cached_property
    def sense_capitals(self) -> NDArray[np.bool_]:
        """Per sense, whether its lemma is written with a capital."""
        return self._flagged(SenseFlag.CAPITAL)

    @cached_property
    def sense_keys(self) -> Strings:
        lemma_ids = np.where(
            self._flagged(SenseFlag.KEY_HAS_LEMMA), self.entry_lemmas[self.sense_entries], -1
        )
        return self.sense_key_tails.after(self.lemmas, lemma_ids)

    @cached_property
    def first_with_key(self) -> Ids:
        """Per sense, the first that has its key. A glossary's synonyms share theirs."""
        return self.sense_keys.find_all(self.sense_keys)

    @cached_property
    def synset_names(self) -> Strings:
        return self.synset_name_tails.after(self.lemmas, self.synset_name_lemmas)

    @cached_property
    def gloss_ids(self) -> Ids:
        """Synset s has the set of `gloss_words` at gloss_ids[gloss_starts[s]:gloss_starts[s + 1]]."""
        return self.gloss_word_ids.astype(np.int32)

    @cached_property
    def lemma_entries(self) -> Ids:
        """(lemmas, 4): the lemma's entry in each part of speech, or -1."""
        table = np.full((len(self.lemmas), len(POS_LETTERS)), -1, np.int32)
        table[self.entry_lemmas, self.entry_pos] = np.arange(len(self.entry_lemmas), dtype=np.int32)
        return table

    @cached_property
    def tagged_entries(self) -> Ids:
        """`lemma_entries` for looking up a tagged word. A literal term is found whatever its tag."""
        table = self.lemma_entries
        return np.where(table < 0, table.max(axis=1, keepdims=True), table) if self.is_literal else table

    def senses(self, entry: int) -> range:
        return range(self.entry_starts[entry], self.entry_starts[entry + 1])

    def find_entry(self, lemma: str, pos: int) -> int:
        """The entry, or -1. Letter case and the choice of space, hyphen or underscore do not matter."""
        if not 0 <= pos < len(POS_LETTERS):
            return -1
        for spelling in _spellings(lemma):
            found = self.lemmas.find(spelling)
            if found >= 0 and self.tagged_entries[found, pos] >= 0:
                return int(self.tagged_entries[found, pos])
        return -1

    def find_sense(self, key_or_name: str) -> int:
        """The sense with this key, or the one that a name such as `bank.n.01` means, or -1."""
        key = normalised_key(key_or_name)
        for spelling in (key_or_name, key, key.replace("%3:", "%5:")):
            if (sense := self.sense_keys.find(spelling)) >= 0:
                return sense
        return self._find_named(key)

    def find_senses(self, keys: Iterable[str]) -> Ids:
        """`find_sense` for many keys at once."""
        wanted = Strings.of(keys)
        senses = self.sense_keys.find_all(wanted)
        missed = np.flatnonzero(senses < 0)
        odd_keys = wanted.take(missed)
        found = {key: self.find_sense(key) for key in set(odd_keys)}
        senses[missed] = [found[key] for key in odd_keys]
        return senses

    def within_entries(self, senses: Ids, entries: Ids) -> Ids:
        """Row by row, the entry's sense with this sense's key, or -1. A glossary's synonyms share keys."""
        found = np.where((senses >= 0) & (self.sense_entries[senses] == entries), senses, -1)
        for row in np.flatnonzero((found < 0) & (senses >= 0) & (entries >= 0) & self.is_literal).tolist():
            shared = (own for own in self.senses(entries[row]) if self.first_with_key[own] == senses[row])
            found[row] = next(shared, -1)
        return found

    def _flagged(self, flag: SenseFlag) -> NDArray[np.bool_]:
        return (self.sense_flags & flag.value).astype(np.bool_)

    def _find_named(self, name: str) -> int:
        parts = re.fullmatch(r"(.+)\.([nvars])\.([0-9]{1,4})", name)
        entry = self.find_entry(parts[1], POS_OF_LETTER[parts[2]]) if parts else -1
        if not parts or entry < 0:
            return -1
        senses = list(self.senses(entry))
        if parts[2] == "s":  # NLTK numbers a lemma's satellites among themselves
            senses = [sense for sense in senses if "%5:" in self.sense_keys[sense]]
        number = int(parts[3])
        return senses[number - 1] if 1 <= number <= len(senses) else -1


def normalised_key(key: str) -> str:
    """A sense key in lower case, without the position marker that some files leave on a satellite's head."""
    return re.sub(r"\((a|p|ip)\)", "", key.strip().lower())


def _spellings(lemma: str) -> Iterable[str]:
    yield "_".join(lemma.split())  # a case-sensitive term
    written = "_".join(lemma.lower().split())
    yield written
    first, *rest = re.split(r"[_-]", written)
    if 0 < len(rest) < MAX_RESPELT_WORDS:
        for gaps in product("_-", repeat=len(rest)):
            yield first + "".join(gap + word for gap, word in zip(gaps, rest, strict=True))

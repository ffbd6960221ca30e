"""The text that a user's own inventory carries with it, and the bundled one does without."""

from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np

from fastsense.common.arrays import ArrayFolder, Arrays, Bytes, Ids
from fastsense.common.strings import Strings

Terms: TypeAlias = dict[tuple[str, bool], int]  # the entry of each spelling, with whether its case matters


@dataclass(frozen=True, eq=False)
class Wording:
    definitions: Strings  # per synset
    terms: Strings  # what to look for in a text; none if the English analyser finds the entries
    term_entries: Ids
    term_cased: Bytes  # 1 where letter case must match

    @classmethod
    def of(cls, definitions: Strings, terms: Terms) -> Self:
        entries, cased = np.array(list(terms.values()), np.int32), [cased for _, cased in terms]
        return cls(definitions, Strings.of(term for term, _ in terms), entries, np.array(cased, np.uint8))

    @classmethod
    def read(cls, folder: ArrayFolder, synsets: int, entries: int) -> Self:
        terms = Strings.read(folder, "wording_terms")
        return cls(
            Strings.read(folder, "wording_definitions", synsets),
            terms,
            folder.read_ids("wording_term_entries", np.int32, len(terms), below=entries),
            folder.read_ids("wording_term_cased", np.uint8, len(terms), below=2),
        )

    def arrays(self, name: str) -> Arrays:
        return {
            **self.definitions.arrays(f"{name}_definitions"),
            **self.terms.arrays(f"{name}_terms"),
            f"{name}_term_entries": self.term_entries,
            f"{name}_term_cased": self.term_cased,
        }

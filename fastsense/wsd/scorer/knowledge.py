"""The half of a scorer that comes from plain text and glosses, and that labelled text leaves as it is."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fastsense._native.scorer import CUES, SYNTAX_DIM, TOPIC_DIM
from fastsense.common.arrays import ArrayFolder, Arrays, Bytes, Floats, Ids, SignedBytes
from fastsense.common.strings import Strings
from fastsense.embedding.words import Vocabulary
from fastsense.inventory.inventory import POS_LETTERS, Inventory
from fastsense.wsd.scorer.tables import Quantised, read_finite


class Evidence(IntEnum):
    """What speaks for a sense besides the network and the prior. Mirrors csrc/wsd/scorer/scorer.h."""

    SIDES = 0  # the cosines of its gloss with the words to the left, and with those to the right
    PASSAGE = 1  # with five sentences
    DOCUMENT = 2
    WORD = 3  # with the target itself
    BEST_WORD = 4  # with the one word nearby that fits it best
    CUES = 5  # the words nearby that are in its gloss
    CAPITAL = 6  # it is written with a capital, and the target is not


@dataclass(frozen=True, eq=False)
class Knowledge:
    inventory: Inventory
    vocabulary: Vocabulary

    # Per word, and then one row of zeros for every unknown word.
    topics: Quantised  # unit vectors of what the word is about
    syntax: SignedBytes  # unit vectors of what stands next to it, times INPUT_STEPS
    weights: Floats  # in a sum of topics; zero for function words and punctuation
    classes: Bytes  # a common function word's own class, or else 0

    glosses: Quantised  # per synset, a unit vector among the topics
    rival_rows: Ids  # per synset, its row of `cues` and `Scorer.outputs`; -1 if no ambiguous word has it
    cues: NDArray[np.uint16]  # the rarest words of a gloss and its lemmas, padded with the unknown word
    evidence: Floats  # (parts of speech, kinds): the weight of each kind of `Evidence`

    @classmethod
    def read(cls, folder: ArrayFolder, inventory: Inventory) -> Self:
        strings = Strings.read(folder, "words")
        rows, synsets = len(strings) + 1, len(inventory.synset_lexfiles)
        cues = folder.read("cues", np.uint16, None, CUES)
        return cls(
            inventory,
            Vocabulary(strings, folder.read("counts", np.int64, len(strings))),
            topics=Quantised.read(folder, "topics", rows, TOPIC_DIM),
            syntax=folder.read("syntax", np.int8, rows, SYNTAX_DIM),
            weights=read_finite(folder, "weights", rows),
            classes=folder.read("classes", np.uint8, rows),
            glosses=Quantised.read(folder, "glosses", synsets, TOPIC_DIM),
            rival_rows=folder.read_ids("rival_rows", np.int32, synsets, below=len(cues), optional=True),
            cues=cues,
            evidence=read_finite(folder, "evidence", len(POS_LETTERS), len(Evidence)),
        )

    def arrays(self) -> Arrays:
        plain = ("syntax", "weights", "classes", "rival_rows", "cues", "evidence")
        return {
            **self.vocabulary.strings.arrays("words"),
            "counts": self.vocabulary.counts,
            **self.topics.arrays("topics"),
            **self.glosses.arrays("glosses"),
            **{name: getattr(self, name) for name in plain},
        }

"""Parts of speech and lemmas for tokens. docs/language-data.md gives the rules.

A token tagged `Tag.PROPN` has an entry only if that entry has senses written with a capital
(`Inventory.sense_capitals`), and only those senses can be meant. Any other token can mean any of its entry's.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fastsense._native import analyzer as native
from fastsense.common.arrays import ArrayFolder, Arrays
from fastsense.common.strings import Strings
from fastsense.inventory import bundled
from fastsense.inventory.inventory import Inventory
from fastsense.text.given import overlay
from fastsense.text.lexicon import TAGGER_FOLDER, lexicon_of
from fastsense.text.terms import PreparedTerms, TermFinder
from fastsense.text.tokens import Analysis, Tokens


@dataclass(frozen=True, eq=False)
class PosTagger:
    """The weights behind the analyser's choices, and the WordNet that its features come from."""

    weights: NDArray[np.int8]
    wordnet: Inventory

    @classmethod
    def read(cls, folder: Path, wordnet: Inventory) -> Self:
        return cls(ArrayFolder(folder).read("weights", np.int8, *native.WEIGHTS_SHAPE), wordnet)

    def arrays(self) -> Arrays:
        return {"weights": self.weights}


@cache
def bundled_tagger() -> PosTagger:
    return PosTagger.read(TAGGER_FOLDER, bundled())


@dataclass(frozen=True, eq=False)
class PreparedForms:
    """An analyser for any tokens that have these forms. Threads can share it."""

    forms: Strings
    table: native.Forms

    def analyze(self, tokens: Tokens) -> Analysis:
        if tokens.forms is not self.forms:
            raise ValueError("these tokens have other forms than the ones that were prepared")
        found = Analysis(tokens, *self.table.analyze(tokens.ids, tokens.sentence_starts))
        return found if tokens.given is None else overlay(found, tokens.given)


class Analyzer:
    """Finds the entries of any inventory in English text. Each sentence is analysed on its own.

    Those of a literal inventory are found by their spelling instead, in any language.
    """

    def __init__(self, inventory: Inventory, tagger: PosTagger | None = None) -> None:
        self._terms = TermFinder(inventory.wording) if inventory.wording and inventory.is_literal else None
        if self._terms:
            return
        tagger = tagger or bundled_tagger()
        self._weights = tagger.weights
        self._wordnet = lexicon_of(tagger.wordnet)
        self._wanted = lexicon_of(inventory)

    def prepare(self, forms: Strings) -> PreparedForms | PreparedTerms:
        """Does the work that depends only on the forms, once for all the slices of a corpus."""
        if self._terms:
            return self._terms.prepare(forms)
        return PreparedForms(
            forms, native.Forms(forms, forms.lowered, self._weights, self._wordnet, self._wanted)
        )

    def analyze(self, tokens: Tokens) -> Analysis:
        return self.prepare(tokens.forms).analyze(tokens)

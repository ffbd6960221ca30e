"""Learns from a model's own dictionary how to read a definition.

A definition's words lean towards the language of dictionaries ("a person who", "the act of"). Where a noun
has both a gloss and a vector, the two show how to correct that.
"""

from dataclasses import replace

import numpy as np

from fastsense.common.arrays import Ids
from fastsense.embedding.geometry import TINY, lengths
from fastsense.inventory.inventory import Inventory
from fastsense.text.tokens import Tag
from fastsense.wsd.terms.meanings import Meanings

FEWEST_NOUNS = 4000  # a map from fewer would add more noise than it removes
MOST_NOUNS = 8000
RIDGE = 10


def with_gloss_map(meanings: Meanings, inventory: Inventory) -> Meanings:
    senses, rows = defined_nouns(meanings, inventory)
    if len(senses) < FEWEST_NOUNS:
        return meanings
    glosses, nouns = meanings.glosses(inventory, senses), meanings.space.place(meanings.words, rows)
    fitted = np.linalg.solve(glosses.T @ glosses + RIDGE * np.eye(meanings.words.dim), glosses.T @ nouns)
    fitted = fitted.astype(np.float32)
    scale = lengths(glosses).sum() / (lengths(glosses @ fitted).sum() + TINY)  # means keep their usual length
    return replace(meanings, gloss_map=fitted * scale)


def defined_nouns(meanings: Meanings, inventory: Inventory) -> tuple[Ids, Ids]:
    """The first senses and the words' rows of the most frequent common nouns that are nothing but nouns."""
    lemmas = inventory.lemmas.find_all(meanings.words.vocabulary.strings)
    rows = np.flatnonzero(lemmas >= 0)
    found = inventory.lemma_entries[lemmas[rows]]
    is_noun = (found[:, Tag.NOUN] >= 0) & (np.count_nonzero(found >= 0, axis=1) == 1)
    rows, senses = rows[is_noun], inventory.entry_starts[found[is_noun, Tag.NOUN]]
    kept = np.flatnonzero(~inventory.sense_capitals[senses])[:MOST_NOUNS]
    return senses[kept], rows[kept].astype(np.int32)

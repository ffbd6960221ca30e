"""Sense vectors from definitions and examples alone."""

import logging
import os
from pathlib import Path

import numpy as np

from fastsense.arrays import Counts, Floats
from fastsense.embedding.geometry import chunks, normalise
from fastsense.embedding.senses import SenseVectors
from fastsense.embedding.words import WordVectors
from fastsense.errors import InputError, SettingsError
from fastsense.inventory.glossary import read_glossary
from fastsense.inventory.inventory import Inventory
from fastsense.text.annotated.labelled import Labelled
from fastsense.text.annotated.sources import LabelledPaths, labelled_paths, read_labelled
from fastsense.wsd.terms.layer import Layer
from fastsense.wsd.terms.meanings import Meanings, add_rows, members, places_of

EXAMPLE_WEIGHT = 0.4  # of each example's context, against 1 for the definition
RELATIVE_WEIGHT = 0.5  # of a sense's synonyms, and of the synsets that it points to
MARGIN = 0.1  # for s2c and l2r


def starting_vectors(meanings: Meanings, inventory: Inventory, labelled: Labelled | None) -> Floats:
    """Per sense, a unit vector, or zero if none of its words has one."""
    senses = np.arange(len(inventory.sense_synsets), dtype=np.int32)
    glosses = meanings.glosses(inventory, senses)
    vectors = normalise(glosses + RELATIVE_WEIGHT * _relatives(meanings, inventory, glosses))
    if labelled:
        tokens, positions = labelled.analysis.tokens, labelled.positions[labelled.gold_instances]
        places = places_of(tokens, positions, labelled.analysis.widths[positions])
        row_of_form = meanings.rows_of(tokens.forms)
        for chunk in chunks(len(places)):
            contexts = meanings.contexts(tokens, row_of_form, places[chunk])
            add_rows(vectors, labelled.gold[chunk], EXAMPLE_WEIGHT * contexts)
    return normalise(vectors)


def _relatives(meanings: Meanings, inventory: Inventory, glosses: Floats) -> Floats:
    """Many wordnets have no definitions in their own language, and then these are all that there is."""
    synsets, owners = len(inventory.synset_lexfiles), inventory.sense_synsets
    rows = meanings.rows_of(inventory.lemmas)[inventory.entry_lemmas[inventory.sense_entries]]
    names, own = np.zeros((synsets, glosses.shape[1]), np.float32), np.zeros_like(glosses)
    meanings.add_words(own, np.arange(len(own)), rows)
    # Only a synonym with no other sense tells which is meant.
    own *= (np.diff(inventory.entry_starts) == 1)[inventory.sense_entries, None]
    for chunk in chunks(len(own)):
        add_rows(names, owners[chunk], own[chunk])
    described = names.copy()
    described[owners] += glosses
    normalise(described)
    around = np.zeros_like(names)
    for chunk in chunks(synsets):
        sources, pointers = members(inventory.relation_starts, np.arange(chunk.start, chunk.stop))
        add_rows(around[chunk], sources, described[inventory.relation_targets[pointers]])
    relatives: Floats = normalise(names[owners] - own) + normalise(around)[owners]
    return relatives


def sense_table(meanings: Meanings, inventory: Inventory, vectors: Floats, counts: Counts) -> SenseVectors:
    """A row for each key, from vectors and counts per sense."""
    is_first = inventory.first_with_key == np.arange(len(vectors))
    senses = np.flatnonzero(is_first & np.any(vectors, axis=1)).astype(np.int32)
    return SenseVectors(inventory, meanings.space, senses, vectors[senses], counts[senses], MARGIN, focus=0)


def make_layer(
    words: WordVectors, below: Inventory, table: object, examples: LabelledPaths, plurals: bool
) -> Layer:
    if not isinstance(table, str | os.PathLike):
        raise SettingsError(f"A glossary is the path of a CSV or TSV file, not {type(table).__name__}.")
    glossary = read_glossary(Path(table), plurals)
    if len(taken := np.flatnonzero(below.sense_keys.find_all(glossary.sense_keys) >= 0)):
        raise InputError(
            f"The model already has a sense {glossary.sense_keys[taken[0]][:80]!r}. Choose another id, "
            "or add the glossary to the model as it was before."
        )
    labelled = read_labelled(paths, glossary) if (paths := labelled_paths(examples)) else None
    meanings = Meanings.balanced(words)
    vectors = starting_vectors(meanings, glossary, labelled)
    senses = sense_table(meanings, glossary, vectors, np.zeros(len(vectors), np.int64))
    warn_of_blanks(senses)
    return Layer(words, senses, below)


def warn_of_blanks(senses: SenseVectors) -> None:
    inventory = senses.inventory
    is_contested = (np.diff(inventory.entry_starts) > 1)[inventory.sense_entries]
    if len(blank := np.flatnonzero(is_contested & (senses.row_of_sense < 0))):
        logging.getLogger("fastsense").warning(
            f"Senses whose definitions have no word that the model knows: {len(blank):,}, such as "
            f"{inventory.sense_keys[blank[0]][:80]!r}. Reword them, or give examples with --labelled."
        )

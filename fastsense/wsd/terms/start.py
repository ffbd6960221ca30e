"""Sense vectors from definitions and examples alone."""

import logging
import os
from pathlib import Path

import numpy as np

from fastsense.common.arrays import Counts, Floats
from fastsense.embedding.geometry import chunks, lengths, normalise
from fastsense.embedding.senses import SenseVectors
from fastsense.embedding.words import WordVectors
from fastsense.errors import InputError, SettingsError
from fastsense.inventory.glossary import read_glossary
from fastsense.inventory.inventory import Inventory
from fastsense.text.annotated.labelled import Labelled
from fastsense.text.annotated.sources import LabelledPaths, labelled_paths, read_labelled
from fastsense.wsd.terms.gloss_map import with_gloss_map
from fastsense.wsd.terms.layer import Layer
from fastsense.wsd.terms.meanings import CONTEXT_LENGTH, Meanings, add_rows, members, places_of, thresholds_of
from fastsense.wsd.terms.vectors import TermVectors

DEFINITION_WEIGHT = 10  # a definition counts as this many examples
RELATIVE_WEIGHT = 0.5  # of a sense's synonyms, and of the synsets that it points to
HALF_WEIGHT_FREQUENCY = 1e-4  # lower than in training, where the corpus corrects what frequent words add
MARGIN = 0.1  # for s2c and l2r


def starting_means(meanings: Meanings, inventory: Inventory, labelled: Labelled | None) -> Floats:
    """Per sense, the mean of its contexts as far as these tell it; zero if none of its words has a vector."""
    glosses = meanings.glosses(inventory, np.arange(len(inventory.sense_synsets), dtype=np.int32))
    sizes = np.where(glosses.any(axis=1), lengths(glosses), 1)[:, None]
    normalise(glosses)
    means: Floats = normalise(glosses + RELATIVE_WEIGHT * _relatives(meanings, inventory, glosses)) * sizes
    if labelled:
        tokens, positions = labelled.analysis.tokens, labelled.positions[labelled.gold_instances]
        places = places_of(tokens, positions, labelled.analysis.widths[positions])
        row_of_form = meanings.rows_of(tokens.forms)
        for chunk in chunks(len(places)):
            contexts = meanings.contexts(tokens, row_of_form, places[chunk])
            add_rows(means, labelled.gold[chunk], CONTEXT_LENGTH / DEFINITION_WEIGHT * contexts)
        means /= 1 + np.bincount(labelled.gold, minlength=len(means))[:, None] / DEFINITION_WEIGHT
    return means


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


def sense_table(
    meanings: Meanings, inventory: Inventory, means: Floats, counts: Counts, whiten: Floats | None = None
) -> TermVectors:
    """A row for each key, from means and counts per sense.

    Means of whitened contexts are whitened again, so that a plain context is scored as if it were whitened.
    """
    is_first = inventory.first_with_key == np.arange(len(means))
    senses = np.flatnonzero(is_first & np.any(means, axis=1)).astype(np.int32)
    vectors = means[senses] if whiten is None else means[senses] @ whiten
    return TermVectors(
        inventory,
        meanings.space,
        senses,
        vectors,
        counts[senses],
        MARGIN,
        focus=0,
        thresholds=thresholds_of(means[senses]),
        gloss_map=meanings.gloss_map,
    )


def make_layer(
    words: WordVectors,
    base: Inventory,
    below: Inventory,
    table: object,
    examples: LabelledPaths,
    encoding: str,
) -> Layer:
    """`base` is the model's own inventory, and `below` is that with the glossaries added so far."""
    if not isinstance(table, str | os.PathLike):
        raise SettingsError(f"A glossary is the path of a CSV or TSV file, not {type(table).__name__}.")
    glossary = read_glossary(Path(table), encoding, plurals=not base.is_literal)
    if len(taken := np.flatnonzero(below.sense_keys.find_all(glossary.sense_keys) >= 0)):
        raise InputError(
            f"The model already has a sense {glossary.sense_keys[taken[0]][:80]!r}. Choose another id, "
            "or add the glossary to the model as it was before."
        )
    labelled = read_labelled(paths, glossary, encoding) if (paths := labelled_paths(examples)) else None
    meanings = Meanings.balanced(words, HALF_WEIGHT_FREQUENCY)
    meanings = meanings if base.is_literal else with_gloss_map(meanings, base)
    means = starting_means(meanings, glossary, labelled)
    senses = sense_table(meanings, glossary, means, np.zeros(len(means), np.int64))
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

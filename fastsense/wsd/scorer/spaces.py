"""Builds a scorer's `Knowledge` from word vectors, their corpus and the inventory."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from fastsense._native.scorer import CLASSES, CUES, FIRST_WORD_CLASS, INPUT_STEPS, SYNTAX_DIM, TOPIC_DIM
from fastsense.common.arrays import Counts, Floats, Ids
from fastsense.embedding.geometry import TINY, normalise
from fastsense.embedding.gloss import smoothed_glosses, synset_words
from fastsense.embedding.senses import CENTRE_WORDS, WordSpace
from fastsense.embedding.words import Vocabulary, WordVectors
from fastsense.inventory.inventory import Inventory
from fastsense.text.function_words import FUNCTION_WORDS
from fastsense.text.tokens import Tokens
from fastsense.wsd.scorer.knowledge import Knowledge
from fastsense.wsd.scorer.syntax import FITTED_WORDS, syntax_vectors
from fastsense.wsd.scorer.tables import Quantised, rounded

MAX_WORDS = 55_000  # that the scorer keeps; `Knowledge.cues` could number 65,535
CLASS_WORDS = 1000  # a function word has a class of its own if it is among this many frequent words
WHITENING = 0.25  # 0 would leave the directions' variances as they are, and 0.5 make them equal
SLICE_TOKENS = 1 << 23

# The weight of each kind of `Evidence`. A noun's sense follows the topic more than a verb's does.
NOUN_EVIDENCE = [0.55, 3.25, 0.2, 1.4, 3.8, 0.7, -1.75]
OTHER_EVIDENCE = [0.85, 0.75, 0.2, 1.2, 3.1, 1.0, -1.75]


def build_knowledge(
    words: WordVectors, tokens: Tokens, inventory: Inventory, links: tuple[Ids, Ids]
) -> tuple[Knowledge, Floats]:
    """The knowledge, and per synset what the network is shown of it: its gloss in both spaces.

    `links` are pairs of synsets that are related beyond the inventory's own relations.
    """
    vocabulary = words.vocabulary
    is_content = np.array(
        [word.lower() not in FUNCTION_WORDS and any(map(str.isalpha, word)) for word in vocabulary.strings]
    )
    weights = WordSpace.centred(words).weights * is_content
    topics = _whitened(words.vectors, vocabulary.counts, TOPIC_DIM)
    counted = syntax_vectors(_texts(tokens, vocabulary), len(vocabulary), 2 * SYNTAX_DIM)
    syntax = _whitened(counted, vocabulary.counts, SYNTAX_DIM)

    synsets = len(inventory.synset_lexfiles)
    graph = sparse.csr_array((np.ones(len(links[0]), np.float32), links), shape=(synsets, synsets))
    glosses = [
        smoothed_glosses(placed, replace(WordSpace.plain(placed), weights=weights), inventory, -1, graph)
        for placed in (WordVectors(vocabulary, topics), WordVectors(vocabulary, syntax))
    ]

    # Rare words have served in the glosses. In running text they are too few to be worth their rows.
    kept = np.arange(min(len(vocabulary), MAX_WORDS))
    vocabulary = Vocabulary(vocabulary.strings.subset(kept), vocabulary.counts[kept])
    function_words = np.flatnonzero(~is_content[kept][:CLASS_WORDS])[: CLASSES - FIRST_WORD_CLASS]
    classes = np.zeros(len(kept) + 1, np.uint8)
    classes[function_words] = FIRST_WORD_CLASS + np.arange(len(function_words))
    is_ambiguous = np.diff(inventory.entry_starts)[inventory.sense_entries] > 1
    rivals = np.unique(inventory.sense_synsets[is_ambiguous])
    rival_rows = np.full(synsets, -1, np.int32)
    rival_rows[rivals] = np.arange(len(rivals))
    knowledge = Knowledge(
        inventory,
        vocabulary,
        topics=Quantised.of(_with_unknown(topics[kept])),
        syntax=rounded(_with_unknown(syntax[kept]) * INPUT_STEPS),
        weights=_with_unknown(weights[kept]),
        classes=classes,
        glosses=Quantised.of(glosses[0]),
        rival_rows=rival_rows,
        cues=_rarest(synset_words(vocabulary, inventory)[rivals]),
        evidence=np.array([NOUN_EVIDENCE, *3 * [OTHER_EVIDENCE]], np.float32),
    )
    return knowledge, np.hstack(glosses)


def _texts(tokens: Tokens, vocabulary: Vocabulary) -> Iterable[Ids]:
    row_of_form = vocabulary.rows_of(tokens.forms)
    return (row_of_form[part.ids] for part in tokens.slices(SLICE_TOKENS))


def _whitened(vectors: Floats, counts: Counts, dim: int) -> Floats:
    """Centred unit vectors along the `dim` main directions, strongest first, with the strong ones damped."""
    centred = normalise(vectors - vectors[:CENTRE_WORDS].mean(axis=0))
    sample = centred[:FITTED_WORDS] * (counts[:FITTED_WORDS, None] ** 0.25).astype(np.float32)
    variances, directions = np.linalg.eigh(sample.T @ sample)
    variances = np.maximum(variances, max(variances[-1] * 1e-6, TINY))  # few words span few directions
    found = centred @ (directions * variances**-WHITENING)[:, ::-1][:, :dim]
    return normalise(np.pad(found, ((0, 0), (0, dim - found.shape[1]))))


def _with_unknown(table: Floats) -> Floats:
    return np.concatenate([table, np.zeros_like(table[:1])])


def _rarest(members: sparse.csr_array) -> NDArray[np.uint16]:
    """The last few columns of each row, padded with the number of columns."""
    members.sort_indices()
    places = members.indptr[1:, None] - 1 - np.arange(CUES)
    columns = np.append(members.indices, members.shape[1]).astype(np.uint16)
    rarest: NDArray[np.uint16] = columns[np.where(places >= members.indptr[:-1, None], places, -1)]
    return rarest

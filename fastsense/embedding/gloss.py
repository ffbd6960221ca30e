"""Sense vectors made from the words of their glosses. A row is zero if none of them has a vector."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from fastsense.common.arrays import Floats, Ids
from fastsense.common.parallel import run_all
from fastsense.common.strings import Strings
from fastsense.embedding.geometry import chunks, dots, lengths, normalise
from fastsense.embedding.senses import WordSpace
from fastsense.embedding.words import Vocabulary, WordVectors
from fastsense.inventory.inventory import Inventory

LEMMA_WEIGHT = 0.5  # of a synset's lemmas, against 1 for its gloss
NEIGHBOUR_WEIGHT = 1.5  # of a synset's neighbours, against 1 for itself
SMOOTHING_ROUNDS = 2
LEMMA_SEPARATORS = np.frombuffer(b"_-", np.uint8)


def mean_glosses(words: WordVectors, inventory: Inventory, delta: float, threads: int = 1) -> Floats:
    """Per sense, the mean of the gloss words whose cosine with its lemma exceeds `delta`.

    These are equations 3 and 4 of Chen, Liu and Sun (2014).
    """
    glosses = _gloss_words(words.vocabulary, inventory)
    lemmas = _lemma_words(words.vocabulary, inventory)
    sense_lemmas = inventory.entry_lemmas[inventory.sense_entries]

    def means(chunk: slice) -> Any:
        gloss, lemma, rows = _narrowed(glosses[inventory.sense_synsets[chunk]], lemmas[sense_lemmas[chunk]])
        vectors = words.vectors[rows]
        kept = _near(gloss - gloss.multiply(lemma > 0), vectors, lemma @ vectors, delta)
        return kept @ vectors / np.maximum(kept.sum(axis=1), 1)[:, None]

    return table_of(means, len(sense_lemmas), words.dim, threads)


def smoothed_glosses(
    words: WordVectors,
    space: WordSpace,
    inventory: Inventory,
    delta: float,
    links: sparse.csr_array | None = None,
    threads: int = 1,
) -> Floats:
    """Per synset, a unit vector of its gloss and lemmas mixed with those of its neighbours.

    Neighbours are the inventory's relations and any further `links` between synsets. A gloss is a dozen
    words, so most of what is known about a sense lies with its neighbours.
    """
    vectors = base = _synset_bases(words, space, inventory, delta, threads)
    graph = _graph(inventory, links)

    def mixed(chunk: slice) -> Floats:
        return normalise(NEIGHBOUR_WEIGHT * normalise(graph[chunk] @ vectors) + base[chunk])

    for _ in range(SMOOTHING_ROUNDS):
        vectors = table_of(mixed, len(base), words.dim, threads)
    known = np.any(vectors, axis=1, keepdims=True)
    centre = vectors.sum(axis=0) / max(known.sum(), 1)

    def centred(chunk: slice) -> Floats:
        return normalise(np.subtract(vectors[chunk], centre, out=vectors[chunk], where=known[chunk]))

    run_all(centred, chunks(len(vectors)), threads)
    return vectors


def table_of(rows_of: Callable[[slice], Floats], rows: int, dim: int, threads: int) -> Floats:
    """A table whose chunks of rows are made on threads."""
    table = np.empty((rows, dim), np.float32)
    run_all(lambda chunk: np.copyto(table[chunk], rows_of(chunk)), chunks(rows), threads)
    return table


def synset_words(vocabulary: Vocabulary, inventory: Inventory) -> sparse.csr_array:
    """(synsets, words): above zero where the word is in the synset's gloss or in one of its lemmas."""
    return _gloss_words(vocabulary, inventory) + _synset_lemma_words(vocabulary, inventory)


def _synset_bases(
    words: WordVectors, space: WordSpace, inventory: Inventory, delta: float, threads: int
) -> Floats:
    glosses = _gloss_words(words.vocabulary, inventory)
    lemmas = _synset_lemma_words(words.vocabulary, inventory)

    def bases(chunk: slice) -> Floats:
        gloss, lemma, rows = _narrowed(glosses[chunk], lemmas[chunk])
        placed = space.place(words, rows) * space.weights[rows, None]
        names = normalise(lemma @ placed)
        return normalise(normalise(_near(gloss, placed, names, delta) @ placed) + LEMMA_WEIGHT * names)

    return table_of(bases, glosses.shape[0], words.dim, threads)


def _narrowed(
    gloss: sparse.csr_array, lemma: sparse.csr_array
) -> tuple[sparse.csr_array, sparse.csr_array, Ids]:
    """Both with only the words that either uses, and those words, so that no whole table is copied."""
    used = np.zeros(gloss.shape[1], bool)
    used[gloss.indices] = used[lemma.indices] = True
    rows = np.flatnonzero(used).astype(np.int32)
    return gloss[:, rows], lemma[:, rows], rows


def _near(members: sparse.csr_array, vectors: Floats, anchors: Floats, delta: float) -> sparse.csr_array:
    """Drops the members whose cosine with their row's anchor is at most `delta`. A zero anchor drops none."""
    if delta <= -1:
        return members
    pairs = members.tocoo()
    for chunk in chunks(pairs.nnz):
        member, anchor = vectors[pairs.col[chunk]], anchors[pairs.row[chunk]]
        pairs.data[chunk] *= (dots(member, anchor) > delta * lengths(member) * lengths(anchor)) | ~anchor.any(
            axis=1
        )
    return pairs.tocsr()


def _graph(inventory: Inventory, links: sparse.csr_array | None) -> sparse.csr_array:
    """Undirected, with each neighbour divided by the root of its degree so that hubs count less."""
    synsets = len(inventory.synset_lexfiles)
    edges = _incidence(_owners(inventory.relation_starts), inventory.relation_targets, (synsets, synsets))
    if links is not None:
        edges = edges + links
    edges = (edges + edges.T > 0).astype(np.float32)
    edges.data /= np.sqrt(np.diff(edges.indptr))[edges.indices]
    return edges


def _gloss_words(vocabulary: Vocabulary, inventory: Inventory) -> sparse.csr_array:
    """(synsets, words)"""
    rows = vocabulary.rows_of(inventory.gloss_words)[inventory.gloss_ids]
    return _incidence(
        _owners(inventory.gloss_starts), rows, (len(inventory.synset_lexfiles), len(vocabulary))
    )


def _lemma_words(vocabulary: Vocabulary, inventory: Inventory) -> sparse.csr_array:
    """(lemmas, words): the lemma itself if it has a vector, or else its parts."""
    whole = vocabulary.rows_of(inventory.lemmas)
    missing = np.flatnonzero(whole < 0)
    parts, part_owners = _parts(inventory.lemmas.subset(missing))
    owners = np.concatenate([np.arange(len(whole)), missing[part_owners]])
    return _incidence(
        owners, np.concatenate([whole, vocabulary.rows_of(parts)]), (len(whole), len(vocabulary))
    )


def _parts(lemmas: Strings) -> tuple[Strings, NDArray[Any]]:
    """The lemmas cut at their separators, and the lemma of each part."""
    cuts = np.flatnonzero(np.isin(lemmas.data, LEMMA_SEPARATORS))
    firsts = lemmas.starts - np.searchsorted(cuts, lemmas.starts)
    starts = np.sort(np.concatenate([firsts, cuts - np.arange(len(cuts))])).astype(np.uint32)
    sizes = 1 + np.diff(np.searchsorted(cuts, lemmas.starts))
    return Strings(np.delete(lemmas.data, cuts), starts), np.repeat(np.arange(len(lemmas)), sizes)


def _synset_lemma_words(vocabulary: Vocabulary, inventory: Inventory) -> sparse.csr_array:
    """(synsets, words)"""
    shape = len(inventory.synset_lexfiles), len(inventory.lemmas)
    synset_lemmas = _incidence(
        inventory.sense_synsets, inventory.entry_lemmas[inventory.sense_entries], shape
    )
    return synset_lemmas @ _lemma_words(vocabulary, inventory)


def _owners(starts: NDArray[Any]) -> NDArray[Any]:
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


def _incidence(rows: NDArray[Any], columns: NDArray[Any], shape: Sequence[int]) -> sparse.csr_array:
    """Ones at the given places, apart from those whose column is -1."""
    known = columns >= 0
    return sparse.csr_array((np.ones(known.sum(), np.float32), (rows[known], columns[known])), shape=shape)

"""Sense vectors for an inventory that is found literally: the 2014 paper's loop, run several times.

Each round labels the terms of the corpus with the current vectors, then moves each vector to the contexts
that it won. It also counts the senses, or a term that nearly always means one thing would be cut in two.
"""

import logging
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from fastsense.common.arrays import ArrayFolder, Counts, Floats, Ids, Offsets
from fastsense.common.parallel import ordered_map
from fastsense.common.progress import Advance, Progress
from fastsense.common.resuming import FORGETFUL, Keeper, Steps
from fastsense.embedding.geometry import TINY, lengths, normalise
from fastsense.embedding.words import WordVectors
from fastsense.inventory.inventory import Inventory
from fastsense.text.analyzer import Analyzer
from fastsense.text.annotated.labelled import Labelled
from fastsense.text.tokens import Tokens
from fastsense.training.labels import SLICE_TOKENS
from fastsense.training.settings import Settings
from fastsense.wsd.base import Candidates
from fastsense.wsd.terms.contexts import NEIGHBOURS, Occurrences
from fastsense.wsd.terms.meanings import CONTEXT_LENGTH, Meanings, members, places_of
from fastsense.wsd.terms.scoring import TermScorer, batches, candidates_of, shares
from fastsense.wsd.terms.start import sense_table, starting_means, warn_of_blanks
from fastsense.wsd.terms.vectors import TermVectors

ROUNDS = 6  # for each of `sense_epochs`
ANCHOR = 0.5  # the share of the definition and examples in a sense, however much the corpus adds
HALF_TRUST = 5  # a sense that wins this many contexts moves half as far as a common one
MOST_SAMPLED = 2000  # occurrences of each term
THINNED_AT = 1 << 22  # occurrences that may be waiting before the sample is drawn again
ORDINARY_PLACES = 20_000  # from which the spread of contexts is measured
WHITENING = 0.25  # 0.5 would give every direction the same spread
NOISE_FLOOR = 0.01  # of the mean spread; it keeps a direction that hardly varies from being magnified


@dataclass(frozen=True, eq=False)
class Sample:
    """Some occurrences of each entry, drawn evenly from the whole corpus."""

    positions: Offsets
    widths: Offsets
    entries: Ids
    totals: Counts  # per entry, all its occurrences


def learn_terms(
    words: WordVectors,
    inventory: Inventory,
    tokens: Tokens,
    labelled: Labelled | None,
    settings: Settings,
    threads: int,
    progress: Progress,
    keeper: Keeper = FORGETFUL,
) -> TermVectors:
    from scipy import sparse

    meanings = Meanings.balanced(words)
    start = starting_means(meanings, inventory, labelled)
    senses = sense_table(meanings, inventory, start, np.zeros(len(start), np.int64))
    warn_of_blanks(senses)
    generator = np.random.default_rng(settings.seed)
    with progress.stage("Finding terms", len(tokens)) as advance:
        sample = _sample(tokens, inventory, generator, threads, advance, keeper)
    if not len(sample.positions):
        logging.getLogger("fastsense").warning(
            "No term of the inventory is in the corpus. Check their spelling."
        )
    if not settings.sense_epochs or not len(sample.positions):
        return senses

    found = Occurrences.of(meanings, tokens, sample.positions, sample.widths, sample.entries)
    candidates = candidates_of(inventory, sample.positions, sample.entries)
    stands_for = _counted_as(sample, candidates, inventory)

    def label(scorer: TermScorer, run: slice) -> tuple[Ids, Floats, Floats, Floats]:
        """The senses that this run may have, and for each its won contexts, their weight and number."""
        targets, contexts = found.order[run], found.contexts(run, NEIGHBOURS)
        owners, items = members(candidates.starts, targets)
        won = shares(scorer.scores(contexts[owners], candidates.senses[items]), owners)
        met, rows = np.unique(inventory.first_with_key[candidates.senses[items]], return_inverse=True)
        wins = sparse.csr_array((won, (rows, owners)), shape=(len(met), len(targets)))
        return met, wins @ contexts.sums, wins @ contexts.weights, wins @ stands_for[targets]

    rounds, runs = ROUNDS * settings.sense_epochs, list(batches(candidates.starts, found.order))
    with threadpool_limits(1), progress.stage("Sense vectors", rounds * len(found.order), "terms") as advance:
        ordinary = generator.integers(len(tokens), size=ORDINARY_PLACES)
        places = places_of(tokens, ordinary, np.ones_like(ordinary))
        whiten = _whitening(meanings.contexts(tokens, found.row_of_form, places))
        anchors = normalise(start @ whiten) * lengths(start)[:, None]
        senses = sense_table(meanings, inventory, anchors, np.zeros(len(start), np.int64), whiten)
        steps = Steps(keeper, "rounds", lambda: senses.arrays())  # those of the latest round
        if steps.saved:
            senses = TermVectors.read(steps.saved, words, inventory)
            advance(steps.units)
        for _ in steps.left(range(rounds)):
            sums, weights, counts = np.zeros_like(start), np.zeros_like(start[:, :1]), np.zeros(len(start))
            results = ordered_map(partial(label, TermScorer(words, senses)), runs, threads)
            for run, (met, contexts, weight, wins) in zip(runs, results, strict=True):
                sums[met] += contexts
                weights[met, 0] += weight
                counts[met] += wins
                advance(run.stop - run.start)
            moves = (CONTEXT_LENGTH * sums @ whiten - weights * anchors) / (weights + HALF_TRUST)
            means = anchors + (1 - ANCHOR) * moves
            with steps.step(len(found.order)):
                senses = sense_table(meanings, inventory, means, np.rint(counts).astype(np.int64), whiten)
    return senses


def suits_experts(labelled: Labelled) -> bool:
    """A glossary's examples shape its sense vectors, so it is no fault if they leave experts no work."""
    inventory = labelled.inventory
    return not inventory.is_literal or bool((np.diff(inventory.entry_starts)[labelled.entries] > 1).any())


def _counted_as(sample: Sample, candidates: Candidates, inventory: Inventory) -> NDArray[np.float64]:
    """How many occurrences each sampled one adds to the counts of its senses.

    However common "prime minister" is, that does not say how often "PM" means it. So where a sense is
    contested, its synonyms that have no other sense are not counted.
    """
    weights = sample.totals[sample.entries] / np.bincount(sample.entries)[sample.entries]
    sizes, keys = np.diff(candidates.starts), inventory.first_with_key[candidates.senses]
    is_contested = np.isin(keys[candidates.starts[:-1]], keys[np.repeat(sizes > 1, sizes)])
    return np.where((sizes == 1) & is_contested, 0.0, weights)


def _whitening(contexts: Floats) -> Floats:
    """A matrix that shrinks the directions in which all text varies, such as its broad topic."""
    spreads, axes = np.linalg.eigh(contexts.T @ contexts)
    matrix = axes * (spreads.clip(0) + NOISE_FLOOR * spreads.mean() + TINY) ** -WHITENING @ axes.T
    scaled = matrix / lengths(contexts @ matrix).mean() if contexts.any() else np.eye(len(matrix))
    return np.asarray(scaled, np.float32)


def _sample(
    tokens: Tokens,
    inventory: Inventory,
    generator: np.random.Generator,
    threads: int,
    advance: Advance,
    keeper: Keeper,
) -> Sample:
    """Each occurrence draws a lot and each entry keeps its lowest, which bounds the memory."""
    analyzer = Analyzer(inventory).prepare(tokens.forms)
    totals = np.zeros(len(inventory.entry_lemmas), np.int64)
    held, waiting = [np.empty((4, 0), np.int64)], 0
    steps = Steps(keeper, "sample", lambda: {"totals": totals, "held": np.hstack(held)}, generator)
    if steps.saved:
        totals[:] = steps.saved.read("totals", np.int64, len(totals))
        held = [_read_held(steps.saved, len(tokens), len(totals))]
        advance(steps.units)

    def thinned() -> Offsets:
        found = np.concatenate(held, axis=1)
        order = np.lexsort((found[3], found[2]))
        ranks = np.arange(len(order)) - np.searchsorted(found[2, order], found[2, order])
        return found[:, np.sort(order[ranks < MOST_SAMPLED])]

    for analysis in ordered_map(analyzer.analyze, steps.left(tokens.slices(SLICE_TOKENS)), threads):
        at = np.flatnonzero(analysis.entries >= 0)
        with steps.step(len(analysis.tokens)):
            np.add.at(totals, analysis.entries[at], 1)
            lots = generator.integers(2**62, size=len(at))
            held.append(np.stack([steps.units + at, analysis.widths[at], analysis.entries[at], lots]))
        advance(len(analysis.tokens))
        waiting += len(at)
        if waiting > max(THINNED_AT, held[0].shape[1]):
            held, waiting = [thinned()], 0
    positions, widths, entries, _ = thinned()
    return Sample(positions, widths, entries.astype(np.int32), totals)


def _read_held(saved: ArrayFolder, tokens: int, entries: int) -> Offsets:
    held: Offsets = saved.read_ids("held", np.int64, 4, None, below=2**62)
    if (held[0] > tokens - held[1]).any() or (held[2] >= entries).any():
        raise saved.damaged("held", "it points outside the corpus")
    return held

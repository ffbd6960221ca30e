"""Fitting the experts to labelled text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from fastsense import isa
from fastsense._native import experts as native
from fastsense.common.arrays import Floats, Ids, Offsets
from fastsense.common.parallel import ordered_map, run_all
from fastsense.common.progress import SILENT, Progress
from fastsense.common.resuming import FORGETFUL, Keeper, Steps
from fastsense.errors import TrainingError
from fastsense.text.annotated.labelled import Labelled
from fastsense.wsd.experts.context import Contexts
from fastsense.wsd.experts.features import Targets, feature_text
from fastsense.wsd.experts.weights import Expert, Experts

TOLERANCE = 0.1  # of the largest projected gradient in a pass; the default of LIBLINEAR
MOST_PASSES = 200
BATCH_INSTANCES = 4096


@dataclass(frozen=True, eq=False)
class Examples:
    """The labelled words that have more than one sense. Experts with any vectors can be fitted to them."""

    labelled: Labelled
    text: native.FeatureText

    @classmethod
    def of(cls, labelled: Labelled, syntax: bool) -> Self:
        inventory = labelled.inventory
        ambiguous = np.diff(inventory.entry_starts)[labelled.entries] > 1
        if not ambiguous.any():
            raise TrainingError("No labelled word has more than one sense, so there is nothing to learn.")
        return cls(labelled.select_instances(ambiguous), feature_text(labelled.analysis, inventory, syntax))


def train_experts(
    examples: Examples,
    contexts: Contexts,
    threads: int,
    progress: Progress = SILENT,
    keeper: Keeper = FORGETFUL,
) -> Experts:
    """The result does not depend on `threads`."""
    labelled = examples.labelled
    targets = Targets.at(labelled.analysis.tokens, labelled.positions)
    vectors = _context_vectors(labelled, targets, contexts, threads)
    # Senses are numbered in the order of their entries, so this groups the labels by entry.
    order = np.argsort(labelled.gold, kind="stable")
    gold, owners = labelled.gold[order], labelled.gold_instances[order]
    entries, firsts = np.unique(labelled.entries[owners], return_index=True)
    bounds = np.append(firsts, len(gold))

    def fit(expert: int) -> Expert:
        labels = slice(bounds[expert], bounds[expert + 1])
        return _fit(examples.text, targets, vectors, owners[labels], gold[labels], contexts.settings.cost)

    # Most experts are tiny, so a thread takes them in runs.
    runs = np.split(np.arange(len(entries)), np.flatnonzero(np.diff(firsts // BATCH_INSTANCES)) + 1)
    experts: list[Expert] = []

    def joined() -> Experts:
        return Experts.joined(contexts.settings, entries[: len(experts)], experts)

    steps = Steps(keeper, "fitted", lambda: joined().arrays())
    if steps.saved:
        experts += _parted(Experts.read(steps.saved, contexts.words))
    title = "Topical experts" if contexts.topics else "Experts"
    with progress.stage(title, len(entries), "words") as advance:
        advance(steps.units)
        for fitted in ordered_map(lambda run: list(map(fit, run)), steps.left(runs), threads):
            with steps.step(len(fitted)):
                experts += fitted
            advance(len(fitted))
    return joined()


def _parted(experts: Experts) -> Iterator[Expert]:
    """Undoes `Experts.joined`."""
    senses = np.split(experts.senses, experts.sense_starts[1:-1])
    contexts = np.split(experts.context_weights, experts.sense_starts[1:-1])
    keys = np.split(experts.keys, experts.key_starts[1:-1])
    weights = np.split(experts.key_weights, experts.weight_starts[1:-1])
    for own_senses, own_keys, flat, context in zip(senses, keys, weights, contexts, strict=True):
        yield Expert(own_senses, own_keys, flat.reshape(len(own_keys), len(own_senses)), context)


def _context_vectors(labelled: Labelled, targets: Targets, contexts: Contexts, threads: int) -> Floats:
    vectors = np.empty((len(labelled), contexts.dim), np.float32)
    vectors_of = contexts.prepare(labelled.analysis)

    def fill(first: int) -> None:
        batch = slice(first, first + BATCH_INSTANCES)
        vectors[batch] = vectors_of(Targets(targets.positions[batch], targets.sentences[batch]))

    run_all(fill, range(0, len(labelled), BATCH_INSTANCES), threads)
    return vectors


def _fit(
    text: native.FeatureText, targets: Targets, vectors: Floats, owners: Offsets, gold: Ids, cost: float
) -> Expert:
    """One entry's expert, from its labels, which ascend, and the instance that owns each."""
    if gold[0] == gold[-1]:  # nothing to tell apart
        nothing = np.zeros((1, vectors.shape[1]), np.float32)
        return Expert(gold[:1], np.empty(0, np.uint32), np.empty((0, 1), np.float32), nothing)
    senses, labels = np.unique(gold, return_inverse=True)
    instances, rows = np.unique(owners, return_inverse=True)
    right = np.zeros((len(instances), len(senses)), np.uint8)
    right[rows, labels] = 1
    starts, features = text.extract(Targets(targets.positions[instances], targets.sentences[instances]))
    keys, columns = np.unique(features, return_inverse=True)
    problem = starts, columns.astype(np.uint32), vectors[instances], len(keys), right
    key_weights, context_weights = native.fit(isa.active(), *problem, cost, TOLERANCE, MOST_PASSES)
    used = key_weights.any(axis=1)  # only support vectors leave weights
    return Expert(senses, keys[used], key_weights[used], context_weights)

"""What the network learns from: targets as native code describes them, each with the senses it should get."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fastsense import isa
from fastsense._native import scorer as native
from fastsense.common.arrays import Floats, Ids, Offsets, ranges, starts_of
from fastsense.common.caching import cached_property
from fastsense.common.parallel import ordered_map
from fastsense.common.progress import Advance
from fastsense.errors import TrainingError
from fastsense.inventory.inventory import Inventory
from fastsense.text.analyzer import Analyzer
from fastsense.text.annotated.document import Source
from fastsense.text.annotated.labelled import Labelled, Mask
from fastsense.text.tokens import Analysis, Tag, Tokens
from fastsense.wsd.base import Candidates
from fastsense.wsd.scorer.knowledge import Knowledge
from fastsense.wsd.scorer.scorer import PRIOR_WEIGHT, Scorer

UNSEEN_COUNT = 0.5  # added to every sense's count
# Labelled text follows its own counts more than other text does. It is shown the priors times this, and the
# evidence divided by it, so that the network does not learn the difference.
FAMILIARITY = 1.25
GLOSS_PRIOR_SHARE = 0.5  # glosses use rare senses more than running text does
SLICE_TOKENS = 1 << 20
FULLY_KEPT = 2  # an entry that occurs more often than this in a slice is thinned out, as in word2vec


@dataclass(frozen=True, eq=False)
class Examples:
    # Per target.
    views: NDArray[np.void]  # `fs_view` in csrc/wsd/scorer/scorer.h
    entries: Ids
    sizes: Ids  # how many candidates it has
    # Per candidate.
    synsets: Ids
    offsets: Floats  # its evidence and prior, which the network's score is added to
    wanted: Floats  # the probability that it should get

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def starts(self) -> Offsets:
        return starts_of(self.sizes)

    @cached_property
    def owners(self) -> Ids:
        """Per candidate, its target."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    @property
    def favourites(self) -> Offsets:
        """Per target, its first candidate among those that are wanted most."""
        most = np.maximum.reduceat(self.wanted, self.starts[:-1]).repeat(self.sizes)
        tops = np.flatnonzero(self.wanted == most)
        return tops[np.searchsorted(tops, self.starts[:-1])]

    def take(self, targets: Offsets) -> Self:
        sizes = self.sizes[targets]
        listed = ranges(self.starts[targets], sizes)
        per_candidate = self.synsets[listed], self.offsets[listed], self.wanted[listed]
        return type(self)(self.views.take(targets), self.entries[targets], sizes, *per_candidate)

    def softmax(self, scores: Floats) -> Floats:
        """Over the candidates of each target."""
        odds: Floats = np.exp(scores - np.maximum.reduceat(scores, self.starts[:-1]).repeat(self.sizes))
        odds /= np.add.reduceat(odds, self.starts[:-1]).repeat(self.sizes)
        return odds


def priors_of(counts: NDArray[np.integer]) -> Floats:
    return (PRIOR_WEIGHT * np.log(counts + UNSEEN_COUNT)).astype(np.float32)


def sense_counts(labelled: Labelled, known: NDArray[np.integer]) -> NDArray[np.integer]:
    """The `known` counts, which SemCor's labels are part of, and those of other running text."""
    sources = labelled.document_sources[labelled.documents[labelled.gold_instances]]
    return known + np.bincount(labelled.gold[sources == Source.OTHER], minlength=len(known))


def labelled_examples(
    knowledge: Knowledge, labelled: Labelled, counts: NDArray[np.integer]
) -> tuple[Examples, Mask]:
    """The ambiguous instances, and which of them are in glosses."""
    inventory = knowledge.inventory
    labelled = labelled.select_instances(np.diff(inventory.entry_starts)[labelled.entries] > 1)
    if not len(labelled):
        raise TrainingError("No labelled word has more than one sense, so there is nothing to learn from.")
    analysis = _only(labelled.analysis, labelled.positions)
    candidates = Candidates.of(analysis, inventory)
    examples = described(
        knowledge,
        analysis,
        knowledge.vocabulary.rows_of(analysis.tokens.forms)[analysis.tokens.ids],
        candidates,
    )
    owners, senses = examples.owners.astype(np.int64), candidates.senses
    is_right = np.isin(owners << 32 | senses, labelled.gold_instances << 32 | labelled.gold)
    right_senses = np.bincount(owners[is_right], minlength=len(examples))

    # A new document has added nothing to the counts, so each one is shown them without its own labels.
    documents = labelled.documents
    labels = np.sort(documents[labelled.gold_instances] << 32 | labelled.gold)
    asked = documents[owners] << 32 | senses
    own_labels = np.searchsorted(labels, asked, "right") - np.searchsorted(labels, asked)
    in_gloss = labelled.document_sources[documents] == Source.GLOSSES
    priors = np.where(
        in_gloss[owners],
        GLOSS_PRIOR_SHARE * priors_of(counts[senses]),
        priors_of(np.maximum(counts[senses] - own_labels, 0)),
    )
    wanted = (is_right / np.maximum(right_senses, 1)[owners]).astype(np.float32)
    usable = np.flatnonzero(right_senses)
    offsets = examples.offsets / FAMILIARITY + priors * FAMILIARITY
    return replace(examples, offsets=offsets, wanted=wanted).take(usable), in_gloss[usable]


def taught_examples(teachers: Sequence[Scorer], tokens: Tokens, threads: int, advance: Advance) -> Examples:
    """A sample of plain text, with the mean probabilities of teachers who differ only in their networks."""
    knowledge, priors = teachers[0].knowledge, teachers[0].priors
    analyzer = Analyzer(knowledge.inventory).prepare(tokens.forms)
    row_of_form = knowledge.vocabulary.rows_of(tokens.forms)

    def teach(numbered: tuple[int, Tokens]) -> tuple[int, Examples]:
        seed, part = numbered
        analysis = _thinned(analyzer.analyze(part), knowledge.inventory, np.random.default_rng(seed))
        choices = [teacher.choose(analysis, row_of_form) for teacher in teachers]
        candidates = choices[0].candidates
        examples = described(knowledge, analysis, row_of_form[part.ids], candidates)
        wanted = np.mean([choice.probabilities for choice in choices], axis=0)
        return len(part), replace(
            examples, offsets=examples.offsets + priors[candidates.senses], wanted=wanted
        )

    parts = []
    for size, examples in ordered_map(teach, enumerate(tokens.slices(SLICE_TOKENS)), threads):
        parts.append(examples)
        advance(size)
    return Examples.joined(parts)


def _thinned(analysis: Analysis, inventory: Inventory, random: np.random.Generator) -> Analysis:
    """Without names, and with few enough of the common entries that the rare ones get their turn."""
    positions = np.flatnonzero((analysis.entries >= 0) & (analysis.tags != Tag.PROPN))
    entries = analysis.entries[positions]
    counts = np.bincount(entries, minlength=len(inventory.entry_pos))[entries]
    return _only(analysis, positions[random.random(len(positions)) ** 2 * counts < FULLY_KEPT])


def _only(analysis: Analysis, positions: Offsets) -> Analysis:
    entries = np.full_like(analysis.entries, -1)
    entries[positions] = analysis.entries[positions]
    return replace(analysis, entries=entries)


def described(knowledge: Knowledge, analysis: Analysis, rows: Ids, candidates: Candidates) -> Examples:
    """With the evidence alone as offsets, and nothing wanted yet."""
    views, evidence = native.describe(isa.active(), knowledge, analysis, rows, candidates)
    return Examples(
        views,
        analysis.entries[candidates.positions],
        np.diff(candidates.starts).astype(np.int32),
        knowledge.inventory.sense_synsets[candidates.senses],
        evidence,
        np.zeros_like(evidence),
    )

"""The recipe: learn from labels, label the corpus with that, and learn from both."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from fastsense._native.scorer import SYNTAX_DIM, TOPIC_DIM
from fastsense.common.arrays import ArrayFolder, Arrays, Floats
from fastsense.common.progress import Progress
from fastsense.common.resuming import FORGETFUL, Keeper
from fastsense.embedding.words import WordVectors
from fastsense.inventory.inventory import Inventory
from fastsense.text.annotated.labelled import Labelled, Mask
from fastsense.text.tokens import Tokens
from fastsense.wsd.scorer.adaptation import adapt
from fastsense.wsd.scorer.examples import (
    Examples,
    labelled_examples,
    priors_of,
    sense_counts,
    taught_examples,
)
from fastsense.wsd.scorer.knowledge import Knowledge
from fastsense.wsd.scorer.layout import Layout
from fastsense.wsd.scorer.network import Dropout, Network
from fastsense.wsd.scorer.optimiser import Lesson, Stream, learn
from fastsense.wsd.scorer.scorer import Scorer
from fastsense.wsd.scorer.spaces import build_knowledge

FROM_LABELS = Lesson("Scorer: labels", Network.choosing, 0.003, Dropout(0.3, 0.2))
FROM_CONTEXTS = Lesson("Scorer: hidden words", Network.guessing, 0.003, Dropout(0.1, 0))
FINE_TUNING = Lesson("Scorer: fine-tuning", Network.choosing, 0.002, Dropout(0.3, 0.2))
FROM_TEACHERS = Lesson("Scorer: distilling", Network.choosing, 0.002, Dropout(0.2, 0.1))

EPOCHS = 3
SMALL_EPOCH, MAX_REPEATS = 20_000, 10  # fewer examples make too few steps, so they are repeated
GLOSS_SHARE = 0.5  # of the glosses' instances are shown in each epoch
LEAST_PROBABILITY = 0.5  # of a sense that the corpus is labelled with
MAX_TOKENS = 100_000_000  # of the corpus are used, which bounds the memory of its examples
PRIOR_TOKENS = 15_000_000  # of them adapt the priors

# A network is surer of its training data than it should be of new text, so only a share of its score counts.
TEACHER_SHARE = 0.72
STUDENT_SHARE = 0.85


class _Spaces(NamedTuple):
    """What `build_knowledge` gives."""

    knowledge: Knowledge
    synset_inputs: Floats

    @classmethod
    def read(cls, folder: ArrayFolder, inventory: Inventory) -> Self:
        shape = len(inventory.synset_lexfiles), TOPIC_DIM + SYNTAX_DIM
        return cls(Knowledge.read(folder, inventory), folder.read("synset_inputs", np.float32, *shape))

    def arrays(self) -> Arrays:
        return {**self.knowledge.arrays(), "synset_inputs": self.synset_inputs}


class _Weights(NamedTuple):
    """A network, as a checkpoint keeps it."""

    network: Network

    @classmethod
    def read(cls, folder: ArrayFolder, layout: Layout) -> Self:
        weights = cls(Network.fresh(layout, np.random.default_rng(0)))
        for name, array in weights.arrays().items():
            array[:] = folder.read(name, np.float32, *array.shape)
        return weights

    def arrays(self) -> Arrays:
        return self.network.matrices | self.network.tables


@dataclass(frozen=True, eq=False)
class Trainer:
    layout: Layout
    priors: Floats
    labelled: Examples
    in_gloss: Mask
    tokens: Tokens
    random: np.random.Generator
    threads: int
    progress: Progress
    keeper: Keeper

    @classmethod
    def of(
        cls,
        words: WordVectors,
        tokens: Tokens,
        labelled: Labelled,
        known_counts: NDArray[np.integer],
        seed: int,
        threads: int,
        progress: Progress,
        keeper: Keeper = FORGETFUL,
    ) -> Self:
        """`words` were learned from `tokens`. `known_counts` are the inventory's, less held-out labels."""
        tokens = next(tokens.slices(MAX_TOKENS))
        knowledge, synset_inputs = keeper.stage(
            "spaces",
            lambda: _Spaces(*build_knowledge(words, tokens, labelled.inventory, labelled.gloss_links())),
            lambda saved: _Spaces.read(saved, labelled.inventory),
        )
        counts = sense_counts(labelled, known_counts)
        examples, in_gloss = labelled_examples(knowledge, labelled, counts)
        layout = Layout.of(knowledge, synset_inputs, examples)
        return cls(
            layout,
            priors_of(counts),
            examples,
            in_gloss,
            tokens,
            np.random.default_rng(seed),
            threads,
            progress,
            keeper,
        )

    def train(self) -> Scorer:
        """The corpus's examples are not kept, as they take about as long to write as to make again."""
        with threadpool_limits(1):  # the products are too small to gain from threads
            return self.adapted(self._kept("student", self._student))

    def _student(self) -> Scorer:
        first = self._kept("first", self.from_labels)
        (pretrained,) = self.keeper.stage(
            "pretrained",
            lambda: _Weights(self.from_contexts(self.taught([first]))),
            lambda saved: _Weights.read(saved, self.layout),
            self.random,
        )
        return self.distilled(pretrained, self.taught(self.teachers(first, pretrained)))

    def from_labels(self) -> Scorer:
        network = self._learn(Network.fresh(self.layout, self.random), FROM_LABELS, self._epochs(EPOCHS))
        return network.compiled(self.priors, TEACHER_SHARE)

    def taught(self, teachers: Sequence[Scorer]) -> Examples:
        with self.progress.stage("Scorer: labelling", len(self.tokens)) as advance:
            return taught_examples(teachers, self.tokens, self.threads, advance)

    def from_contexts(self, taught: Examples) -> Network:
        """Chen, Liu and Sun's loop: sense vectors that predict their contexts, from the confident labels."""
        confident = np.flatnonzero(taught.wanted[taught.favourites] > LEAST_PROBABILITY)
        stream = Stream(taught, self.random.permutation(confident))
        return self._learn(Network.fresh(self.layout, self.random), FROM_CONTEXTS, stream)

    def fine_tuned(self, pretrained: Network) -> Scorer:
        return self._learn(pretrained, FINE_TUNING, self._epochs(EPOCHS - 1)).compiled(
            self.priors, TEACHER_SHARE
        )

    def teachers(self, first: Scorer, pretrained: Network) -> list[Scorer]:
        """Networks make different mistakes, so their mean is better than any of them."""
        second = self._kept("second", self.from_labels)
        tuned = [self._kept(name, lambda: self.fine_tuned(pretrained)) for name in ("third", "fourth")]
        return [first, second, *tuned]

    def distilled(self, pretrained: Network, taught: Examples) -> Scorer:
        stream = Stream(taught, self.random.permutation(np.flatnonzero(taught.sizes > 1)))
        network = self._learn(pretrained, FROM_TEACHERS, stream, self._epochs(EPOCHS - 1))
        return network.compiled(self.priors, STUDENT_SHARE)

    def adapted(self, scorer: Scorer) -> Scorer:
        sample = next(self.tokens.slices(PRIOR_TOKENS))
        with self.progress.stage("Scorer: priors", len(sample)) as advance:
            return adapt(scorer, sample, self.threads, advance, self.keeper)

    def _kept(self, name: str, train: Callable[[], Scorer]) -> Scorer:
        inventory = self.layout.knowledge.inventory
        return self.keeper.stage(name, train, lambda saved: Scorer.read(saved, inventory), self.random)

    def _epochs(self, count: int) -> Stream:
        count *= min(math.ceil(SMALL_EPOCH / len(self.labelled)), MAX_REPEATS)
        glosses, others = (
            self.random.permutation(np.flatnonzero(self.in_gloss)),
            np.flatnonzero(~self.in_gloss),
        )
        shown = np.resize(glosses, (count, round(GLOSS_SHARE * len(glosses))))
        order = [self.random.permutation(np.concatenate([others, some])) for some in shown]
        return Stream(self.labelled, np.concatenate(order))

    def _learn(self, network: Network, lesson: Lesson, *streams: Stream) -> Network:
        return learn(network, lesson, streams, self.random, self.progress, self.keeper)

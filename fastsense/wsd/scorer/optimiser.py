"""One run of training: AdamW for the matrices, and Adagrad with one sum a row for the tables."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from fastsense.common.arrays import ArrayFolder, Arrays, Floats, Offsets
from fastsense.common.progress import Progress
from fastsense.common.resuming import Keeper, Steps
from fastsense.wsd.scorer.examples import Examples
from fastsense.wsd.scorer.network import Dropout, Gradients, Network

BATCH = 384
WARM_UP_SHARE = 0.01  # of the steps
WEIGHT_DECAY = 0.05
MEAN_DECAY, SQUARE_DECAY = 0.9, 0.99
ROW_RATE = 0.05
FIRST_SQUARES = {"contexts": 1e-3, "synsets": 1e-2}  # so that a tiny first gradient takes a small step
REPORTED_STEPS = 100

Loss: TypeAlias = Callable[[Network, Examples, Dropout, np.random.Generator], Gradients]


class Lesson(NamedTuple):
    title: str
    loss: Loss
    rate: float  # of the matrices; it falls linearly to zero
    dropout: Dropout


class Stream(NamedTuple):
    examples: Examples
    order: Offsets


class Optimiser:
    def __init__(self, network: Network, rate: float) -> None:
        self.network, self.rate, self.steps = network, rate, 0
        self.means = {name: np.zeros_like(matrix) for name, matrix in network.matrices.items()}
        self.squares = {name: np.zeros_like(matrix) for name, matrix in network.matrices.items()} | {
            name: np.full(len(table), FIRST_SQUARES[name], np.float32)
            for name, table in network.tables.items()
        }

    def arrays(self) -> Arrays:
        """All that training changes, but for the number of steps."""
        return {
            **self.network.matrices,
            **self.network.tables,
            **{f"{name}_mean": array for name, array in self.means.items()},
            **{f"{name}_square": array for name, array in self.squares.items()},
        }

    def restore(self, saved: ArrayFolder, steps: int) -> None:
        self.steps = steps
        for name, array in self.arrays().items():
            array[:] = saved.read(name, np.float32, *array.shape)

    def step(self, gradients: Gradients, pace: float) -> None:
        """`pace` is the share of the full learning rates."""
        self.steps += 1
        for name, (bags, weights, vectors) in gradients.tables.items():
            bags.step(self.network.tables[name], self.squares[name], weights, vectors, pace * ROW_RATE)
        for name, gradient in gradients.matrices.items():
            self._adam(
                self.network.matrices[name], gradient, self.means[name], self.squares[name], pace * self.rate
            )

    def _adam(self, matrix: Floats, gradient: Floats, mean: Floats, square: Floats, rate: float) -> None:
        mean += (1 - MEAN_DECAY) * (gradient - mean)
        square += (1 - SQUARE_DECAY) * (gradient * gradient - square)
        unbiased = (1 - SQUARE_DECAY**self.steps) ** 0.5 / (1 - MEAN_DECAY**self.steps)
        matrix *= 1 - rate * WEIGHT_DECAY
        matrix -= rate * unbiased * mean / (np.sqrt(square) + 1e-6)


def learn(
    network: Network,
    lesson: Lesson,
    streams: Sequence[Stream],
    random: np.random.Generator,
    progress: Progress,
    keeper: Keeper,
) -> Network:
    """A copy of the network, trained. The streams are interleaved so that they end together."""
    network = network.copy()
    batches = [
        (start / len(order), examples, order[start : start + BATCH])
        for examples, order in streams
        for start in range(0, len(order), BATCH)
    ]
    batches.sort(key=lambda batch: batch[0])
    optimiser = Optimiser(network, lesson.rate)
    steps = Steps(keeper, "optimiser", optimiser.arrays, random)
    if steps.saved:
        optimiser.restore(steps.saved, steps.done)
    losses: deque[float] = deque(maxlen=REPORTED_STEPS)
    with progress.stage(lesson.title, sum(len(order) for _, order in streams), "examples") as advance:
        advance(steps.units)
        for share, examples, targets in steps.left(batches):
            pace = min(1 - share, (1 + steps.done) / (WARM_UP_SHARE * len(batches)))
            with steps.step(len(targets)):
                gradients = lesson.loss(network, examples.take(targets), lesson.dropout, random)
                optimiser.step(gradients, pace)
            losses.append(gradients.loss / len(targets))
            advance(len(targets), sum(losses) / len(losses))
    return network

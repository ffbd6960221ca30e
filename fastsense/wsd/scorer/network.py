"""The network while it learns: its weights, its two losses and their gradients."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from fastsense import isa
from fastsense._native.bags import Bags
from fastsense._native.scorer import HIDDEN_DIM, INPUT_DIM, INPUT_STEPS
from fastsense.common.arrays import Floats, Ids, Offsets, SignedBytes
from fastsense.embedding.geometry import TINY
from fastsense.wsd.scorer.examples import Examples
from fastsense.wsd.scorer.layout import PAIR_KEYS, Layout
from fastsense.wsd.scorer.scorer import SHARED_ROWS, Scorer
from fastsense.wsd.scorer.tables import Quantised

# These scales let one learning rate suit every matrix.
INPUT_SCALE = 4 / INPUT_STEPS
OUTPUT_SCALE = 0.25
SYNSET_SCALE = 2.0

LARGEST_SHORT = 2**15 - 1  # INPUT_DIM products of that and a byte still fit in 32 bits


class Dropout(NamedTuple):
    inputs: float = 0
    outputs: float = 0


class RowGradient(NamedTuple):
    """Each row of bag b has the gradient `weights[b] * vectors[owner of b]`."""

    bags: Bags
    weights: Floats
    vectors: Floats


@dataclass(eq=False)
class Gradients:
    """Of a loss summed over a batch."""

    loss: float
    matrices: dict[str, Floats] = field(default_factory=dict)
    tables: dict[str, RowGradient] = field(default_factory=dict)


class _Pass(NamedTuple):
    """What the backward pass needs of the forward one."""

    inputs: Floats
    rows: Bags
    hidden: Floats
    inner: Floats
    kept: Floats
    outputs: Floats


@dataclass(frozen=True, eq=False)
class Network:
    layout: Layout
    matrices: dict[str, Floats]  # every example changes all of these
    tables: dict[str, Floats]  # and a few rows of these

    @classmethod
    def fresh(cls, layout: Layout, random: np.random.Generator) -> Self:
        def matrix(rows: int, columns: int, gain: float) -> Floats:
            return random.normal(0, gain / rows**0.5, (rows, columns)).astype(np.float32)

        matrices = {
            "first": matrix(INPUT_DIM, HIDDEN_DIM, 0.5),
            "inner": matrix(HIDDEN_DIM, HIDDEN_DIM, 1),
            "inner_bias": np.zeros(HIDDEN_DIM, np.float32),
            "outer": matrix(HIDDEN_DIM, HIDDEN_DIM, 0.3),
            "to_gloss": matrix(HIDDEN_DIM, layout.synset_inputs.shape[1], 0.3),
        }
        sizes = {"contexts": layout.context_row_count, "synsets": layout.synset_row_count}
        return cls(
            layout, matrices, {name: np.zeros((rows, HIDDEN_DIM), np.float32) for name, rows in sizes.items()}
        )

    def copy(self) -> Self:
        matrices, tables = (
            {name: array.copy() for name, array in held.items()} for held in (self.matrices, self.tables)
        )
        return replace(self, matrices=matrices, tables=tables)

    def choosing(self, batch: Examples, dropout: Dropout, random: np.random.Generator) -> Gradients:
        """The cross-entropy of each target's candidates against the probabilities that are wanted."""
        layout, to_gloss = self.layout, self.matrices["to_gloss"]
        forward = self._forward(batch, dropout, random, hide_target=False)
        glosses = _bags(batch.synsets[:, None], batch.owners)
        rows = _bags(layout.synset_rows[batch.synsets], batch.owners)
        queries = SYNSET_SCALE * (forward.outputs @ to_gloss)
        scores = glosses.dots(layout.synset_inputs, queries) + rows.dots(
            self.tables["synsets"], forward.outputs
        )
        probabilities = batch.softmax(scores + batch.offsets)

        errors = probabilities - batch.wanted
        by_queries = np.zeros_like(queries)
        glosses.add_to(by_queries, layout.synset_inputs, errors)
        by_queries *= SYNSET_SCALE
        by_outputs = by_queries @ to_gloss.T
        rows.add_to(by_outputs, self.tables["synsets"], errors)
        gradients = Gradients(-float(batch.wanted @ np.log(probabilities + TINY)))
        gradients.matrices["to_gloss"] = forward.outputs.T @ by_queries
        gradients.tables["synsets"] = RowGradient(rows, errors, forward.outputs)
        return self._backward(forward, by_outputs, gradients)

    def guessing(self, batch: Examples, dropout: Dropout, random: np.random.Generator) -> Gradients:
        """The loss of telling a hidden target's most wanted synset from those of the other targets.

        Words with one sense teach here too, and through the shared rows they teach their relatives.
        """
        forward = self._forward(batch, dropout, random, hide_target=True)
        synsets = batch.synsets[batch.favourites]
        glosses, rows, ones = (
            SYNSET_SCALE * self.layout.synset_inputs[synsets],
            self._rows_of(synsets),
            _ones(batch),
        )
        vectors = glosses @ self.matrices["to_gloss"].T
        rows.add_to(vectors, self.tables["synsets"], ones)
        errors = forward.outputs @ vectors.T
        errors -= errors.max(axis=1, keepdims=True)
        np.exp(errors, out=errors)
        errors /= errors.sum(axis=1, keepdims=True)

        gradients = Gradients(-float(np.log(errors.diagonal() + TINY).sum()))
        np.fill_diagonal(errors, errors.diagonal() - 1)
        by_vectors = errors.T @ forward.outputs
        gradients.matrices["to_gloss"] = by_vectors.T @ glosses
        gradients.tables["synsets"] = RowGradient(rows, ones, by_vectors)
        return self._backward(forward, errors @ vectors, gradients)

    def compiled(self, priors: Floats, share: float) -> Scorer:
        """The scorer that adds `share` of this network's score. All that a synset has becomes one row."""
        layout, matrices, contexts = self.layout, self.matrices, self.tables["contexts"]
        knowledge = layout.knowledge
        rivals = np.flatnonzero(knowledge.rival_rows >= 0)
        outputs: Floats = SYNSET_SCALE * layout.synset_inputs[rivals] @ matrices["to_gloss"].T
        self._rows_of(rivals).add_to(outputs, self.tables["synsets"], np.ones(len(rivals), np.float32))
        step = np.abs(matrices["first"]).max() / LARGEST_SHORT
        first = np.rint(matrices["first"] / step).astype(np.int16)
        entries, codes = np.divmod(layout.pairs, PAIR_KEYS)
        return Scorer(
            knowledge,
            first=np.stack([first[0::2], first[1::2]], axis=2),
            first_scale=np.array([INPUT_SCALE * step], np.float32),
            inner=matrices["inner"].copy(),
            inner_bias=matrices["inner_bias"].copy(),
            outer=matrices["outer"].copy(),
            shared=Quantised.of(contexts[:SHARED_ROWS]),
            pair_starts=np.searchsorted(entries, np.arange(len(knowledge.inventory.entry_starts))).astype(
                np.int32
            ),
            pair_codes=codes.astype(np.uint16),
            paired=Quantised.of(contexts[SHARED_ROWS:]),
            outputs=Quantised.of(outputs * np.float32(share * OUTPUT_SCALE)),
            priors=priors,
        )

    def _rows_of(self, synsets: Ids | Offsets) -> Bags:
        return _bags(self.layout.synset_rows[synsets])

    def _forward(
        self, batch: Examples, dropout: Dropout, random: np.random.Generator, hide_target: bool
    ) -> _Pass:
        matrices = self.matrices
        steps = self.layout.inputs(batch, hide_target)
        steps *= _survivors(steps.shape, dropout.inputs, random)
        inputs = steps * np.float32(INPUT_SCALE / (1 - dropout.inputs))
        rows = _bags(self.layout.context_rows(batch, hide_target))
        hidden = inputs @ matrices["first"]
        rows.add_to(hidden, self.tables["contexts"], _ones(batch))
        inner = np.maximum(hidden @ matrices["inner"] + matrices["inner_bias"], 0)
        kept = _survivors(hidden.shape, dropout.outputs, random) * np.float32(
            OUTPUT_SCALE / (1 - dropout.outputs)
        )
        return _Pass(inputs, rows, hidden, inner, kept, (hidden + inner @ matrices["outer"]) * kept)

    def _backward(self, forward: _Pass, by_outputs: Floats, gradients: Gradients) -> Gradients:
        by_sum = by_outputs * forward.kept
        by_inner = (by_sum @ self.matrices["outer"].T) * (forward.inner > 0)
        by_hidden = by_sum + by_inner @ self.matrices["inner"].T
        gradients.matrices |= {
            "first": forward.inputs.T @ by_hidden,
            "inner": forward.hidden.T @ by_inner,
            "inner_bias": by_inner.sum(axis=0),
            "outer": forward.inner.T @ by_sum,
        }
        gradients.tables["contexts"] = RowGradient(forward.rows, np.ones(len(by_sum), np.float32), by_hidden)
        return gradients


def _bags(rows: Ids, owners: Ids | None = None) -> Bags:
    """Without `owners`, each bag is its own."""
    return Bags(isa.active(), rows, np.arange(len(rows), dtype=np.int32) if owners is None else owners)


def _ones(batch: Examples) -> Floats:
    return np.ones(len(batch), np.float32)


def _survivors(shape: tuple[int, ...], dropout: float, random: np.random.Generator) -> SignedBytes:
    """Ones and zeros. A byte of randomness for each is eight times as fast as a float."""
    noise = random.bit_generator.random_raw(shape[0] * shape[1] // 8).view(np.uint8)
    return (noise >= round(256 * dropout)).view(np.int8).reshape(shape)

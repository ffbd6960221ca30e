import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsense import isa
from fastsense._native import block
from fastsense._native import skipgram as native


def objective(inputs, outputs, weights):
    return (abs(weights) * np.logaddexp(0, -np.sign(weights) * (outputs @ inputs.T))).sum()


def random_block(input_count, output_count, dim, scale):
    rng = np.random.default_rng(dim)
    inputs, outputs = (rng.normal(0, scale, (n, dim)).astype(np.float32) for n in (input_count, output_count))
    return inputs, outputs, rng.choice(np.float32([1, 0, -1, -2.5]), (output_count, input_count))


@pytest.mark.parametrize("scale", [0.2, 3])
def test_update_matches_numpy(each_isa, scale):
    for input_count in range(1, 9):
        for output_count, dim in [(1, 16), (7, 208), (48, 336), (12, 64)]:
            inputs, outputs, weights = random_block(input_count, output_count, dim, scale)
            x, y = inputs.astype(float), outputs.astype(float)
            steps = 1e-4 * (np.maximum(weights, 0) - abs(weights) * (1 + np.tanh(y @ x.T / 2)) / 2)
            loss = block.update(each_isa, inputs, outputs, weights, 1e-4)
            assert loss == pytest.approx(objective(x, y, weights), rel=1e-4, abs=1e-4)
            # With few registers the inputs go in two halves, and the second sees the outputs already moved.
            np.testing.assert_allclose(inputs, x + steps.T @ y, atol=4e-6 * scale)
            np.testing.assert_allclose(outputs, y + steps @ x, atol=4e-6 * scale)


def test_step_is_the_gradient_of_the_objective(each_isa):
    inputs, outputs, weights = random_block(3, 5, 16, 0.5)
    rows = np.concatenate([inputs, outputs]).astype(float)
    slopes = np.zeros_like(rows)
    for place in np.ndindex(rows.shape):
        nudged = rows.copy()
        nudged[place] += 1e-6
        slopes[place] = (
            objective(*np.split(nudged, [3]), weights) - objective(*np.split(rows, [3]), weights)
        ) / 1e-6
    block.update(each_isa, inputs, outputs, weights, 1)
    np.testing.assert_allclose(np.concatenate([inputs, outputs]), rows - slopes, atol=1e-4)


def test_a_variant_that_disagrees_is_not_chosen(monkeypatch):
    monkeypatch.delenv("FASTSENSE_ISA", raising=False)
    assert isa.active() == max(isa.available())
    update = block.update
    monkeypatch.setattr(block, "update", lambda variant, *rest: variant or update(variant, *rest))
    monkeypatch.setattr(isa, "_chosen", isa._chosen.__wrapped__)
    assert isa.active() == isa.Isa.BASELINE


def test_peak_probe_counts_its_work(each_isa):
    assert block.multiply_add(each_isa, 200) == 2 * block.multiply_add(each_isa, 100) > 0


COUNTS = st.lists(st.integers(1, 2**50), min_size=1, max_size=60).map(
    lambda c: np.sort(c)[::-1].astype(float)
)


@given(COUNTS)
def test_alias_table_holds_the_distribution(counts):
    thresholds, others = native.alias_table(counts).T
    own = thresholds / 2**32
    chances = (own + np.bincount(others, 1 - own, len(counts))) / len(counts)
    np.testing.assert_allclose(chances, counts / counts.sum(), atol=1e-8)


@given(COUNTS)
def test_huffman_tree_is_a_complete_and_shortest_code(counts):
    starts, steps, _ = native.huffman_tree(counts)
    odds = np.random.default_rng(0).random(len(counts))
    chances = np.where(steps & 1, odds[steps >> 1], 1 - odds[steps >> 1])
    assert sum(path.prod() for path in np.split(chances, starts[1:-1])) == pytest.approx(1)
    weights, cost = sorted(counts), 0
    while len(weights) > 1:
        cost += weights[0] + weights[1]
        weights = sorted([weights[0] + weights[1], *weights[2:]])
    assert np.diff(starts) @ counts == pytest.approx(cost)

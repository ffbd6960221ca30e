import numpy as np
import pytest

from fastsense._native.bags import Bags
from fastsense.wsd.scorer.network import Dropout, Network


def summed(gradient, table):
    """A table's gradient as an array. With huge running sums, a step of Adagrad is a plain one."""
    total = np.zeros_like(table)
    gradient.bags.step(total, np.full(len(table), 1e12, np.float32), gradient.weights, gradient.vectors, -1e6)
    return total


@pytest.mark.parametrize("loss", [Network.choosing, Network.guessing])
def test_gradients_match_finite_differences(trainer, network, loss):
    network, batch = network.copy(), trainer.labelled.take(np.arange(12))

    def measure():
        return loss(network, batch, Dropout(0.25, 0.25), np.random.default_rng(0))

    found = measure()
    gradients = found.matrices | {
        name: summed(found.tables[name], table) for name, table in network.tables.items()
    }
    for name, weights in (network.matrices | network.tables).items():
        rows = np.flatnonzero(gradients[name].reshape(len(weights), -1).any(axis=1))
        gradient, start = gradients[name][rows], weights[rows]
        step = np.random.default_rng(1).uniform(0, 2, gradient.shape) * np.sign(gradient)
        step *= 0.02 / (step * gradient).sum()
        losses = []
        for sign in 1, -1, 0:
            weights[rows] = start + sign * step
            losses.append(measure().loss)
        assert (losses[0] - losses[1]) / 2 == pytest.approx(0.02, rel=0.02), name


def test_bags_match_numpy(each_isa):
    random = np.random.default_rng(0)
    table, owned = random.standard_normal((9, 37), np.float32), random.standard_normal((4, 37), np.float32)
    rows, owners = random.integers(-1, 9, (11, 3), np.int32), random.integers(0, 4, 11, np.int32)
    weights = random.uniform(0.1, 1, 11).astype(np.float32)
    bags, sums = Bags(each_isa, rows, owners), (table[rows] * (rows >= 0)[..., None]).sum(axis=1)
    np.testing.assert_allclose(bags.dots(table, owned), (sums * owned[owners]).sum(axis=1), atol=1e-4)

    expected = owned.copy()
    np.add.at(expected, owners, weights[:, None] * sums)
    bags.add_to(owned, table, weights)
    np.testing.assert_allclose(owned, expected, atol=1e-5)

    expected, squares = table.copy(), np.ones(9)
    for bag, place in np.argwhere(rows >= 0):
        gradient = weights[bag] * owned[owners[bag]]
        squares[rows[bag, place]] += np.mean(gradient**2)
        expected[rows[bag, place]] -= 0.1 * gradient / np.sqrt(squares[rows[bag, place]])
    bags.step(table, np.ones(9, np.float32), weights, owned, 0.1)
    np.testing.assert_allclose(table, expected, atol=1e-5)

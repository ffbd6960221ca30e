from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.svm import LinearSVC

from fastsense._native import experts as native
from fastsense.text.tokenizer import tokenize
from fastsense.wsd.base import Candidates
from fastsense.wsd.experts.context import Contexts
from fastsense.wsd.experts.features import Targets, feature_text


@pytest.mark.parametrize(("senses", "dim", "cost"), [(2, 0, 1), (3, 1, 0.1), (19, 37, 1)])
def test_the_solver_finds_liblinear_s_weights(each_isa, senses, dim, cost):
    random = np.random.default_rng(senses)
    labels = np.arange(120) % senses
    binary, contexts = random.random((120, 50)) < 0.2, random.normal(size=(120, dim)).astype(np.float32)
    right = np.eye(senses, dtype=np.uint8)[labels]
    right[0, 1] = 1  # an instance may have several right senses
    starts, columns = np.append(0, binary.sum(axis=1).cumsum()), binary.nonzero()[1].astype(np.uint32)
    sparse, dense = native.fit(each_isa, starts, columns, contexts, 50, right, cost, 1e-4, 10_000)
    for sense in range(senses):
        peer = LinearSVC(C=cost, fit_intercept=False, dual=False, tol=1e-8)
        peer.fit(np.hstack([binary, contexts]), right[:, sense])
        np.testing.assert_allclose(np.append(sparse[:, sense], dense[sense]), peer.coef_[0], atol=2e-3)


def test_margins_are_the_sums_of_the_stored_weights(each_isa, topical_model):
    experts, inventory = topical_model.topical_experts, topical_model.inventory
    analysis = topical_model.analyzer.analyze(
        tokenize(["The bank lent money. A plant grew on the river bank."])
    )
    candidates = Candidates.of(analysis, inventory)
    found = topical_model.disambiguator("twe").margins(analysis, candidates)
    targets = Targets.at(analysis.tokens, candidates.positions)
    starts, keys = feature_text(analysis, inventory, syntax=False).extract(targets)
    contexts = Contexts(topical_model.words, topical_model.topics, experts.settings).prepare(analysis)(
        targets
    )
    expected = np.full(len(found), np.nan)
    for target, (first, end) in enumerate(pairwise(candidates.starts)):
        for expert in np.flatnonzero(experts.entries == analysis.entries[candidates.positions[target]]):
            senses, known, weights = (
                slice(*bounds[expert : expert + 2])
                for bounds in (experts.sense_starts, experts.key_starts, experts.weight_starts)
            )
            present = np.isin(experts.keys[known], keys[starts[target] : starts[target + 1]])
            margins = present @ experts.key_weights[weights].reshape(-1, len(experts.senses[senses]))
            places = first + np.flatnonzero(np.isin(candidates.senses[first:end], experts.senses[senses]))
            expected[places] = margins + experts.context_weights[senses] @ contexts[target]
    assert np.count_nonzero(~np.isnan(expected)) == 5
    np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("size", [1, 15, 16, 17, 1000, 100_000])
@pytest.mark.parametrize("skew", [1, 8])
def test_every_feature_is_found_however_the_keys_are_spread(each_isa, size, skew):
    random = np.random.default_rng(size)
    keys = np.unique((random.random(size) ** skew * (2**32 - 1)).astype(np.uint32))
    features = np.concatenate([keys, keys + 1, np.uint32([0, 2**32 - 1])])
    count, weights = len(features), np.arange(1, len(keys) + 1, dtype=np.float32)
    expert = SimpleNamespace(
        sense_starts=np.array([0, 1]),
        key_starts=np.array([0, len(keys)]),
        weight_starts=np.array([0, len(keys)]),
        senses=np.int32([0]),
        keys=keys,
        key_weights=weights,
        context_weights=np.zeros((1, 0), np.float32),
    )
    starts, margins = np.arange(count + 1), np.empty(count, np.float32)
    instances = starts, features, np.zeros((count, 0), np.float32)
    bounds = np.stack([starts[:-1], starts[1:]], axis=1)
    native.apply(
        each_isa, expert, *instances, np.zeros(count, int), bounds, np.zeros(count, np.int32), margins
    )
    assert (margins == np.isin(features, keys) * (np.searchsorted(keys, features) + 1)).all()

import numpy as np
import pytest

from fastsense.common.strings import Strings
from fastsense.embedding.words import Vocabulary, WordVectors
from fastsense.text.tokenizer import from_sentences
from fastsense.wsd.terms import contexts
from fastsense.wsd.terms.contexts import DOUBT, NEIGHBOURS, Occurrences
from fastsense.wsd.terms.meanings import Meanings, places_of


@pytest.mark.parametrize("run_size", [1, 7, 1000])
def test_repeats_lend_their_contexts_as_in_a_naive_loop(monkeypatch, run_size):
    monkeypatch.setattr(contexts, "PASSAGE", 30)
    generator = np.random.default_rng(0)
    names = [f"w{number}" for number in range(8)]
    vocabulary = Vocabulary(Strings.of(names), np.ones(8, np.int64))
    meanings = Meanings.balanced(WordVectors(vocabulary, generator.normal(size=(8, 5)).astype(np.float32)))
    documents = [generator.choice(names, size).tolist() for size in (200, 0, 30)] + [["w0", "unknown", "w0"]]
    tokens = from_sentences([document] for document in documents)
    owners = np.repeat(np.arange(len(documents)), list(map(len, documents)))
    positions = np.flatnonzero(np.isin(tokens.forms.take(tokens.ids), names[:2]))
    terms, widths = tokens.ids[positions], np.ones_like(positions)
    alone = meanings.contexts(tokens, meanings.rows_of(tokens.forms), places_of(tokens, positions, widths))

    found = Occurrences.of(meanings, tokens, positions, widths, terms)
    runs = [slice(start, start + run_size) for start in range(0, len(positions), run_size)]
    results = [found.contexts(run, NEIGHBOURS) for run in runs]
    sums, weights = (
        np.concatenate([getattr(each, name) for each in results]) for name in ("sums", "weights")
    )
    for row, at in enumerate(found.order):
        is_near = (owners[positions] == owners[positions[at]]) & (abs(positions - positions[at]) <= 30)
        repeats = np.flatnonzero(is_near & (terms == terms[at]) & alone.any(axis=1))
        lenders = [*repeats[repeats < at][-NEIGHBOURS:], *repeats[repeats > at][:NEIGHBOURS]]
        share = 1 / (len(lenders) + DOUBT)
        np.testing.assert_allclose(sums[row], alone[at] + share * alone[lenders].sum(axis=0), atol=1e-5)
        assert weights[row] == pytest.approx(alone[at].any() + share * len(lenders))

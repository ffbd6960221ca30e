"""Native scoring against a plain description of the method, and against the trainer's forward pass."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsense import isa
from fastsense._native import scorer as native
from fastsense.common.arrays import ArrayFolder, write_arrays
from fastsense.embedding.geometry import normalise
from fastsense.errors import ModelError
from fastsense.inventory import bundled
from fastsense.text.analyzer import Analyzer
from fastsense.text.tokenizer import tokenize
from fastsense.text.tokens import Tag
from fastsense.wsd.base import Candidates
from fastsense.wsd.scorer import Scorer
from fastsense.wsd.scorer.examples import described
from fastsense.wsd.scorer.knowledge import Evidence
from fastsense.wsd.scorer.network import Dropout
from fastsense.wsd.scorer.scorer import AGREEMENT

ODD_TEXTS = ["", "Bank", "...", "The banks lent money. He gave up the Bank of the river. RUNNING WATER!"]


def analysed(texts):
    return Analyzer(bundled()).analyze(tokenize(texts))


@pytest.fixture(scope="module")
def analysis(news):
    return analysed([*ODD_TEXTS, news[0], "", news[3]])


def rows_of(scorer, analysis):
    return scorer.knowledge.vocabulary.rows_of(analysis.tokens.forms)[analysis.tokens.ids]


def plain_description(knowledge, analysis, rows, token, senses):
    """A target's near words, classes and sums, and each kind of evidence for each of its senses."""
    tokens, topics, weights = analysis.tokens, knowledge.topics.expanded(), knowledge.weights
    starts, word = tokens.sentence_starts, rows[token]
    sentence = np.searchsorted(starts, token, "right") - 1
    document = np.searchsorted(tokens.document_starts, sentence, "right") - 1
    first, end = tokens.document_starts[document : document + 2]

    def beside(offset):
        at = token + offset + (int(analysis.widths[token]) - 1) * (offset > 0)
        return at if starts[sentence] <= at < starts[sentence + 1] else None

    def is_capitalised(at):
        form = tokens.forms[tokens.ids[at]]
        return form[0].isupper() and form[1:2].islower() and at > starts[sentence]

    def class_of(at):
        if at is None:
            return 31
        tag = {Tag.PROPN: Tag.NOUN, Tag.AUX: Tag.VERB}.get(analysis.tags[at], analysis.tags[at])
        return knowledge.classes[rows[at]] or (30 if tag == Tag.NOUN and is_capitalised(at) else tag)

    def total(places):
        return sum((decay * weights[rows[at]] * topics[rows[at]] for at, decay in places), 0 * topics[0])

    def side(sign, decay):
        return [
            (beside(sign * step), decay ** (step - 1))
            for step in range(1, 9)
            if beside(sign * step) is not None
        ]

    passage = range(starts[max(sentence - 2, first)], starts[min(sentence + 3, end)])
    sums = [side(-1, 0.75), side(1, 0.75), [(at, 1) for at in passage if at != token]]
    sums = normalise(
        np.array([*map(total, sums), total((at, 1) for at in range(starts[first], starts[end]))])
    )
    around = [
        (rows[at], decay * weights[rows[at]])
        for at, decay in side(-1, 0.9) + side(1, 0.9)
        if rows[at] != word
    ]

    evidence = []
    for sense in senses:
        synset = knowledge.inventory.sense_synsets[sense]
        gloss, row = (
            knowledge.glosses.values[synset] * knowledge.glosses.scales[synset],
            knowledge.rival_rows[synset],
        )
        left, right, *wider = sums @ gloss
        best = max([0, *(weight * topics[other] @ gloss for other, weight in around)])
        cues = sum(weight for other, weight in around if row >= 0 and other in knowledge.cues[row].tolist())
        capital = knowledge.inventory.sense_capitals[sense] and not is_capitalised(token)
        evidence.append([left + right, *wider, topics[word] @ gloss, best, cues, capital])

    form = tokens.forms[tokens.ids[token]].lower()
    ending = sum(
        number for number, end in enumerate(["s", "ed", "ing"], 1) if len(form) > 3 and form.endswith(end)
    )
    classes = [
        class_of(beside(offset)) if offset else 2 * ending + is_capitalised(token)
        for offset in (-1, 1, 0, -2, 2, 3)
    ]
    near = [-1 if beside(offset) is None else rows[beside(offset)] for offset in range(-2, 3)]
    return np.array(near) % len(weights), classes, sums[:, :64].ravel(), np.array(evidence, np.float32)


def test_targets_are_described_as_the_method_says(scorer, analysis, each_isa):
    trust = np.random.default_rng(0).uniform(1, 2, (4, len(Evidence))).astype(np.float32)
    knowledge, rows = replace(scorer.knowledge, evidence=trust), rows_of(scorer, analysis)
    candidates = Candidates.of(analysis, bundled())
    views, evidence = native.describe(each_isa, knowledge, analysis, rows, candidates)
    seen = np.zeros(len(Evidence), bool)
    for view, token, first, end in zip(
        views, candidates.positions, candidates.starts, candidates.starts[1:], strict=False
    ):
        near, classes, sums, kinds = plain_description(
            knowledge, analysis, rows, token, candidates.senses[first:end]
        )
        assert view["near"].tolist() == near.tolist()
        assert view["codes"].tolist() == [256 * slot + int(found) for slot, found in enumerate(classes)]
        assert np.abs(view["sums"] - np.clip(256 * sums, -127, 127)).max() < 0.51
        pos = bundled().entry_pos[analysis.entries[token]]
        np.testing.assert_allclose(evidence[first:end], kinds @ trust[pos], atol=1e-3)
        seen |= kinds.any(axis=0)
    assert seen.all()


def test_native_scoring_matches_the_forward_pass_of_training(network, scorer, analysis, each_isa):
    candidates, rows = Candidates.of(analysis, bundled()), rows_of(scorer, analysis)
    examples = described(scorer.knowledge, analysis, rows, candidates)
    assert (network.layout.context_rows(examples, False)[:, 6:] >= 0).any(axis=0).all()
    examples = replace(examples, offsets=examples.offsets + scorer.priors[candidates.senses])
    # With nothing wanted, the error of each candidate is its probability.
    expected = network.choosing(examples, Dropout(), np.random.default_rng()).tables["synsets"].weights
    found = native.score(each_isa, scorer, analysis, rows, candidates)
    np.testing.assert_allclose(np.log(found), np.log(expected), atol=0.1)  # quantising is the difference


def test_uses_of_a_word_in_one_document_are_drawn_together(scorer, analysis):
    choices, tokens = scorer.disambiguate(analysis), analysis.tokens
    candidates = choices.candidates
    alone = native.score(isa.active(), scorer, analysis, rows_of(scorer, analysis), candidates)
    sizes = np.diff(candidates.starts)
    documents = np.searchsorted(tokens.sentence_starts[tokens.document_starts], candidates.positions, "right")
    keys, totals = list(zip(documents.repeat(sizes), candidates.senses, strict=True)), defaultdict(float)
    for key, probability in zip(keys, alone, strict=True):
        totals[key] += probability
    expected = alone * (1 + AGREEMENT * (np.array([totals[key] for key in keys]) - alone)) ** 0.25
    expected /= np.add.reduceat(expected, candidates.starts[:-1]).repeat(sizes)
    assert np.abs(expected - alone).max() > 0.01
    np.testing.assert_allclose(choices.probabilities, expected, atol=1e-5)


@pytest.mark.parametrize("variant", isa.available())
@given(picks=st.lists(st.integers(0, 11), max_size=6))
def test_a_text_gets_the_same_bits_in_any_batch(scorer, news, variant, picks):
    texts = [[*ODD_TEXTS, *(story[:300] for story in news[:8])][pick] for pick in picks]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FASTSENSE_ISA", variant.name)
        apart = [scorer.disambiguate(analysed([text])).probabilities.tobytes() for text in texts]
        assert scorer.disambiguate(analysed(texts)).probabilities.tobytes() == b"".join(apart)


def test_a_synset_without_learned_rows_is_scored_by_its_gloss(scorer, analysis):
    knowledge = replace(scorer.knowledge, rival_rows=np.full_like(scorer.knowledge.rival_rows, -1))
    candidates, rows = Candidates.of(analysis, bundled()), rows_of(scorer, analysis)
    examples = described(knowledge, analysis, rows, candidates)
    found = native.score(isa.active(), replace(scorer, knowledge=knowledge), analysis, rows, candidates)
    np.testing.assert_allclose(
        found, examples.softmax(examples.offsets + scorer.priors[candidates.senses]), atol=1e-5
    )


def test_a_saved_scorer_gives_the_same_bits_and_damage_is_refused(scorer, analysis, tmp_path):
    arrays = scorer.arrays()
    write_arrays(tmp_path, arrays)
    loaded = Scorer.read(ArrayFolder(tmp_path), bundled())
    assert (
        loaded.disambiguate(analysis).probabilities.tobytes()
        == scorer.disambiguate(analysis).probabilities.tobytes()
    )
    del loaded

    def with_item(name, value):
        array = arrays[name].copy()
        array.flat[array.size // 2] = value
        return name, array

    damages = [(name, array[:-1]) for name, array in arrays.items()]
    damages += [with_item(name, np.nan) for name, array in arrays.items() if array.dtype == np.float32]
    damages += [
        with_item("rival_rows", -2),
        with_item("rival_rows", len(scorer.outputs)),
        with_item("pair_starts", 10**6),
    ]
    for name, array in damages:
        write_arrays(tmp_path, {name: array})
        with pytest.raises(ModelError, match="is damaged"):
            Scorer.read(ArrayFolder(tmp_path), bundled())
        write_arrays(tmp_path, {name: arrays[name]})

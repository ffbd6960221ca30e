"""The bundled model, as it is shipped."""

import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fastsense
from fastsense.evaluation.catalogue import load_benchmark
from fastsense.saving import DEFAULT_FOLDER

CLEAN = 'The café\'s owner said "he gave up" when the bank raised its interest rates.'


@pytest.fixture(scope="module")
def model():
    return fastsense.load(DEFAULT_FOLDER)


def test_all_bundled_data_fits_in_60_mb():
    files = [path for path in DEFAULT_FOLDER.parent.rglob("*") if "__pycache__" not in path.parts]
    assert sum(path.stat().st_size for path in files if path.is_file()) <= 60_000_000


@pytest.mark.parametrize(
    ("text", "lemma", "synset"),
    [
        ("He sat on the bank of the lake.", "bank", "bank.n.01"),
        ("The bank refused her a loan.", "bank", "depository_financial_institution.n.01"),
        ("The plant makes car engines.", "plant", "plant.n.01"),
        ("The plant has yellow flowers.", "plant", "plant.n.02"),
        ("She runs a small company.", "run", "operate.v.01"),
        ("She runs to the door.", "run", "run.v.01"),
        ("Click the icon with the mouse.", "mouse", "mouse.n.04"),
    ],
)
def test_context_decides(model, each_isa, text, lemma, synset):
    assert [sense.synset for sense in model.tag(text) if sense.lemma == lemma] == [synset]


@pytest.mark.parametrize("text", ["", "?!... --", "xqzzy blorft", "😀 🎉", "Это предложение.", "lest us"])
def test_no_senses_are_invented(model, text):
    assert model.tag(text) == []


def test_a_name_is_not_the_word_it_looks_like(model):
    synsets = {sense.synset for sense in model.tag("Mr Bush left, and Apple said so.")}
    assert "leave.v.01" in synsets and not {"shrub.n.01", "apple.n.01", "apple.n.02"} & synsets


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.replace("'", "’").replace('"he', "“he").replace('up"', "up”"),
        CLEAN.replace(" ", "\N{NO-BREAK SPACE}"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.upper(),
        CLEAN.replace("gave ", "gave\r\n"),
    ],
)
def test_text_as_people_type_it_gives_the_same_senses_and_scores(model, typed):
    found, clean = ([(sense.sense_key, sense.score) for sense in model.tag(text)] for text in (typed, CLEAN))
    assert found == clean and {"give_up", "interest_rate"} < {key.partition("%")[0] for key, _ in found}


def test_results_depend_on_neither_threads_nor_batches(model, news):
    with ThreadPoolExecutor(4) as pool:  # these are also a fresh model's first calls
        apart = list(pool.map(fastsense.load(DEFAULT_FOLDER).tag, news))
    assert list(model.tag_many(news * 8, threads=3)) == apart * 8


def test_it_answers_with_the_scorers_own_vectors(model):
    assert "river" in dict(model.most_similar("bank.n.01", 30))
    assert [sense.lemma for sense in model.tag("The muddy bank.", "s2c")] == ["muddy", "bank"]
    shore = "They rowed to the [shore]."
    assert model.similarity("The river's [bank] was muddy.", shore) > model.similarity(
        "The [bank] lent money.", shore
    )


@pytest.mark.parametrize(("name", "least_f1"), [("semeval2007", 68), ("koeling-bnc", 68)])
def test_accuracy_and_calibration_on_development_data(model, real_data, name, least_f1):
    benchmark = load_benchmark(name, model.inventory)
    f1 = benchmark.mark(model.scorer).f1
    choices = model.scorer.disambiguate(benchmark.labelled.analysis)
    assert f1 >= least_f1
    assert 100 * choices.scores[
        np.isin(choices.positions, benchmark.labelled.positions)
    ].mean() == pytest.approx(f1, abs=5)

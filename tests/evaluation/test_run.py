import numpy as np
import pytest
from scipy import stats

from fastsense.errors import InputError
from fastsense.evaluation import Scws, evaluate, load_benchmark
from fastsense.model import Model


def test_a_model_is_scored_on_what_it_chooses(small_model, unified_file):
    benchmark = load_benchmark(unified_file, small_model.inventory)
    choices = small_model.disambiguator("l2r", backoff=False).disambiguate(benchmark.labelled.analysis)
    chosen = dict(zip(choices.positions, small_model.inventory.sense_keys.take(choices.senses), strict=True))
    answers = unified_file.with_name("answers.key")
    located = zip(benchmark.labelled.ids, benchmark.labelled.positions, strict=True)
    answers.write_text("".join(f"{name} {chosen.get(position, '')}\n" for name, position in located))
    report = evaluate(small_model, benchmark, method="l2r", backoff=False, against=answers)
    assert report.system == "method l2r without back-off"
    assert {(row.comparison.difference, row.comparison.p_value) for row in report.rows.values()} == {(0, 1)}


def test_raw_text_counts_a_missed_span_as_wrong(small_model, tmp_path):
    (tmp_path / "a.data.xml").write_text(
        '<text><sentence>`` The <instance id="a" lemma="dog" pos="n">dog</instance> \'s owner pays '
        '<instance id="b" lemma="interest" pos="n">interest</instance> rates . \'\'</sentence></text>'
    )
    (tmp_path / "a.gold.key.txt").write_text("a dog%1:05:00::\nb interest%1:09:00::\n")
    given, raw = (
        evaluate(small_model, tmp_path / "a.data.xml", method="first", raw=raw).rows["total"]
        for raw in (False, True)
    )
    assert (given.score.f1, given.first_sense_f1) == (100, 100)
    assert (raw.score.precision, raw.score.f1, raw.score.coverage, raw.first_sense_f1) == (50, 50, 50, 50)


def test_against_a_method(small_model, unified_file):
    total = evaluate(small_model, unified_file, against="first").rows["total"]
    assert total.comparison.other_f1 == total.first_sense_f1 == 75
    with pytest.raises(InputError, match=r"no key file frist.*first"):
        evaluate(small_model, unified_file, against="frist")


def test_scws(small_model, tmp_path, monkeypatch):
    words = ["police", "water", "government", "fire", "day", "war", "people", "minister", "team"]
    rows = [f"1\ta\tn\tb\tn\tthe <b> man </b> .\tthe <b> {word} </b> .\t{len(word)}\n" for word in words]
    (tmp_path / "evaluation/scws").mkdir(parents=True)
    (tmp_path / "evaluation/scws/ratings.txt").write_text("".join(rows))
    monkeypatch.setenv("FASTSENSE_DATA", str(tmp_path))
    report = evaluate(small_model, "scws")
    similarities = small_model.similarities(Scws.load().pairs, "avgsimc")
    for name, kept in ("avgsimc", np.arange(9)), ("avgsimc, without development", [0, 1, 2, 4, 5, 6, 8]):
        expected = stats.spearmanr(similarities[kept], np.char.str_len(words)[kept]).statistic
        assert report.rows[name].score == pytest.approx(100 * expected)
    assert list(evaluate(Model(small_model.words), "scws").rows) == ["word", "word, without development"]

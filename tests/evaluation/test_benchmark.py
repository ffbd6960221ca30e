import pytest

from fastsense.errors import InputError, SettingsError
from fastsense.evaluation import SenseReport, evaluate_predictions, load_benchmark
from fastsense.inventory import bundled
from fastsense.wsd.first import FirstSense

ANSWERS = "d0.t0 BANK%1:06:00::\r\nd0.t1 raise%2:30:01:: raise%2:38:00::\r\nd1.t0 dog%1:18:00::\r\n"


@pytest.fixture
def predict(tmp_path, unified_file):
    def predict(lines):
        (tmp_path / "answers.key").write_bytes(lines.encode())
        return evaluate_predictions(tmp_path / "answers.key", unified_file)

    return predict


@pytest.mark.parametrize(
    "lines",
    [
        ANSWERS,
        ANSWERS.replace("d0.", "tiny.d0.") + "senseval2.d000.s000.t000 art%1:09:00::\n",
        ANSWERS + "d1.t1 sing%2:36:00::\n",  # an instance that has no gold
    ],
)
def test_predictions(predict, lines):
    total = predict(lines).rows["total"]
    assert (total.instances, total.first_sense_f1) == (4, 75)
    assert (total.score.precision, total.score.recall, total.score.coverage) == (50, 37.5, 75)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("", "answers no instance"),
        ("senseval2.d000.s000.t000 art%1:09:00::\n", "answers no instance"),
        (ANSWERS + "d9.t9 dog%1:05:00::\n", "'d9.t9', which is no instance of tiny"),
        ("d0.t0 bn:00008364n\n", "not sense keys"),
    ],
)
def test_answers_that_cannot_match_are_an_error(predict, lines, cause):
    with pytest.raises(InputError, match=cause):
        predict(lines)


def test_groups(unified_file):
    benchmark = load_benchmark(unified_file, bundled())
    groups = {name: mask.nonzero()[0].tolist() for name, mask in benchmark.groups.items()}
    assert groups == {"total": [0, 1, 2, 3], "nouns": [0, 2, 3], "verbs": [1], "rare senses": [0]}
    assert benchmark.mark(FirstSense(bundled())).credits.tolist() == [0, 1, 1, 1]


def test_wrong_names(unified_file, monkeypatch):
    with pytest.raises(InputError, match="one of: senseval2"):
        evaluate_predictions(unified_file, "senseval4")
    with pytest.raises(SettingsError, match="scores vectors"):
        evaluate_predictions(unified_file, "scws")
    monkeypatch.delenv("FASTSENSE_DATA", raising=False)
    with pytest.raises(InputError, match="FASTSENSE_DATA"):
        load_benchmark("all", bundled())


@pytest.mark.parametrize(
    ("file", "name", "expected"),
    [
        ("raganato/Output_Systems_ALL/WNFirstsense.key", "all", (65.19, 65.19, 65.19)),
        ("raganato/Output_Systems_ALL/WNFirstsense.key", "semeval2007", (55.16, 55.16, 55.16)),
        ("raganato/Output_Systems_ALL/MFS_semcor.key", "ALL", (65.85, 63.84, 64.83)),
        ("raganato/neural_predictions_ALL/syntagrank-predictions.key.txt", "all", (71.67, 71.67, 71.67)),
        ("raganato/neural_predictions_ALL/esc-predictions.key.txt", "all", (80.69, 80.67, 80.68)),
        ("semeval2007_task7/fs_baseline.key", "semeval2007-coarse", (78.89, 78.89, 78.89)),
    ],
)
def test_known_scores(real_data, file, name, expected):
    got = evaluate_predictions(real_data / "evaluation" / file, name).rows["total"].score
    assert (got.precision, got.recall, got.f1) == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("name", "instances", "f1"),
    [
        ("senseval2", 2282, 66.78),
        ("senseval3", 1850, 66.22),
        ("semeval2013", 1644, 62.96),
        ("semeval2015", 1022, 67.81),
        ("all", 7253, 65.19),
        ("semeval2007-coarse", 2269, 79.46),
        ("koeling-sports", 3161, 22.33),
        ("koeling-finance", 3210, 36.32),
        ("koeling-bnc", 3224, 37.10),
    ],
)
def test_known_first_sense_scores(real_data, name, instances, f1):
    benchmark = load_benchmark(name, bundled())
    assert len(benchmark) == instances
    assert benchmark.mark(FirstSense(bundled())).f1 == pytest.approx(f1, abs=0.005)
    assert benchmark.mark_first_senses().f1 == pytest.approx(f1, abs=0.005)


def test_baseline_on_held_out_semcor_has_not_seen_it(real_data):
    benchmark = load_benchmark("semcor-dev", bundled())
    assert benchmark.mark_first_senses().f1 < benchmark.mark(FirstSense(bundled())).f1 - 3


def test_report_on_all(real_data):
    systems = real_data / "evaluation/raganato/Output_Systems_ALL"
    report = evaluate_predictions(systems / "MFS_semcor.key", "all", against=systems / "WNFirstsense.key")
    sizes = {"without semeval2007": 7253 - 455, "senseval3": 1850, "nouns": 4300, "adverbs": 346}
    assert {name: report.rows[name].instances for name in sizes} == sizes
    assert report.rows["total"].comparison.difference == pytest.approx(64.83 - 65.19, abs=0.01)
    assert max(map(len, str(report).splitlines())) <= 80


def test_ids_of_one_set_are_ambiguous_in_all(real_data):
    path = real_data / "evaluation/raganato/Evaluation_Datasets/senseval2/senseval2.gold.key.txt"
    with pytest.raises(InputError, match=r"ids like senseval2\.d000"):
        evaluate_predictions(path, "all")


def test_task_7_shows_both_baselines(real_data):
    benchmark = load_benchmark("semeval2007-coarse", bundled())
    shown = str(SenseReport.of(benchmark, "first", benchmark.mark_first_senses()))
    assert "78.89" in shown
    assert "79.46" in shown

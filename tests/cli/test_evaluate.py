import json

import pytest
from click.testing import CliRunner

from fastsense.cli import main


def evaluate(*arguments):
    return CliRunner().invoke(main, ["evaluate", *map(str, arguments)], catch_exceptions=False)


def test_tables_fit_80_columns(small_model_path, unified_file):
    shown = evaluate(unified_file, "wordsim", "-m", small_model_path, "--raw", "--against", "first").stdout
    assert all(part in shown for part in ("tiny: method", "raw text", "against method first", "WordSim-353"))
    assert max(map(len, shown.splitlines())) <= 80


def test_predictions_need_no_model(unified_file):
    gold = unified_file.with_name("tiny.gold.key.txt")
    [report] = json.loads(evaluate(unified_file, "--predictions", gold, "--json").stdout)
    assert (report["benchmark"], report["system"]) == ("tiny", "tiny.gold.key.txt")
    assert report["rows"]["nouns"]["score"] == {
        "precision": 100,
        "recall": 100,
        "f1": 100,
        "interval": [100, 100],
        "coverage": 100,
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("{xml} senseval9 -m {model}", "senseval9 is neither"),
        ("{xml} --predictions missing.key", "no key file missing.key"),
        ("{xml} --predictions {xml}", "no instance of tiny"),
        ("{xml} --predictions {xml} --raw", "--against"),
        ("wordsim --predictions {xml}", "scores vectors"),
    ],
)
def test_mistakes_are_named_before_any_score(small_model_path, unified_file, arguments, cause):
    result = evaluate(*(part.format(xml=unified_file, model=small_model_path) for part in arguments.split()))
    assert (result.exit_code > 0, result.stdout) == (True, "")
    assert cause in result.stderr
    assert len(result.stderr.splitlines()) <= 2

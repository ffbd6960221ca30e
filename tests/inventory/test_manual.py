"""Runs the worked example of docs/inventories.md."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from fastsense.cli import main

PAGE = (Path(__file__).parents[2] / "docs" / "inventories.md").read_text("utf-8")
SESSIONS = re.findall(r"```console\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in re.findall(r"`(\w+\.csv)`:\n\n```csv\n(.*?)```", PAGE, re.DOTALL):
        Path(name).write_text(content, "utf-8")


def without_scores(lines):
    return [re.sub(r"\s+\d\.\d\d\s+", " ", line) for line in lines]


@pytest.mark.parametrize("session", SESSIONS, ids=["added", "saved", "trained"])
def test_the_commands_print_what_the_page_shows(session, request):
    if ".n.0" in session:  # the page shows WordNet's definition, which is not bundled
        request.getfixturevalue("real_data")
    if "wiki-00.jsonl" in session:
        Path("wiki-00.jsonl").symlink_to(request.getfixturevalue("real_data") / "wikipedia/wiki-00.jsonl")
    for step in session.split("$ fastsense ")[1:]:
        command, *shown = step.splitlines()
        result = CliRunner().invoke(main, shlex.split(command), env={"COLUMNS": "120"})
        assert result.exit_code == 0, result.output
        assert set(without_scores(shown)) <= set(without_scores(result.stdout.splitlines()))


def test_the_python_runs(news_path):
    (code,) = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    names = {}
    exec(code.replace("wiki-00.jsonl", str(news_path)), names)
    assert "pr" in [sense.sense_key for sense in names["office"].tag("A pull request.")]
    assert [sense.sense_key for sense in names["model"].tag("It is up to IT.")] == ["it-desk"]

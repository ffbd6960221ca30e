"""Runs the examples of the manual, each page in a fresh folder, and follows its links."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from fastsense.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, news):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    Path("corpus.txt").write_text("\n".join(news[:60]))
    Path("reviews.csv").write_text("id,text\n1,A fine bank.\n")
    Path("articles").mkdir()
    shutil.copy("corpus.txt", "articles")


@pytest.mark.parametrize("page", ["docs/tagging.md", "docs/training.md"])
def test_commands(page):
    commands = [line for block in blocks(page, "sh") for line in block.splitlines()]
    assert commands
    for command in commands:
        result = CliRunner().invoke(main, shlex.split(command, comments=True)[1:])
        assert result.exit_code == 0, (command, result.output)


def test_the_readme_shows_real_output():
    (shown,) = blocks("README.md", "text")
    printed = CliRunner().invoke(main, ["tag", "--text", "He sat on the bank of the lake."]).stdout
    # The meanings differ where a WordNet is installed.
    assert [line.split()[:3] for line in printed.splitlines()] == [
        line.split()[:3] for line in shown.splitlines()
    ]


def run_python(codes):
    """Each `print(...)  # text` must print that text."""
    printed = []
    names = {"print": lambda *values: printed.append(" ".join(map(str, values)))}
    for code in codes:
        exec(code, names)
        assert set(re.findall(r"^print\(.*\)  # ([\[S].*)", code, re.MULTILINE)) <= set(printed)
    assert codes


@pytest.mark.parametrize("page", ["README.md", "docs/tagging.md", "docs/training.md"])
def test_python(page):
    run_python(blocks(page, "python"))


def test_python_with_other_libraries(real_data):
    pytest.importorskip("en_core_web_sm")
    run_python(blocks("docs/integrations.md", "python")[:3])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []

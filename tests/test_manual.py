"""Runs the examples of the manual, each page in a fresh folder, and follows its links.

tests/inventory/test_manual.py runs the page on inventories, test_download.py the download, and
tests/integrations/test_dask.py the cluster.
"""

import gzip
import json
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import fastsense
from fastsense.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
UNIFIED = "evaluation/raganato/Evaluation_Datasets"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def commands(page):
    lines = [
        line.removeprefix("$ ") for block in blocks(page, "(?:sh|console)") for line in block.split("\n")
    ]
    found = [line for line in lines if line.startswith("fastsense ")]
    assert found
    return found


def run(command):
    result = CliRunner().invoke(main, shlex.split(os.path.expandvars(command), comments=True)[1:])
    assert result.exit_code == 0, (command, result.output)
    return result.stdout


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, news):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    Path("corpus.txt").write_text("\n".join(news[:60]))
    Path("reviews.csv").write_text("id,text\n1,A fine bank.\n")
    for folder in "articles", "corpus":
        Path(folder).mkdir()
        shutil.copy("corpus.txt", folder)
    for name in "story.txt", "report.txt":
        Path(name).write_text(news[0])


@pytest.fixture
def data(files, real_data, tmp_path, monkeypatch, news):
    """The current folder as FASTSENSE_DATA, with the real benchmarks and a little of each corpus."""
    monkeypatch.setenv("FASTSENSE_DATA", str(tmp_path))
    for name in "evaluation", "wordnet":
        Path(name).symlink_to(real_data / name)
    for folder in "semcor3.0/brown1/tagfiles", "glosstag/standoff", "wikipedia":
        Path(folder).mkdir(parents=True)
    for name in "br-a01", "br-a02":
        shutil.copy(real_data / "semcor3.0/brown1/tagfiles" / name, "semcor3.0/brown1/tagfiles")
    index = (real_data / "glosstag/standoff/index.byid.tab").read_text().splitlines(keepends=True)
    Path("glosstag/standoff/index.byid.tab").write_text("".join(row for row in index if "-000000" in row))
    Path("glosstag/standoff/00").symlink_to(real_data / "glosstag/standoff/00")
    sentences = [sentence for story in news for sentence in story.split(". ")][:1100]
    records = [json.dumps({"text": f"{sentence}, cell."}) for sentence in sentences]
    Path("wikipedia/wiki-00.jsonl").write_text("\n".join(records))
    Path("senseval2.data.xml").symlink_to(real_data / UNIFIED / "senseval2/senseval2.data.xml")


def run_python(codes):
    """Each `print(...)  # text` must print that text."""
    printed = []
    names = {"print": lambda *values: printed.append(" ".join(map(str, values)))}
    for code in codes:
        exec(code, names)
        assert set(re.findall(r"^print\(.*\)  # ([\[S].*)", code, re.MULTILINE)) <= set(printed)
    assert codes
    return names


@pytest.mark.parametrize("page", ["docs/tagging.md", "docs/training.md"])
def test_commands(page):
    assert any(list(map(run, commands(page))))


@pytest.mark.parametrize("page", ["README.md", "docs/tagging.md", "docs/training.md"])
def test_python(page):
    run_python(blocks(page, "python"))


def test_python_with_other_libraries(real_data):
    pytest.importorskip("en_core_web_sm")
    run_python(blocks("docs/integrations.md", "python")[:3])


def without_meanings(table):
    """They differ where a WordNet is installed."""
    return [re.sub(r"(\d\.\d\d) .*", r"\1", line) for line in table.splitlines()]


def test_the_readme_shows_real_output():
    (shown,) = blocks("README.md", "text")
    printed = run('fastsense tag --text "He sat on the bank of the lake."')
    assert without_meanings(printed) == without_meanings(shown)


def test_input(data):
    parsed = run("fastsense tag story.txt --format conllu")
    Path("parsed.conllu.gz").write_bytes(gzip.compress(parsed.encode()))
    _, semcor = map(run, commands("docs/input.md")[:2])
    assert "Sense=" in Path("senses.conllu").read_text()
    assert [json.loads(line)["id"] for line in semcor.splitlines()] == ["br-a01", "br-a02"]


def test_output(data):
    page = "docs/output.md"
    first, *others = commands(page)
    table, key_file = blocks(page, "console")
    assert without_meanings(run(first)) == without_meanings(table)[1:]
    shown, printed = json.loads(*blocks(page, "json")), json.loads(run(f"{first} --format jsonl"))
    assert shown["senses"] == [pytest.approx(printed["senses"][0], abs=0.002)]

    def rough(conllu):
        return re.sub(r"(SenseScore=\d\.\d\d)\d+", r"\1", conllu).strip()

    assert rough(run(f"{first} --format conllu")) == rough(*blocks(page, "conllu"))
    reports = list(map(run, others))
    assert Path("answers.key").read_text().splitlines()[0] in key_file.splitlines()
    assert reports[1].splitlines()[1:] == run("fastsense evaluate senseval2").splitlines()[1:]
    assert "<html" in Path("story.html").read_text("utf-8")
    assert Path("bank.png").read_bytes().startswith(b"\x89PNG")


def test_evaluation(data, small_model):
    page = "docs/evaluation.md"
    small_model.save("my-model")
    Path("mine.data.xml").write_text(*blocks(page, "xml"))
    Path("mine.gold.key.txt").write_text(*blocks(page, "text"))
    run(f"fastsense tag {UNIFIED}/ALL/ALL.data.xml -o ours.key")
    run(f"fastsense tag {UNIFIED}/ALL/ALL.data.xml -o theirs.key --method first")
    *tables, own = map(run, commands(page))
    assert all("F1" in table for table in tables)
    assert len(json.loads(own)) == 1
    names = run_python(blocks(page, "python"))
    assert names["report"].f1 > 65
    assert len(names["training"].gold) > 1000


def test_scorer(data):
    table, _ = map(run, commands("docs/scorer.md"))
    assert "bank.n.01" in table
    assert "experts" in fastsense.load("my-model").methods


def test_twe(data):
    train, *others = commands("docs/twe.md")
    run(train)
    # So small a corpus leaves many topics without vectors.
    largest = fastsense.load("twe").topics.documents.argmax()
    printed = [run(command.replace("--topic 4", f"--topic {largest}")) for command in others]
    assert all(printed[:-1])
    assert Path("topic-4.txt").read_text().split()[1] == "400"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"(?s)```.*?```", "", page.read_text("utf-8")), re.MULTILINE)
    return {"", *(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), (name, anchor)

import sys
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import fastsense
from fastsense.cli import main
from fastsense.plot import plot_senses

pytest.importorskip("matplotlib")


def similar(model_path, *arguments):
    return CliRunner().invoke(
        main, ["similar", "-m", *map(str, [model_path, *arguments])], catch_exceptions=False
    )


def labels(path):
    return {"".join(text.itertext()) for text in ElementTree.parse(path).iterfind(".//{*}text")}


def test_senses_are_drawn_with_their_neighbours(small_model, small_model_path, tmp_path):
    result = similar(small_model_path, "bank", "--plot", tmp_path / "a.svg", "--top", 3)
    assert len(result.stdout.splitlines()) == 3
    neighbours = {name for name, _ in small_model.most_similar("bank.n.02", 3)} - {"bank"}
    assert {"bank.n.01", "depository_financial_institution.n.01", *neighbours} <= labels(tmp_path / "a.svg")


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_one_sense_among_senses(small_model_path, tmp_path, name, start):
    similar(small_model_path, "bank.n.01", "--among=senses", "--top=1", "--plot", tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_words_stay_text(tmp_path):
    words = ["$x^$", r"$\frac$", "<b>&", "_under", "中文"]
    model = fastsense.train([words] * 20, dim=4, sample=0, words_only=True, threads=1)
    plot_senses(model, words[0], tmp_path / "a.svg")
    assert set(words) <= labels(tmp_path / "a.svg")


def test_mistakes_name_the_cure_and_write_nothing(small_model_path, tmp_path, monkeypatch):
    assert ".png" in similar(small_model_path, "bank", "--plot", tmp_path / "a.doc").stderr
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert ".[plot]" in similar(small_model_path, "bank", "--plot", tmp_path / "a.png").stderr
    assert not list(tmp_path.iterdir())

import gzip
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import fastsense
from fastsense.cli import main

FASTSENSE = [sys.executable, "-m", "fastsense"]
QUICK = ["--dim", "8", "--epochs", "1"]


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def files_of(model):
    return {(path.parent.name, path.name): path.read_bytes() for path in model.rglob("*.npy")}


def test_the_same_seed_gives_the_same_bytes_from_a_file_or_a_pipe(news_path, tmp_path):
    command = [*FASTSENSE, "train", *QUICK, "--threads", "1", "--seed", "7", "-o"]
    shown = subprocess.run([*command, tmp_path / "a", news_path], check=True, capture_output=True)
    subprocess.run([*command, tmp_path / "b", "-", "--quiet"], check=True, input=news_path.read_bytes())
    assert files_of(tmp_path / "a") == files_of(tmp_path / "b") != {}
    assert shown.stdout == b""
    assert all(part in shown.stderr for part in (b"tokens/s", b"loss", b"<00:00"))


def test_tag_reads_files_and_carries_ids(small_model_path, tmp_path):
    source, output = tmp_path / "in.JSONL.GZ", tmp_path / "out.jsonl"
    source.write_bytes(gzip.compress(b'{"id": "a1", "text": "a lake"}\n{"id": 7, "text": ""}\n'))
    assert run("tag", source, "-m", small_model_path, "-o", output).output == ""
    records = map(json.loads, output.read_text().splitlines())
    assert [(record["id"], len(record["senses"])) for record in records] == [("a1", 1), (7, 0)]


def test_tag_prints_a_table_for_text_or_standard_input(small_model_path):
    command = "tag", "-m", small_model_path, "--method", "first"
    shown = run(*command, "--text", "A lake.").stdout
    assert shown.splitlines()[1].split()[:2] == ["lake", "lake.n.01"]
    assert run(*command, stdin="A lake.").stdout == shown


def test_a_failed_run_keeps_the_old_output(small_model_path, tmp_path):
    (tmp_path / "in.txt").write_bytes(b"A lake.\n" * 300_000 + b"\xff")
    (tmp_path / "out").write_text("old")
    result = run(
        "tag", tmp_path / "in.txt", "-m", small_model_path, "--format", "jsonl", "-o", tmp_path / "out"
    )
    assert "--encoding" in result.stderr
    assert (tmp_path / "out").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


def test_similar_export_and_info(small_model, small_model_path, tmp_path):
    lines = run("similar", "bank.n.01", "-m", small_model_path, "--top", 3).stdout.splitlines()
    assert [line.split()[1] for line in lines] == [
        word for word, _ in small_model.most_similar("bank.n.01", 3)
    ]
    run("export", small_model_path, tmp_path / "senses", "--what", "senses", "--binary")
    assert (tmp_path / "senses").read_bytes().startswith(b"%d 16\n" % len(small_model.senses.senses))
    assert json.loads(run("info", "-m", small_model_path, "--json").stdout) == small_model.info()


def test_info_shows_the_instruction_set(small_model_path, each_isa):
    assert f"instruction set       {each_isa.name.lower()}\n" in run("info", "-m", small_model_path).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train missing.txt -o new", "missing.txt"),
        ("train {news} -o {news}", "is a file"),
        ("train {news} -o .", "left alone"),
        ("train {news} -o {model} --negative 0", "negative=0"),
        ("train {news} -o {model} --alpha 10 --sample 0 -q", "diverged"),
        ("train {news} -o new --dim many", "--dim"),
        ("train {news}", "--output"),
        ("tag -m missing --text a", "no model at missing"),
        ("tag -m {model} --text a {news}", "not both"),
        ("tag -m {model} mine.txt -o mine.txt", "also the input"),
        ("tag -m {model} --text a -o no/folder", "no/folder"),
        ("similar -m {model} xqzzy", "min_count"),
        ("export {model} .", "directory"),
        ("tag . -o mine.txt", "inside the input folder"),
        ("export {model} {model}/model.json", "part of a model"),
        ("tag --text a -o out.csv", "--format"),
        ("tag --text a --no-backoff", "s2c"),
        ("tag --text a --documents line", "applies to files"),
        ("tag mine.txt --field review --format jsonl", "--input-format"),
        ("train {news} -o new --cost 5", "--labelled"),
        ("train {news} -o new --topic-epochs 5", "--topics"),
        ("similar interest_rate", "interest_rate.n.01"),
        ("tagg", "No such command"),
    ],
)
def test_a_mistake_is_one_line_and_loses_nothing(
    small_model_path, news_path, tmp_path, monkeypatch, arguments, cause
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.txt").write_text("mine")
    before = sorted(small_model_path.rglob("*"))
    result = run(*(word.format(model=small_model_path, news=news_path) for word in arguments.split()))
    assert result.exit_code != 0
    assert result.stdout == ""
    assert cause in result.stderr
    assert len(result.stderr.splitlines()) == 1
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("mine.txt", "mine")]
    assert sorted(small_model_path.rglob("*")) == before


def test_a_closed_pipe_ends_quietly(small_model_path, news_path):
    command = [*FASTSENSE, "tag", "-m", small_model_path, "--format", "jsonl", *[news_path] * 9]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.read(6) == b'{"id":'
        process.stdout.close()
        assert process.stderr.read() == b""


def test_standard_input_and_gold_keys_are_not_overwritten(unified_file):
    gold = unified_file.with_name("tiny.gold.key.txt")
    before = gold.read_text(), unified_file.read_text()
    assert "right answers" in run("tag", unified_file, "-o", gold).stderr
    with unified_file.open() as stdin:
        result = subprocess.run([*FASTSENSE, "tag", "-o", unified_file], stdin=stdin, capture_output=True)
    assert b"also the input" in result.stderr
    assert (gold.read_text(), unified_file.read_text()) == before


def test_a_model_inside_the_corpus_is_not_read_as_text(news_path, tmp_path):
    (tmp_path / "news.txt").write_bytes(news_path.read_bytes())
    command = "train", tmp_path, "-o", tmp_path / "model", "--words-only", "--threads=1", *QUICK
    run(*command)
    first = files_of(tmp_path / "model")
    assert run(*command).exit_code == 0
    assert files_of(tmp_path / "model") == first != {}


def test_an_outputs_name_chooses_its_form(small_model, small_model_path, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"ID": 7, "text": "a lake"}')
    run("tag", tmp_path / "in.jsonl", "-o", tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text())["id"] == 7
    assert "lake.n.01" in run("tag", "--text", "a lake", "-o", "-").stdout
    run("export", small_model_path, tmp_path / "words.bin")
    assert small_model.words.vectors[0].tobytes() in (tmp_path / "words.bin").read_bytes()


def test_a_stray_quote_never_merges_the_rows_of_a_tsv(tmp_path):
    (tmp_path / "t.tsv").write_text('id\ttext\n1\t"I love it\n2\ta river\n3\ta screen of 5"\n4\ta dog\n')
    assert "line 2: a quote opens a cell" in run("tag", tmp_path / "t.tsv").stderr


def test_first_mistakes_name_their_cures(news, tmp_path):
    fastsense.train(news[:20], tmp_path / "words", words_only=True, dim=4)
    (tmp_path / "stopped" / "fastsense-checkpoint").mkdir(parents=True)
    for arguments, cure in [
        (["tag", "He sat on the bank. " * 50], "--text"),
        (["tag", "--text=A bank.", "-o", tmp_path / "out.csv"], "jsonl"),
        (["tag", "--text=A bank.", "-m", tmp_path / "words"], "--method first"),
        (["info", "-m", tmp_path / "stopped"], "--resume"),
    ]:
        result = CliRunner().invoke(main, list(map(str, arguments)))
        assert result.exit_code and cure in result.stderr
    with pytest.raises(fastsense.InputError, match="one string, not list"):
        fastsense.load().tag(["the", "bank"])

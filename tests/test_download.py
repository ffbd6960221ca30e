"""Downloads, from a server on loopback. No test asks for a public address."""

import bz2
import gzip
import io
import stat
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from fastsense import download, evaluation
from fastsense.cli import main
from fastsense.datasets import DATASETS, data_path
from fastsense.errors import InputError
from fastsense.evaluation.run import NAMES
from fastsense.inventory import bundled
from fastsense.text.annotated import glosstag, semcor
from fastsense.text.sources import InputOptions, read_blocks


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(files):
    """A string in place of bytes makes a link."""
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz", compresslevel=1) as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.mode = 0o777
            if isinstance(data, str):
                member.type, member.linkname, data = tarfile.SYMTYPE, data, b""
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def contents(folder, prefix="", pattern="*"):
    files = (path for path in folder.rglob(pattern) if path.is_file())
    return {f"{prefix}{path.relative_to(folder)}": path.read_bytes() for path in files}


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("FASTSENSE_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def fetch(root, monkeypatch):
    """Serves some files, and runs the command with that server as its mirror."""
    served = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            data = served.get(self.path[1:])
            self.send_response(404 if data is None else 200)
            self.send_header("Content-Length", len(data or b"") + served.get("bytes lost", 0))
            self.end_headers()
            self.wfile.write(data or b"")

        def log_message(self, *arguments):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

        def fetch(name, files):
            served.clear()
            served.update(files)
            command = ["download", name, "--mirror", f"http://127.0.0.1:{server.server_port}/"]
            return CliRunner().invoke(main, command, catch_exceptions=False)

        yield fetch
        server.shutdown()


def test_every_benchmark_can_be_named():
    assert set(NAMES) - set(DATASETS) == {"analogies"}


def test_a_missing_file_names_the_command(root, monkeypatch):
    with pytest.raises(InputError, match="run `fastsense download scws`"):
        data_path("evaluation/scws/ratings.txt")
    monkeypatch.delenv("FASTSENSE_DATA")
    with pytest.raises(InputError, match=r"Set FASTSENSE_DATA .*`fastsense download semcor`"):
        data_path("semcor3.0")


def test_without_a_folder_nothing_is_fetched(fetch, monkeypatch):
    monkeypatch.delenv("FASTSENSE_DATA")
    assert "Set FASTSENSE_DATA" in fetch("scws", {}).stderr


@pytest.mark.parametrize("prefix", ["", "SCWS/", "./a/b/"])
def test_the_layout_does_not_depend_on_the_archives_own(fetch, root, prefix):
    result = fetch("SCWS", {"SCWS.zip": zipped({f"{prefix}ratings.txt": b"1", f"{prefix}README": b"2"})})
    assert result.stdout == f"{root}/evaluation/scws\n" and "100%" in result.stderr
    assert contents(root) == {"evaluation/scws/ratings.txt": b"1", "evaluation/scws/README": b"2"}
    assert not any(path.stat().st_mode & stat.S_IWGRP for path in (root / "evaluation/scws").rglob("*"))
    again = fetch("scws", {})
    assert again.exit_code == 0 and "already there" in again.stderr


TEST_SET = {"test.tar.gz": tarred({"test/eng-coarse-all-words.xml": b"x"})}
KEYS = {"key/dataset21.test.key": b"k" * 5000, "key/fs_baseline.key": b"f"}


@pytest.mark.parametrize(
    ("served", "message"),
    [
        ({}, "status 404"),
        ({"key.tar.gz": tarred(KEYS), "bytes lost": 10}, "Cannot download"),
        ({"key.tar.gz": tarred(KEYS)[:-40]}, "damaged"),
        ({"key.tar.gz": b"something else"}, "damaged"),
        ({"key.tar.gz": b"<!DOCTYPE html><p>Moved"}, "a web page"),
        ({"key.tar.gz": tarred({"readme": b"r"})}, "holds no dataset21.test.key"),
        ({"key.tar.gz": tarred(KEYS | {"../../../outside": b"x"})}, "refused"),
        ({"key.tar.gz": tarred(KEYS | {"inner.zip": zipped({"../../../outside": b"x"})})}, "refused"),
        ({"key.tar.gz": tarred(KEYS | {"large": bytes(20_000)})}, "far more"),
    ],
)
def test_a_failure_is_one_line_and_leaves_nothing(fetch, root, monkeypatch, served, message):
    monkeypatch.setattr(download, "MAX_UNPACKED_BYTES", 10_000)
    result = fetch("semeval2007-coarse", TEST_SET | served)
    assert result.exit_code == 1 and message in result.stderr.splitlines()[-1]
    assert list(root.parent.rglob("*")) == [root]


def test_links_and_absolute_names_reach_nothing(fetch, root, tmp_path):
    refused = fetch("semeval2007-coarse", TEST_SET | {"key.tar.gz": tarred({f"{tmp_path}/outside": b"x"})})
    assert "refused" in refused.stderr
    linked = tarred(KEYS | {"key/link": str(tmp_path), "key/link/outside": b"x"})
    assert fetch("semeval2007-coarse", TEST_SET | {"key.tar.gz": linked}).exit_code == 0
    assert list(tmp_path.iterdir()) == [root] and not any(path.is_symlink() for path in root.rglob("*"))


def test_a_dump_stays_compressed_and_can_be_read(fetch):
    page = b"<mediawiki><page><id>7</id><revision><text>A [[bank]].</text></revision></page></mediawiki>"
    fetch("wikipedia", {"enwiki-latest-pages-articles.xml.bz2": bz2.compress(page)})
    [block] = read_blocks(data_path("wikipedia"), InputOptions())
    assert block.read().texts() == ["A bank."]


def test_real_benchmarks_can_be_read_after_the_trip(real_data, fetch, root):
    real = real_data / "evaluation"
    task_7 = contents(real / "semeval2007_task7")
    release = real / "koeling2005/hlt2005releasev2/domainhltGS"
    sentences = tarred(contents(release / "Annotated_Sentences", "Annotated_Sentences/"))
    inner = contents(release, "domainhltGS/", "*.txt") | {"domainhltGS/Annotated_Sentences.tar.gz": sentences}
    served = {
        "WSD_Unified_Evaluation_Datasets.zip": zipped(
            contents(real / "raganato/Evaluation_Datasets", "WSD/")
        ),
        "test.tar.gz": tarred({f"test/{name}": data for name, data in task_7.items() if "key" not in name}),
        "key.tar.gz": tarred({f"key/{name}": data for name, data in task_7.items() if "key" in name}),
        "hlt2005releasev2.tgz": tarred({"hlt2005releasev2/domainhltGS.tar.gz": tarred(inner)}),
        "SCWS.zip": zipped(contents(real / "scws", "SCWS/")),
        **contents(real / "wordsim"),
    }
    for name, instances in {"semeval2007": 455, "semeval2007-coarse": 2269, "koeling-bnc": 3224}.items():
        assert fetch(name, served).exit_code == 0
        assert len(evaluation.load_benchmark(name, bundled())) == instances
    for name in "scws", "wordsim":
        assert fetch(name, served).exit_code == 0
        assert contents(root / "evaluation" / name) == contents(real / name)


def test_real_corpora_can_be_read_after_the_trip(real_data, fetch, root):
    chunk = contents(real_data / "glosstag", pattern="wsd-000000*") | contents(
        real_data / "glosstag", "", "*.tab"
    )
    served = {
        "wordnet.zip": zipped(contents(real_data / "wordnet", "wordnet/")),
        "semcor3.0.tar.gz": tarred(contents(real_data / "semcor3.0", "semcor3.0/", "br-a0*")),
        "WordNet-3.0-glosstag.zip": zipped(
            {f"WordNet-3.0/glosstag/{name}.gz": gzip.compress(data, 1) for name, data in chunk.items()}
        ),
    }
    for name in "wordnet", "semcor", "glosstag":
        assert fetch(name, served).exit_code == 0
    assert contents(root / "wordnet") == contents(real_data / "wordnet")
    for reader, folder in (semcor, "semcor3.0"), (glosstag, "glosstag"):
        assert next(reader.read(root / folder)) == next(reader.read(real_data / folder))

import os
import signal
import subprocess
import sys
import time
from contextlib import nullcontext

import numpy as np
import pytest

import fastsense
from fastsense import ModelError, SettingsError, TrainingError, storage
from fastsense.common.progress import Progress
from fastsense.storage import CHECKPOINT_FOLDER
from fastsense.training import reading, workspace

OPTIONS = {"dim": 4, "epochs": 3, "sense_epochs": 2, "threads": 1}
COMMAND = [sys.executable, "-m", "fastsense", "train", "--dim=4", "--threads=1"]


def interrupt(monkeypatch, stage):
    """Presses Ctrl-C when the stage first reports work."""
    begin = Progress.stage

    def stopping(self, title, *arguments):
        context = begin(self, title, *arguments)
        if title != stage:
            return context
        monkeypatch.setattr(Progress, "stage", begin)

        def advance(done, loss=None):
            if done:
                raise KeyboardInterrupt

        return nullcontext(advance)

    monkeypatch.setattr(Progress, "stage", stopping)


@pytest.fixture
def stopped(news, tmp_path, monkeypatch):
    interrupt(monkeypatch, "Word vectors")
    with pytest.raises(KeyboardInterrupt):
        fastsense.train(news, tmp_path, **OPTIONS)
    return tmp_path


def test_a_run_stopped_while_reading_leaves_nothing(news, tmp_path, monkeypatch):
    interrupt(monkeypatch, "Reading")
    with pytest.raises(KeyboardInterrupt):
        fastsense.train(iter(news), tmp_path / "model", **OPTIONS)
    assert not any(tmp_path.iterdir())


def test_other_settings_or_text_are_refused_by_name(news, stopped):
    with pytest.raises(SettingsError, match="window was 8 and is 3"):
        fastsense.train(news, stopped, resume=True, window=3, **OPTIONS)
    with pytest.raises(SettingsError, match="corpus's token count was"):
        fastsense.train(news[1:], stopped, resume=True, **OPTIONS)
    with pytest.raises(SettingsError, match="corpus's checksum was"):
        fastsense.train(news[::-1], stopped, resume=True, **OPTIONS)
    with pytest.raises(SettingsError, match="Cannot resume"):
        fastsense.train(news, stopped, resume=True, base="default")
    assert (stopped / CHECKPOINT_FOLDER / "vectors.skipgram").exists()


def test_an_edited_glossary_is_refused(news, tmp_path, monkeypatch):
    table, folder = tmp_path / "terms.csv", tmp_path / "model"
    table.write_text("term,id,definition\nfire,blaze,bush smoke\nfire,shot,gun police\n")
    interrupt(monkeypatch, "Word vectors")
    with pytest.raises(KeyboardInterrupt):
        fastsense.train(news, folder, inventory=table, **OPTIONS)
    table.write_text(table.read_text().replace("smoke", "wind"))
    with pytest.raises(SettingsError, match="inventory's checksum was"):
        fastsense.train(news, folder, inventory=table, resume=True, **OPTIONS)


def test_the_same_tokens_in_another_letter_case_are_refused(tmp_path, monkeypatch):
    texts = ["The cat saw the dog"] * 50
    interrupt(monkeypatch, "Word vectors")
    with pytest.raises(KeyboardInterrupt):
        fastsense.train(texts, tmp_path, **OPTIONS)
    with pytest.raises(SettingsError, match="pretokenized was False and is True"):
        fastsense.train(texts, tmp_path, resume=True, pretokenized=True, **OPTIONS)


@pytest.mark.parametrize("resume", [False, True])
@pytest.mark.parametrize("damage", [("{", ""), ("seconds", "minutes")])
def test_a_damaged_checkpoint_names_the_cure(news, stopped, resume, damage):
    (manifest,) = stopped.rglob("model.json")
    manifest.write_text(manifest.read_text().replace(*damage))
    with pytest.raises(ModelError, match=f"Delete .*{CHECKPOINT_FOLDER} to start over"):
        fastsense.train(news, stopped, resume=resume, **OPTIONS)


def test_the_model_is_on_disk_before_its_checkpoints_go(news, stopped, monkeypatch):
    flushed = []
    monkeypatch.setattr(storage, "flush_to_disk", flushed.append)
    fastsense.train(news, stopped, resume=True, **OPTIONS)
    assert set(stopped.rglob("*.npy")) <= set(flushed)


def test_only_a_short_run_is_started_over_without_asking(news, stopped, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SettingsError, match="--resume"):
        patch.setattr(workspace, "WORTH_KEEPING_SECONDS", 0)
        fastsense.train(news, stopped, **OPTIONS)
    assert fastsense.train(news, stopped, words_only=True, dim=7).words.dim == 7


def test_two_runs_cannot_share_a_folder(news, tmp_path):
    with workspace.workspace(tmp_path, False, 60), pytest.raises(SettingsError, match="Another run"):
        fastsense.train(news, tmp_path)


def test_tables_that_would_not_fit_are_refused_with_the_estimate(news, monkeypatch):
    monkeypatch.setattr(reading, "usable_bytes", lambda: 10**9)
    with pytest.raises(TrainingError, match=r"need about 1\.7 GB, but there are 1\.0 GB"):
        fastsense.train(news, dim=1000)
    monkeypatch.setattr(reading, "usable_bytes", lambda: 10**6)
    with pytest.raises(TrainingError, match="distinct tokens"):
        fastsense.train(news, dim=1, words_only=True)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_a_checkpoint_and_the_old_model(small_model, news_path, tmp_path, stop):
    small_model.save(tmp_path)
    command = [*COMMAND, news_path, "-o", tmp_path, "--epochs=100000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while "Word vectors" not in (shown := os.read(process.stderr.fileno(), 4096).decode(errors="ignore")):
            assert shown
        time.sleep(0.2)
        process.send_signal(stop)
        messages = process.communicate(timeout=30)[1]
    assert process.returncode != 0
    assert "--resume" in messages
    assert "Traceback" not in messages
    assert np.load(next(tmp_path.rglob("position.npy")))[0] > 0
    assert fastsense.load(tmp_path).info() == small_model.info()


def test_kills_at_random_moments_lose_nothing(news, saved_arrays, tmp_path):
    """Each child is killed, and the parent finishes its run. They are forked, which saves their start-up."""
    options = OPTIONS | {"preset": "chen2014", "checkpoint_minutes": 0}
    corpus, started = news[:100], time.monotonic()
    fastsense.train(corpus, tmp_path / "unbroken", **options)
    moments = np.random.default_rng(0).uniform(0, time.monotonic() - started, 20)
    output, old, resumed = tmp_path / "model", fastsense.train(news[:9], words_only=True, dim=2), 0
    for moment in moments:
        old.save(output)
        if not (child := os.fork()):
            try:
                fastsense.train(corpus, output, **options)
            finally:
                os._exit(0)
        time.sleep(moment)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        assert fastsense.load(output).words.dim in (2, 4)
        resumed += any(output.glob("*/*/model.json"))
        fastsense.train(corpus, output, resume=True, **options)
        assert saved_arrays(output) == saved_arrays(tmp_path / "unbroken")
    assert resumed

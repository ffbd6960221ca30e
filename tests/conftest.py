import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

import fastsense
from fastsense import isa

# A shell starts background jobs with Ctrl-C ignored, and several tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real corpora and benchmarks."""
    root = os.environ.get("FASTSENSE_DATA")
    if not root:
        pytest.skip("needs the real data that FASTSENSE_DATA names")
    return Path(root)


@pytest.fixture(params=isa.available(), ids=lambda variant: variant.name.lower())
def each_isa(request, monkeypatch):
    """Runs a test once on every kernel variant that this machine supports."""
    monkeypatch.setenv("FASTSENSE_ISA", request.param.name)
    return request.param


@pytest.fixture
def unified_file(tmp_path):
    """A tiny benchmark in unified WSD XML, with its key file beside it."""
    (tmp_path / "tiny.gold.key.txt").write_text(
        "d0.t0 bank%1:14:00:: bank%1:06:00::\n"
        "d0.t1 raise%2:30:01::\n"
        "d0.t2 interest_rate%1:21:00::\n"
        "d1.t0 dog%1:05:00::\n"
    )
    (tmp_path / "tiny.data.xml").write_text(
        """<?xml version="1.0" encoding="UTF-8" ?>
<corpus lang="en">
<text id="d0"><sentence>
<wf lemma="the" pos="DET">The</wf>
<instance id="d0.t0" lemma="bank" pos="NOUN">banks</instance>
<wf lemma="have" pos="VERB">have</wf>
<instance id="d0.t1" lemma="raise" pos="VERB">raised</instance>
<instance id="d0.t2" lemma="interest_rate" pos="NOUN">interest rates</instance>
<wf lemma="-lrb-" pos=".">-LRB-</wf> <wf lemma="again" pos="ADV">again</wf> <wf pos=".">-RRB-</wf>
</sentence></text>
<text id="d1"><sentence>
Caf&#233; <instance id="d1.t0" lemma="dog" pos="NNP">dogs</instance> bark &amp;
<instance id="d1.t1" lemma="sing" pos="v">sing</instance> .
</sentence></text>
</corpus>
"""
    )
    return tmp_path / "tiny.data.xml"


@pytest.fixture(scope="session")
def news_path():
    """300 short news stories, one a line, which gensim ships."""
    from gensim.test.utils import datapath

    return Path(datapath("lee_background.cor"))


@pytest.fixture(scope="session")
def news(news_path):
    return news_path.read_text().splitlines()


@pytest.fixture(scope="session")
def small_model(news):
    return fastsense.train(news, dim=16, sample=1e-3, scorer=False, threads=1)


@pytest.fixture(scope="session")
def small_model_path(small_model, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "small"
    small_model.save(path)
    return path


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("FASTSENSE_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"FASTSENSE_NO_SKIPS is set. {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def labelled_path(tmp_path_factory):
    """Unified WSD XML that labels two senses of "bank", one of "plant", and a key that WordNet lacks."""
    labelled = {
        "bank%1:14:00::": ["the police said the * lent money", "a * cut its interest rates", "he robbed a *"],
        "bank%1:17:01::": ["boats lay on the river *", "the fire reached the south * of the river"],
        "plant%1:03:00::": ["the * grew leaves"],
        "plant%1:99:00::": ["an odd *"],
    }
    texts, keys = [], []
    for key, sentences in labelled.items():
        lemma = key.partition("%")[0]
        for sentence in sentences:
            instance = f'<instance id="t{len(keys)}" lemma="{lemma}" pos="NOUN">{lemma}</instance>'
            texts.append(
                f'<text id="d{len(keys)}"><sentence>{sentence.replace("*", instance)}</sentence></text>'
            )
            keys.append(f"t{len(keys)} {key}\n")
    folder = tmp_path_factory.mktemp("labelled")
    (folder / "own.gold.key.txt").write_text("".join(keys))
    (folder / "own.data.xml").write_text(f"<corpus>{''.join(texts)}</corpus>")
    return folder / "own.data.xml"


@pytest.fixture(scope="session")
def topical_model(news, labelled_path):
    options = {"dim": 19, "sample": 1e-3, "sense_epochs": 0, "min_count": 3, "threads": 1}
    return fastsense.train(news, topics=20, labelled=labelled_path, **options)

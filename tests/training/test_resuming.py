"""Each kind of run is stopped in the middle of each of its stages, and no piece of work is done twice."""

import signal
from collections import Counter
from itertools import cycle

import numpy as np
import pytest
from sklearn.decomposition import LatentDirichletAllocation

import fastsense
from fastsense import ModelError, SettingsError, saving
from fastsense.embedding.skipgram import SkipGram
from fastsense.storage import CHECKPOINT_FOLDER
from fastsense.text.terms import PreparedTerms
from fastsense.topics import lda, schedule
from fastsense.topics.jobs import TopicJob
from fastsense.topics.model import TopicModel
from fastsense.training import labels, terms
from fastsense.training.checkpoints import Checkpoints
from fastsense.wsd.experts import training as experts
from fastsense.wsd.scorer import adaptation
from fastsense.wsd.scorer import training as scorer
from fastsense.wsd.scorer.optimiser import Optimiser

# The function that does one piece of each kind of work.
PIECES = {
    "epoch": (SkipGram, "train"),
    "label": (labels, "uses_in"),
    "adapt": (adaptation, "uses_in"),
    "lda": (LatentDirichletAllocation, "partial_fit"),
    "assign": (TopicModel, "largest"),
    "topic": (TopicJob, "run"),
    "expert": (experts, "_fit"),
    "spaces": (scorer, "build_knowledge"),
    "step": (Optimiser, "step"),
    "find": (PreparedTerms, "analyze"),
    "round": (terms, "TermScorer"),
    "save": (saving, "save"),
}
SMALL = {"dim": 4, "epochs": 2, "min_count": 2}
JOINT_STOPS = [("epoch", 1), ("label", 2), ("label", 4), ("epoch", 3)]
# The options of each kind of run, and its stops: the work, and how many pieces of it are done by then.
RUNS = {
    "default": (SMALL | {"sense_epochs": 2}, JOINT_STOPS),
    "chen2014": (SMALL | {"preset": "chen2014", "sense_epochs": 2}, JOINT_STOPS),
    "no joint passes": (SMALL | {"sense_epochs": 0}, [("adapt", 2)]),
    "adapting": ({"base": "default"}, [("adapt", 2), ("adapt", 4)]),
    "twe2021": (
        SMALL | {"preset": "twe2021", "topics": 3, "labelled": ...},
        [("lda", 3), ("assign", 2), ("epoch", 1), ("topic", 1), ("expert", 1), ("expert", 3)],
    ),
    "scorer": (
        SMALL | {"scorer": True, "sense_epochs": 0, "labelled": ...},
        [("step", 0), ("step", 2), ("step", 9), ("step", -3), ("adapt", 2)],
    ),
    "glossary": (
        SMALL | {"inventory": ...},
        [("epoch", 1), ("find", 3), ("find", 5), ("round", 2), ("round", 4)],
    ),
}


class Killed(BaseException):
    """Unlike a signal, it leaves only the checkpoints that were due."""


def is_setup(name, arguments):
    """Restoring LDA's solver and finding the experts' contexts call the same functions as the work does."""
    return (name == "lda" and arguments[1].shape[0] == 1) or (name == "assign" and len(arguments) == 5)


class Work:
    """Counts the pieces that are done, and stops the run when it comes to a given one."""

    def __init__(self, monkeypatch):
        self.done, self.place, self.how = Counter(), None, None
        for name, (owner, attribute) in PIECES.items():
            monkeypatch.setattr(owner, attribute, self.watched(name, getattr(owner, attribute)))
        monkeypatch.setattr(Checkpoints, "due", property(lambda _: self.is_due))
        self.is_due = False

    def watched(self, name, function):
        def piece(*arguments, **options):
            if is_setup(name, arguments):
                return function(*arguments)
            if self.place == (name, self.done[name]):
                self.place = None
                if self.how is Killed:
                    raise Killed
                signal.raise_signal(self.how)
            result = function(*arguments, **options)
            self.done[name] += 1
            self.is_due = self.how is Killed and self.place == (name, self.done[name])
            return result

        return piece

    def stop(self, train, place, how):
        self.place, self.how = place, how
        with pytest.raises(
            {Killed: Killed, signal.SIGINT: KeyboardInterrupt, signal.SIGTERM: SystemExit}[how]
        ):
            train()
        self.is_due = False


@pytest.fixture
def work(monkeypatch):
    monkeypatch.setattr(labels, "SLICE_TOKENS", 1000)
    monkeypatch.setattr(adaptation, "SLICE_TOKENS", 1000)
    monkeypatch.setattr(terms, "SLICE_TOKENS", 1000)
    monkeypatch.setattr(terms, "MOST_SAMPLED", 5)
    monkeypatch.setattr(terms, "THINNED_AT", 2)
    monkeypatch.setattr(lda, "LEAST_BATCHES", 5)
    monkeypatch.setattr(lda, "ASSIGNMENT_DOCUMENTS", 16)
    monkeypatch.setattr(lda, "LEAST_DOCUMENTS", 1)
    monkeypatch.setattr(schedule, "LEAST_DOCUMENTS", 1)
    monkeypatch.setattr(experts, "BATCH_INSTANCES", 1)
    return Work(monkeypatch)


@pytest.fixture
def trainer(news, labelled_path, tmp_path):
    glossary = tmp_path / "glossary.csv"
    glossary.write_text("term,sense,definition\nfire,burn,flames and smoke\nfire,shot,guns and soldiers\n")
    files = {"labelled": labelled_path, "inventory": glossary}

    def make(kind, folder):
        options = {name: files[name] if value is ... else value for name, value in RUNS[kind][0].items()}
        return lambda **more: fastsense.train(
            news[:60], tmp_path / folder, resume=True, threads=1, **options | more
        )

    return make


@pytest.mark.parametrize("kind", RUNS)
def test_a_run_stopped_in_each_stage_repeats_nothing_and_ends_the_same(
    work, trainer, saved_arrays, tmp_path, kind
):
    unbroken, train = trainer(kind, "unbroken")(), trainer(kind, "model")
    whole, work.done = work.done, Counter()
    ways = cycle([signal.SIGINT, Killed, signal.SIGTERM])
    for (name, done), how in zip(RUNS[kind][1], ways, strict=False):
        assert abs(done) < whole[name]
        work.stop(train, (name, done % whole[name]), how)
    work.stop(train, ("save", 0), signal.SIGINT)
    history = train().history
    assert work.done == whole
    assert saved_arrays(tmp_path / "model") == saved_arrays(tmp_path / "unbroken")
    assert history == {
        name: pytest.approx(fact) if "losses" in name else fact for name, fact in unbroken.history.items()
    }
    assert not (tmp_path / "model" / CHECKPOINT_FOLDER).exists()


def test_labels_are_written_once_and_deleted_when_no_longer_needed(work, trainer, tmp_path):
    train, folder = trainer("default", "model"), tmp_path / "model" / CHECKPOINT_FOLDER
    work.stop(train, ("epoch", 3), signal.SIGINT)
    assert {file.stem for file in folder.glob("vectors.labels/**/*.npy")} == {
        "counts",
        "uses",
        "steps",
        "random",
    }
    written = (folder / "vectors.labels-file").stat().st_mtime_ns
    work.stop(train, ("epoch", 3), signal.SIGINT)
    assert (folder / "vectors.labels-file").stat().st_mtime_ns == written
    work.stop(train, ("save", 0), signal.SIGINT)
    assert [path.name for path in folder.iterdir()] == ["vectors"]


def test_a_kill_while_the_labels_are_numbered_loses_nothing(
    work, trainer, saved_arrays, tmp_path, monkeypatch
):
    trainer("default", "unbroken")()
    train, numbered = trainer("default", "model"), labels._numbered
    work.done.clear()
    work.stop(train, ("label", 2), signal.SIGINT)

    def half(path, *arguments):
        senses = np.fromfile(path, np.int32)
        numbered(path, *arguments)
        np.memmap(path, np.int32, "r+")[::2] = senses[::2]
        raise Killed

    with monkeypatch.context() as patch:
        patch.setattr(labels, "_numbered", half)
        work.stop(train, None, Killed)
    labelled = work.done["label"]
    train()
    assert work.done["label"] == labelled
    assert saved_arrays(tmp_path / "model") == saved_arrays(tmp_path / "unbroken")


@pytest.mark.parametrize(
    "damage", [lambda data: data[:100], lambda data: b"\x7f" * len(data)], ids=["cut", "overwritten"]
)
def test_damaged_labels_are_refused(work, trainer, tmp_path, damage):
    train, path = trainer("default", "model"), tmp_path / "model" / CHECKPOINT_FOLDER / "vectors.labels-file"
    work.stop(train, ("label", 2), signal.SIGINT)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ModelError, match=r"labels-file is missing or damaged"):
        train()


def test_adapting_does_not_go_on_with_another_model(work, trainer):
    train, other = trainer("adapting", "model"), fastsense.train(["The bank lent money."], base="default")
    work.stop(train, ("adapt", 3), signal.SIGINT)
    with pytest.raises(SettingsError, match="the adapted model's checksum was"):
        train(base=other)


def test_the_teacher_adapts_its_priors_without_reading_the_corpus_again(work, trainer):
    taught = trainer("default", "taught")().scorer
    assert not work.done["adapt"]
    assert taught.priors.tobytes() == trainer("adapting", "adapted")().scorer.priors.tobytes()


def test_a_step_that_fails_midway_is_not_kept(tmp_path):
    checkpoints, state = Checkpoints(tmp_path, np.inf), lambda: {"steps": np.zeros(1)}
    checkpoints.keep("loop", state)
    with pytest.raises(MemoryError), checkpoints.changing("loop", state):
        raise MemoryError
    checkpoints.write()
    assert not any(tmp_path.iterdir())

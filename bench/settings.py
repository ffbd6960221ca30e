"""The training settings that are compared, in our terms and in gensim's, and how vectors are judged."""

import numpy as np

from fastsense.evaluation.words import evaluate_analogies, evaluate_wordsim

COMMON = {"dim": 200, "window": 5, "sample": 1e-3, "epochs": 1, "alpha": 0.025, "min_count": 5}
SETTINGS = {
    "negatives": COMMON | {"negative": 5},
    "hs": COMMON | {"hs": True},
    "dim100": COMMON | {"negative": 5, "dim": 100},
    "dim300": COMMON | {"negative": 5, "dim": 300},
    "wide": COMMON | {"negative": 15, "window": 10, "sample": 1e-4},
}
OBJECTIVES = ("negatives", "hs")
TASKS = ("wordsim353", "men", "analogies")


def as_flags(settings):
    flags = {f"--{name.replace('_', '-')}": value for name, value in settings.items()}
    return [flag if value is True else f"{flag}={value}" for flag, value in flags.items()]


def for_gensim(settings, threads):
    renamed = {"vector_size" if name == "dim" else name: value for name, value in settings.items()}
    return {"sg": 1, "negative": 0, "workers": threads} | renamed


def quality(vectors):
    """The score on each of TASKS."""
    pairs, analogies = evaluate_wordsim(vectors).rows, evaluate_analogies(vectors).rows
    return np.array([pairs["WordSim-353"].score, pairs["MEN"].score, analogies["total"].score]) / 100

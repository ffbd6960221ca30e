"""Benchmarks, metrics and reports."""

from fastsense.evaluation.benchmark import Benchmark
from fastsense.evaluation.catalogue import load_benchmark
from fastsense.evaluation.metrics import Marks, compare, score
from fastsense.evaluation.report import SenseReport, VectorReport
from fastsense.evaluation.run import evaluate, evaluate_predictions
from fastsense.evaluation.scws import Scws

__all__ = [
    "Benchmark",
    "Marks",
    "Scws",
    "SenseReport",
    "VectorReport",
    "compare",
    "evaluate",
    "evaluate_predictions",
    "load_benchmark",
    "score",
]

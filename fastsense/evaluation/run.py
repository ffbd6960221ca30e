"""Scores a model, or another system's answers, on a benchmark of any kind."""

from collections.abc import Callable
from pathlib import Path

from fastsense.errors import InputError, SettingsError
from fastsense.evaluation.benchmark import Benchmark
from fastsense.evaluation.catalogue import NAMED, load_benchmark
from fastsense.evaluation.metrics import Marks
from fastsense.evaluation.report import SenseReport, VectorReport
from fastsense.evaluation.scws import evaluate_scws
from fastsense.evaluation.words import evaluate_analogies, evaluate_wordsim
from fastsense.inventory import bundled
from fastsense.model import METHODS, Model

_FOR_VECTORS: dict[str, Callable[[Model], VectorReport]] = {
    "scws": evaluate_scws,
    "wordsim": lambda model: evaluate_wordsim(model.to_gensim("words")),
    "analogies": lambda model: evaluate_analogies(model.to_gensim("words")),
}
NAMES = (*NAMED, *_FOR_VECTORS)


def check_benchmark(benchmark: str | Path) -> None:
    """Raises unless it is a benchmark's name or a file."""
    if str(benchmark).lower() not in NAMES and not Path(benchmark).is_file():
        raise InputError(f"{benchmark} is neither a unified XML file nor one of: {', '.join(NAMES)}.")


def evaluate(
    model: Model,
    benchmark: str | Path | Benchmark,
    *,
    method: str | None = None,
    backoff: bool = True,
    raw: bool = False,
    against: str | Path | None = None,
) -> SenseReport | VectorReport:
    """Scores the model on a named benchmark, a unified XML file or a loaded `Benchmark`.

    `raw` makes the model find the tokens, tags and lemmas itself. `against` adds a paired test with another
    of its methods, or with another system's key file. Benchmarks of vectors use none of these options.
    """
    if not isinstance(benchmark, Benchmark):
        check_benchmark(benchmark)
        if isinstance(benchmark, str) and benchmark.lower() in _FOR_VECTORS:
            return _FOR_VECTORS[benchmark.lower()](model)
        benchmark = load_benchmark(benchmark, model.inventory, model.glossaries)
    loaded = benchmark

    def mark(name: str | None) -> Marks:
        if raw:
            return loaded.mark_raw(model, name, backoff)
        return loaded.mark(model.disambiguator(name, backoff), model.glossaries)

    other = None
    if isinstance(against, str) and against.lower() in METHODS:
        other = f"method {against.lower()}", mark(against.lower())
    elif against is not None:
        other = _key_file(loaded, against)
    system = f"method {method or model.methods[0]}{'' if backoff else ' without back-off'}"
    return SenseReport.of(loaded, system, mark(method), mark("first") if raw else None, other)


def evaluate_predictions(
    predictions: str | Path, benchmark: str | Path | Benchmark, *, against: str | Path | None = None
) -> SenseReport:
    """Scores a key file, and tests it `against` a second one. No model is needed."""
    if not isinstance(benchmark, Benchmark):
        if isinstance(benchmark, str) and benchmark.lower() in _FOR_VECTORS:
            raise SettingsError(f"{benchmark} scores vectors, not sense keys. Leave out --predictions.")
        benchmark = load_benchmark(benchmark, bundled())
    other = None if against is None else _key_file(benchmark, against)
    return SenseReport.of(benchmark, *_key_file(benchmark, predictions), against=other)


def _key_file(benchmark: Benchmark, path: str | Path) -> tuple[str, Marks]:
    if not Path(path).exists():
        raise InputError(
            f"There is no key file {path}. With a model, --against also takes: {', '.join(METHODS)}."
        )
    return Path(path).name, benchmark.mark_key_file(Path(path))

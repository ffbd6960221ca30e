"""The disambiguation benchmarks that have names, and where their files are."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from fastsense.datasets import data_path
from fastsense.errors import InputError
from fastsense.evaluation import koeling
from fastsense.evaluation.benchmark import UNIFIED_SETS, Benchmark
from fastsense.inventory.inventory import Inventory
from fastsense.text.annotated import semcor, unified
from fastsense.wsd.terms.layer import Layer


def _unified(stem: str, name: str, inventory: Inventory) -> Benchmark:
    path = data_path(f"evaluation/raganato/Evaluation_Datasets/{stem}/{stem}.data.xml")
    return Benchmark.of(name, unified.read_with_keys(path), inventory)


def _coarse(name: str, inventory: Inventory) -> Benchmark:
    folder = data_path("evaluation/semeval2007_task7")
    documents = unified.read_with_keys(folder / "eng-coarse-all-words.xml", folder / "dataset21.test.key")
    return replace(Benchmark.of(name, documents, inventory), official_baseline=folder / "fs_baseline.key")


def _koeling(domain: str, name: str, inventory: Inventory) -> Benchmark:
    folder = data_path("evaluation/koeling2005/hlt2005releasev2/domainhltGS")
    return Benchmark.of(name, koeling.read(folder, domain), inventory)


def _semcor_development(name: str, inventory: Inventory) -> Benchmark:
    files = [path for path in semcor.tag_files(data_path("semcor3.0")) if path.name in semcor.DEVELOPMENT]
    documents = (document for path in files for document in semcor.read(path))
    return Benchmark.of(
        name, documents, inventory, lambda word: any(inventory.find_sense(key) >= 0 for key in word.keys)
    )


NAMED: dict[str, Callable[[str, Inventory], Benchmark]] = {
    **{name: partial(_unified, name) for name in UNIFIED_SETS},
    "all": partial(_unified, "ALL"),
    "semeval2007-coarse": _coarse,
    **{f"koeling-{domain}": partial(_koeling, domain) for domain in ("sports", "finance", "bnc")},
    "semcor-dev": _semcor_development,
}


def load_benchmark(
    benchmark: str | Path, inventory: Inventory, glossaries: tuple[Layer, ...] = ()
) -> Benchmark:
    """The benchmark of that name, or the unified XML at that path with the key file beside it."""
    if isinstance(benchmark, str) and (name := benchmark.lower()) in NAMED:
        return NAMED[name](name, inventory)
    path = Path(benchmark)
    if not path.is_file():
        raise InputError(f"{benchmark} is neither a unified XML file nor one of: {', '.join(NAMED)}.")
    return Benchmark.of(
        unified.set_name(path), unified.read_with_keys(path), inventory, glossaries=glossaries
    )

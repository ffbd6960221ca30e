"""The stages of training, in order."""

from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fastsense.inventory import bundled
from fastsense.model import Model
from fastsense.parallel import thread_count
from fastsense.progress import Progress
from fastsense.text.sources import InputOptions, Source
from fastsense.training.settings import choose_settings

if TYPE_CHECKING:
    from fastsense.training.supervision import LabelledPaths


def train(
    corpus: Source,
    *,
    preset: str = "default",
    labelled: "LabelledPaths" = None,
    threads: int | None = None,
    progress: bool = False,
    **options: Any,
) -> Model:
    """Learns a model from a path, or from an iterable of Paths, texts or token lists, which is read once.

    `labelled` names text whose senses are given, for the supervised methods.
    `options` are the fields of `Settings`, each overriding the preset, and of `InputOptions`.
    """
    # Tagging, which must start fast, imports this module too.
    from tempfile import TemporaryDirectory

    from fastsense.training.stages import Run
    from fastsense.training.supervision import read_supervision

    reading = {field.name: options.pop(field.name) for field in fields(InputOptions) if field.name in options}
    settings = choose_settings(preset, options)
    supervision = read_supervision(labelled, settings, bundled())
    with TemporaryDirectory(prefix="fastsense-") as folder:
        run = Run(settings, Path(folder), thread_count(threads), Progress(progress), supervision)
        return run.train(corpus, InputOptions(**reading))

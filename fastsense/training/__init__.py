"""`train`, which checks what it is asked for and sets up the run. `stages.py` has the stages in order."""

import os
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fastsense import saving
from fastsense.common.checks import check_real
from fastsense.common.parallel import thread_count
from fastsense.common.progress import Progress
from fastsense.errors import SettingsError
from fastsense.model import Model
from fastsense.text.sources import InputOptions, Source
from fastsense.training.settings import check_needed, choose_settings

if TYPE_CHECKING:
    from fastsense.integrations.dask import Cluster
    from fastsense.inventory.sources import InventorySource
    from fastsense.text.annotated.sources import LabelledPaths


def train(
    corpus: Source,
    output: str | os.PathLike[str] | None = None,
    *,
    preset: str = "default",
    base: Model | str | os.PathLike[str] | None = None,
    inventory: "InventorySource" = None,
    labelled: "LabelledPaths" = None,
    table_encoding: str = "utf-8",
    vectors: str | os.PathLike[str] | None = None,
    resume: bool = False,
    checkpoint_minutes: float = 10,
    threads: int | None = None,
    client: "Cluster | None" = None,
    progress: bool = False,
    **options: Any,
) -> Model:
    """Learns a model from a path, or from an iterable of Paths, texts or token lists, which is read once.

    With `output`, the model is saved there, and until then that folder holds checkpoints to `resume` from.
    `base` is a model, such as "default", to adapt to the corpus in place of training a new one.
    `inventory` names other senses than WordNet 3.0's: a WordNet folder, a glossary table or `wn:LEXICON`.
    `labelled` names text whose senses are given, for the supervised methods.
    `table_encoding` is that of a glossary or a table of examples.
    `vectors` names a word2vec file from which the word vectors start.
    `client` is a Dask client, or a scheduler's address, whose workers train the topics' vectors.
    `options` are the fields of `Settings`, each overriding the preset, and of `InputOptions`.
    """
    # Tagging, which must start fast, imports this module too.
    from fastsense.inventory.sources import read_inventory
    from fastsense.training.adapting import adapt_model
    from fastsense.training.pretrained import Pretrained
    from fastsense.training.run import Run
    from fastsense.training.stages import train_model
    from fastsense.training.supervision import read_supervision
    from fastsense.training.workspace import workspace

    reading = {field.name: options.pop(field.name) for field in fields(InputOptions) if field.name in options}
    settings = choose_settings(preset, options)
    threads, input_options = thread_count(threads), InputOptions(**reading)
    check_real("checkpoint_minutes", checkpoint_minutes, 0, float("inf"))
    if base is not None:
        others = {"inventory": inventory, "labelled": labelled or None, "vectors": vectors, "client": client}
        given = [name for name, value in (options | others).items() if value is not None]
        if given := given + ["preset"] * (preset != "default"):
            raise SettingsError(
                f"Adapting a model trains no vectors, so {given[0]} does not apply. Leave it out."
            )
    check_needed(options, settings, has_labels=bool(labelled))
    pretrained = None if vectors is None else Pretrained.read(Path(vectors))
    if pretrained:
        settings = replace(settings, dim=pretrained.dim(options.get("dim")))
    with workspace(
        None if output is None else Path(output).expanduser(), resume, 60 * checkpoint_minutes
    ) as checkpoints:
        bars = Progress(progress)
        if base is None:
            senses = read_inventory(inventory, table_encoding)
            supervision = read_supervision(labelled, settings, senses, table_encoding)
            run = Run(settings, checkpoints, threads, bars, senses, supervision, pretrained, client)
            model = train_model(run, corpus, input_options)
        else:
            model = base if isinstance(base, Model) else saving.load(base)
            model = adapt_model(model, corpus, input_options, checkpoints, threads, bars)
        if output is not None:
            saving.save(model, output, durable=checkpoints.on_disk)  # which go next
    return model

"""Saving and loading: which parts of a model go into its folder. `storage.py` keeps the folder itself."""

import os
from dataclasses import replace
from pathlib import Path
from weakref import WeakSet

from fastsense import storage
from fastsense.embedding.senses import SenseVectors
from fastsense.embedding.words import WordVectors
from fastsense.errors import ModelError
from fastsense.inventory import bundled
from fastsense.inventory.inventory import Inventory
from fastsense.model import Model
from fastsense.topics.topics import Topics
from fastsense.wsd.experts.weights import Experts
from fastsense.wsd.scorer import Scorer
from fastsense.wsd.scorer.vectors import is_borrowed
from fastsense.wsd.terms.layer import layer_parts, read_layers
from fastsense.wsd.terms.vectors import TermVectors

DEFAULT_FOLDER = Path(__file__).parent / "data" / "default"

_bundled_models: WeakSet[Model] = WeakSet()


def save(model: Model, path: str | os.PathLike[str], durable: bool = False) -> None:
    parts = {
        "words": model.words,
        "senses": model.senses,
        "topics": model.topics,
        "experts": model.experts,
        "twe": model.topical_experts,
        "scorer": model.scorer,
    }
    held = {name: part for name, part in parts.items() if part is not None}
    if model.scorer and sum(not is_borrowed(part, model.scorer.knowledge) for part in held.values()) == 1:
        held = {"scorer": model.scorer}
    own = {"inventory": model.inventory} if model.inventory.wording else {}
    storage.save_model(
        Path(path).expanduser(),
        {"inventory": model.inventory.fingerprint, "history": model.history},
        {name: part.arrays() for name, part in {**held, **own, **layer_parts(model.glossaries)}.items()},
        durable,
    )


def load(path: str | os.PathLike[str] | None = None) -> Model:
    """Maps a saved model into memory: the bundled one, if the path is left out or is the string "default"."""
    if path == "default" and Path(path, storage.MANIFEST).exists():
        raise ModelError("`default` names the bundled model, and also one here. Say ./default for that one.")
    if path is not None and path != "default":
        return _read(storage.open_model(Path(path).expanduser()))
    model = _read(storage.open_model(DEFAULT_FOLDER))
    _bundled_models.add(model)
    return model


def is_bundled(value: object) -> bool:
    """Whether this is the bundled model just as `load` gave it."""
    return isinstance(value, Model) and value in _bundled_models


def _read(saved: storage.SavedModel) -> Model:
    inventory = (
        Inventory.read(saved.part("inventory"), worded=True) if saved.holds("inventory") else bundled()
    )
    if saved.manifest.get("inventory") != inventory.fingerprint:
        raise saved.damaged("it names an unknown inventory")
    history = saved.manifest.get("history")
    if not isinstance(history, dict):
        raise saved.damaged("it has no history")
    scorer = Scorer.read(saved.part("scorer"), inventory) if saved.holds("scorer") else None
    if scorer and not saved.holds("words"):
        model = Model.of_scorer(scorer, history)
        return replace(model, glossaries=read_layers(saved, model.words, inventory))
    words = WordVectors.read(saved.part("words"))
    kind = TermVectors if inventory.is_literal else SenseVectors
    senses = kind.read(saved.part("senses"), words, inventory) if saved.holds("senses") else None
    return Model(
        words,
        senses,
        inventory,
        history,
        topics=Topics.read(saved.part("topics"), words) if saved.holds("topics") else None,
        experts=Experts.read(saved.part("experts"), words) if saved.holds("experts") else None,
        topical_experts=Experts.read(saved.part("twe"), words) if saved.holds("twe") else None,
        scorer=scorer,
        glossaries=read_layers(saved, words, inventory),
    )

"""A disambiguation benchmark, loaded once to score any number of systems."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np

from fastsense.common.arrays import Ids
from fastsense.common.caching import cached_property
from fastsense.errors import InputError
from fastsense.evaluation.metrics import Answers, Marks
from fastsense.inventory.inventory import Inventory
from fastsense.model import Model
from fastsense.text.annotated.convert import to_labelled
from fastsense.text.annotated.document import Document, Word
from fastsense.text.annotated.keys import read_keys
from fastsense.text.annotated.labelled import Labelled, Mask, Prior
from fastsense.text.annotated.prose import to_prose
from fastsense.text.tokens import Tag
from fastsense.wsd.base import Disambiguator
from fastsense.wsd.terms.layer import Layer, revised

UNIFIED_SETS = ("senseval2", "senseval3", "semeval2007", "semeval2013", "semeval2015")
DEVELOPMENT_SET = "semeval2007"
_PARTS_OF_SPEECH = {Tag.NOUN: "nouns", Tag.VERB: "verbs", Tag.ADJ: "adjectives", Tag.ADV: "adverbs"}


@dataclass(frozen=True, eq=False)
class Benchmark:
    name: str
    documents: list[Document]  # in which only the instances that are scored have an id
    labelled: Labelled
    unscored_ids: frozenset[str]
    official_baseline: Path | None = None  # the organisers' own first-sense answers

    @classmethod
    def of(
        cls,
        name: str,
        documents: Iterable[Document],
        inventory: Inventory,
        is_scored: Callable[[Word], bool] = lambda word: bool(word.keys),
        glossaries: tuple[Layer, ...] = (),
    ) -> Self:
        documents, unscored = list(documents), set()
        for sentence in (sentence for document in documents for sentence in document.sentences):
            for position, word in enumerate(sentence):
                if word.id and (word.is_name or not is_scored(word)):
                    unscored.add(word.id)
                    sentence[position] = word._replace(id="")
        labelled = to_labelled(documents, inventory)
        added = (layer.senses.inventory.sense_keys for layer in glossaries)
        if not len(labelled.gold) and set(_as_written(labelled.unknown)).isdisjoint(
            _as_written(chain(*added))
        ):
            raise InputError(
                f"No instance of {name} has a sense of this inventory. {labelled.unknown_report()}".strip()
            )
        return cls(name, documents, labelled, frozenset(unscored))

    def __len__(self) -> int:
        return len(self.labelled)

    @cached_property
    def instances(self) -> list[Word]:
        return [word for document in self.documents for word in _words(document) if word.id]

    @cached_property
    def gold(self) -> list[frozenset[str]]:
        """Keys, not sense ids: an instance still counts if its keys are from another version of WordNet."""
        keys = self.labelled.inventory.sense_keys.take(self.labelled.gold)
        starts = self.labelled.gold_starts.tolist()
        return [
            frozenset(_as_written([*word.keys, *keys[start:end]]))
            for word, start, end in zip(self.instances, starts, starts[1:], strict=False)
        ]

    @cached_property
    def prior(self) -> Prior:
        """The inventory's counts and sense order, less whatever they owe to this benchmark."""
        return self.labelled.prior_without(self.labelled.is_development)

    def mark(self, disambiguator: Disambiguator, glossaries: tuple[Layer, ...] = ()) -> Marks:
        """Runs it on the benchmark's own tokens, lemmas and parts of speech."""
        analysis = self.labelled.analysis
        _, choices = revised(analysis, disambiguator.disambiguate(analysis), glossaries)
        senses = np.full(len(analysis.tokens), -1, np.int32)
        senses[choices.positions] = choices.senses
        inventory = glossaries[-1].inventory if glossaries else self.labelled.inventory
        return self._mark_senses(senses[self.labelled.positions], inventory)

    def _mark_senses(self, senses: Ids, inventory: Inventory) -> Marks:
        """Takes a sense, or -1, for each instance of `labelled`."""
        keys = _as_written(inventory.sense_keys.take(senses[senses >= 0]))
        return Marks.of([[next(keys)] if sense >= 0 else [] for sense in senses.tolist()], self.gold)

    def mark_first_senses(self) -> Marks:
        entries = self.labelled.entries
        first_senses = np.flatnonzero(self.prior.ranks == 0)
        senses = np.where(entries >= 0, first_senses[entries], -1).astype(np.int32)
        return self._mark_senses(senses, self.labelled.inventory)

    def mark_raw(self, model: Model, method: str | None = None, backoff: bool = True) -> Marks:
        """Tags the benchmark as plain text. An instance is wrong unless its exact span gets a right sense."""
        joined = [to_prose(document) for document in self.documents]
        tagged = model.tag_many([prose.text for prose in joined], method=method, backoff=backoff)
        answers = []
        for document, prose, senses in zip(self.documents, joined, tagged, strict=True):
            found = {(sense.start, sense.end): [*_as_written([sense.sense_key])] for sense in senses}
            located = zip(_words(document), prose.spans, strict=True)
            answers += [found.get(span, []) for word, span in located if word.id]
        return Marks.of(answers, self.gold, silence_is_wrong=True)

    def mark_key_file(self, path: Path) -> Marks:
        """Scores another system's answers."""
        answers = self._aligned(path)
        given = {key for keys in answers for key in keys}
        if not given:
            raise InputError(f"{path} answers no instance of {self.name}. Its lines must be `id sense-key`.")
        keys = self.labelled.inventory.sense_keys.lowered
        if all(map(given.isdisjoint, self.gold)) and all(keys.find(key) < 0 for key in given):
            raise InputError(
                f"The answers in {path}, such as {min(given)[:60]!r}, are not sense keys like {keys[0]}."
            )
        return Marks.of(answers, self.gold)

    def _aligned(self, path: Path) -> Answers:
        places = {word.id: place for place, word in enumerate(self.instances)}
        answers: list[set[str]] = [set() for _ in places]
        for name, keys in read_keys(path).items():
            prefix, _, rest = name.partition(".")
            if name not in places and prefix in (self.name, *UNIFIED_SETS) and len(self._sets) < 2:
                if prefix != self.name:
                    continue  # a file for all five sets also serves for one
                name = rest
            if name in places:
                answers[places[name]].update(map(str.lower, keys))
            elif name not in self.unscored_ids:
                raise InputError(
                    f"{path} answers {name[:60]!r}, which is no instance of {self.name}. "
                    f"Its lines must be `id sense-key`, with ids like {self.instances[0].id}."
                )
        return answers

    @cached_property
    def _sets(self) -> dict[str, Mask]:
        prefixes = np.array([word.id.partition(".")[0] for word in self.instances], object)
        return {name: mask for name in UNIFIED_SETS if (mask := prefixes == name).any()}

    @cached_property
    def groups(self) -> dict[str, Mask]:
        """The parts that a report scores, each as a mask over the instances. None is empty."""
        labelled = self.labelled

        def no_gold_sense(is_such: Mask) -> Mask:
            return np.isin(np.arange(len(self)), labelled.gold_instances[is_such[labelled.gold]], invert=True)

        groups = {"total": np.ones(len(self), np.bool_)}
        if len(self._sets) > 1 and DEVELOPMENT_SET in self._sets:
            groups[f"without {DEVELOPMENT_SET}"] = ~self._sets[DEVELOPMENT_SET]
        groups |= self._sets
        tags = labelled.analysis.tags[labelled.positions]
        groups |= {name: tags == tag for tag, name in _PARTS_OF_SPEECH.items()}
        has_gold = np.diff(labelled.gold_starts) > 0
        groups["rare senses"] = has_gold & no_gold_sense(self.prior.ranks == 0)
        groups["never labelled"] = has_gold & no_gold_sense(self.prior.counts > 0)
        return {name: mask for name, mask in groups.items() if mask.any()}


def _as_written(keys: Iterable[str]) -> Iterator[str]:
    """As they compare with a key file's, which can hold no white space."""
    return ("_".join(key.lower().split()) for key in keys)


def _words(document: Document) -> Iterator[Word]:
    return (word for sentence in document.sentences for word in sentence)

"""A glossary laid over a trained model. It revises the choices of any method, and only at its own terms."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fastsense.common.arrays import ArrayFolder, Arrays, Floats, Ids, Offsets
from fastsense.common.caching import cached_property
from fastsense.embedding.geometry import TINY
from fastsense.embedding.senses import SenseVectors
from fastsense.embedding.words import WordVectors
from fastsense.inventory.inventory import Inventory
from fastsense.inventory.joining import joined
from fastsense.storage import SavedModel
from fastsense.text.terms import Matches, TermFinder
from fastsense.text.tokens import Analysis, Tag
from fastsense.wsd.base import Candidates, Choices
from fastsense.wsd.terms.contexts import Contexts
from fastsense.wsd.terms.meanings import members
from fastsense.wsd.terms.scoring import TermScorer, candidates_of, shares
from fastsense.wsd.terms.vectors import TermVectors


@dataclass(frozen=True, eq=False)
class Layer:
    words: WordVectors
    senses: TermVectors  # of the glossary's own inventory
    below: Inventory  # the model's, with any glossaries that were added before

    @classmethod
    def read(cls, folder: ArrayFolder, words: WordVectors, below: Inventory) -> "Layer":
        glossary = Inventory.read(folder, worded=True)
        if not glossary.is_literal:
            raise folder.damaged("wording_terms_starts", "it lists no terms")
        return cls(words, TermVectors.read(folder, words, glossary), below)

    def arrays(self) -> Arrays:
        return {**self.senses.inventory.arrays(), **self.senses.arrays()}

    @cached_property
    def inventory(self) -> Inventory:
        """That of the revised choices."""
        return joined(self.below, self.senses.inventory)

    @cached_property
    def _finder(self) -> TermFinder:
        assert self.senses.inventory.wording
        return TermFinder(self.senses.inventory.wording)

    @cached_property
    def _scorer(self) -> TermScorer:
        return TermScorer(self.words, self.senses)

    def revise(self, analysis: Analysis, choices: Choices) -> tuple[Analysis, Choices]:
        """A term displaces the lemmas that it overlaps, but one with the same span stays as its rival."""
        old, tokens = choices.candidates, analysis.tokens
        terms = self._finder.prepare(tokens.forms).find(tokens, whole=analysis.entries >= 0)
        terms = self._unless_in_compounds(terms, analysis)
        if not len(terms.positions):
            return analysis, choices
        old_ends = old.positions + analysis.widths[old.positions]
        ends = terms.positions + terms.widths
        next_terms = np.searchsorted(ends, old.positions, "right")  # the first that ends after each start
        term_starts, term_ends = (
            np.append(edges, len(tokens))[next_terms] for edges in (terms.positions, ends)
        )
        is_rival = (term_starts == old.positions) & (term_ends == old_ends)
        kept = (term_starts >= old_ends) | is_rival

        own = candidates_of(self.senses.inventory, terms.positions, terms.entries)
        old_owners, old_items = members(old.starts, np.flatnonzero(kept))
        firsts = np.append(np.repeat(own.positions, np.diff(own.starts)), old.positions[kept][old_owners])
        order = np.argsort(firsts, kind="stable")
        senses = np.append(own.senses + len(self.below.sense_synsets), old.senses[old_items])[order]
        probabilities = np.append(np.ones(len(own.senses), np.float32), choices.probabilities[old_items])
        probabilities = probabilities[order]
        starts = np.append(np.flatnonzero(np.diff(firsts[order], prepend=-1)), len(order))
        merged = Choices(Candidates(firsts[order][starts[:-1]], starts, senses), probabilities)

        with_terms = self._with_terms(analysis, terms, old.positions[~kept])
        targets = np.searchsorted(merged.candidates.positions, terms.positions)
        for contexts, owners, items in self._scorer.contests(
            with_terms, merged.candidates, targets, terms.entries
        ):
            probabilities[items] = self._contest(
                contexts[owners], owners, senses[items], probabilities[items]
            )
        return with_terms, merged

    def _unless_in_compounds(self, terms: Matches, analysis: Analysis) -> Matches:
        """A term is not meant within a longer noun of the model's, as "mercury" in "mercury poisoning"."""
        long = np.flatnonzero((analysis.widths > 1) & (analysis.entries >= 0))
        long = long[self.below.entry_pos[analysis.entries[long]] == Tag.NOUN]
        before = np.searchsorted(long, terms.positions, "right")
        starts, widths = np.append(0, long)[before], np.append(0, analysis.widths[long])[before]
        is_inside = (starts + widths >= terms.positions + terms.widths) & (widths > terms.widths)
        return Matches._make(column[~is_inside] for column in terms)

    def _with_terms(self, analysis: Analysis, terms: Matches, displaced: Offsets) -> Analysis:
        tags, entries, widths = analysis.tags.copy(), analysis.entries.copy(), analysis.widths.copy()
        entries[displaced], widths[displaced] = -1, 1
        new = entries[terms.positions] < 0  # a rival's lemma and part of speech stay
        positions = terms.positions[new]
        tags[positions], entries[positions] = Tag.NOUN, terms.entries[new] + len(self.below.entry_lemmas)
        widths[terms.positions] = terms.widths
        return Analysis(analysis.tokens, tags, entries, widths)

    def _contest(self, contexts: Contexts, owners: Offsets, senses: Ids, earlier: Floats) -> Floats:
        """A target's rivals together count as one more sense, and keep their proportions within its share.

        They are judged by their bare glosses too, since whatever else the model knows of them would favour
        them over a definition.
        """
        first_own = len(self.below.sense_synsets)
        is_own: NDArray[np.bool_] = senses >= first_own
        own, rivals = np.flatnonzero(is_own), np.flatnonzero(~is_own)
        scores = np.empty(len(senses), np.float32)
        scores[own] = self._scorer.scores(contexts[own], senses[own] - first_own)
        scores[rivals] = self._scorer.gloss_scores(contexts[rivals], self.below, senses[rivals])

        def summed(values: Floats) -> Floats:
            """For each rival, the sum over its target's."""
            return np.bincount(owners[rivals], values)[owners[rivals]].astype(np.float32)

        is_informed = np.bincount(owners, scores != 0)[owners] > 0
        priors = earlier[rivals] + TINY  # equal, if the method gave no answer
        priors /= summed(priors)
        scores[rivals] += np.log(priors)
        found = shares(scores, owners)
        found[rivals] = (
            summed(found[rivals]) * priors * ((earlier[rivals] > 0) | (summed(earlier[rivals]) == 0))
        )
        return np.where(is_informed, found, earlier * ~is_own)


def revised(analysis: Analysis, choices: Choices, layers: tuple[Layer, ...]) -> tuple[Analysis, Choices]:
    """What a method's choices become. Whatever reads senses from a model must go through this."""
    for layer in layers:
        analysis, choices = layer.revise(analysis, choices)
    return analysis, choices


def layer_parts(layers: tuple[Layer, ...]) -> dict[str, Layer]:
    return {f"glossary-{number}": layer for number, layer in enumerate(layers, 1)}


def read_layers(saved: SavedModel, words: WordVectors, inventory: Inventory) -> tuple[Layer, ...]:
    layers: list[Layer] = []
    while saved.holds(part := f"glossary-{len(layers) + 1}"):
        layers.append(Layer.read(saved.part(part), words, layers[-1].inventory if layers else inventory))
    return tuple(layers)


def all_sense_vectors(senses: SenseVectors | None, layers: tuple[Layer, ...]) -> SenseVectors:
    """One table of a model's senses and its glossaries', for queries."""
    parts: list[tuple[SenseVectors, int]] = [(senses, 0)] if senses else []
    parts += [(layer.senses, len(layer.below.sense_synsets)) for layer in layers]
    first = parts[0][0]
    return SenseVectors(
        layers[-1].inventory,
        first.space,
        senses=np.concatenate([part.senses + shift for part, shift in parts]),
        vectors=np.concatenate([part.vectors for part, _ in parts]),
        counts=np.concatenate([part.counts for part, _ in parts]),
        margin=first.margin,
        focus=first.focus,
    )

"""How well a glossary's senses are told apart. docs/inventories.md gives the method and the results."""

import os
import random
import re
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from statistics import fmean, mean

import pytest

import fastsense
from bench.pseudowords import SEED, draw_pairs, merged, read_articles, write_glossary, write_table
from fastsense.common.progress import SILENT
from fastsense.inventory.glossary import read_glossary
from fastsense.text.annotated.sources import read_labelled
from fastsense.text.tokenizer import tokenize
from fastsense.training.settings import Settings
from fastsense.training.terms import learn_terms
from fastsense.wsd.terms import gloss_map

TRAINING_SHARDS = 4  # 20M tokens; the next two shards are tagged
EXAMPLES = 5  # sentences for each sense
GOAL = 90
RARE_SHARE = 0.1  # of a term's uses, where its senses are skewed


class Experiment:
    """The texts, and one training run that all the pairs share. Settings are chosen with `development`."""

    def __init__(self, wikipedia, folder, development):
        shards = sorted(wikipedia.glob("*.jsonl*"))
        texts = read_articles(shards[:TRAINING_SHARDS])
        tokens = tokenize(texts)
        pairs = draw_pairs(tokens)
        self.pairs = [pair for pair in pairs if pair.is_development == development]
        self.terms = {noun: pair.term for pair in pairs for noun in pair.nouns}
        self.texts, self.answers = merged(texts, tokens, self.terms)
        self.unseen = read_articles(shards[TRAINING_SHARDS : TRAINING_SHARDS + 2])
        self.pseudowords = merged(self.unseen, tokenize(self.unseen), self.terms)
        self.glossary = write_glossary(folder / "glossary.csv", self.terms)
        rows = [("sense id", "sentence"), *self._examples()]
        self.examples = write_table(folder / "examples.csv", rows)

    @cached_property
    def model(self):
        return fastsense.train(self.texts, inventory=self.glossary)

    def _examples(self):
        places = defaultdict(list)
        for text, answer in zip(self.texts, self.answers, strict=True):
            for start, noun in answer.items():
                places[noun].append((text, start))
        generator = random.Random(SEED)
        for noun, term in self.terms.items():
            for text, start in generator.sample(places[noun], EXAMPLES):
                before = re.split(r"[.?!] |\n|[\[\]]", text[max(start - 300, 0) : start])[-1]
                after = re.split(r"[.?!] |\n|[\[\]]", text[start + len(term) : start + 300])[0]
                yield noun, f"{before}[{term}]{after}"

    def relearned(self, examples=None, texts=None, **settings):
        """The model with its senses learned again, on the same word vectors."""
        inventory = read_glossary(self.glossary)
        labelled = examples and read_labelled([examples], inventory)
        tokens, words = tokenize(texts or self.texts), self.model.words
        senses = learn_terms(words, inventory, tokens, labelled, Settings(**settings), 1, SILENT)
        return replace(self.model, inventory=inventory, senses=senses)

    def skewed(self):
        """The training texts, with each pair's second noun blanked in so many that it becomes rare."""
        generator, seconds = random.Random(SEED), [pair.nouns[1] for pair in self.pairs]
        for text, answer in zip(self.texts, self.answers, strict=True):
            blanked = {noun for noun in seconds if generator.random() > RARE_SHARE / (1 - RARE_SHARE)}
            parts, done = [], 0
            for start, noun in answer.items():
                if noun in blanked:
                    parts.append(text[done:start])
                    done = start + len(self.terms[noun])
            yield "".join([*parts, text[done:]])

    def accuracies(self, model, method, texts, answers, shares=(0.5, 0.5)):
        """The mean share of a noun's occurrences that were tagged right, with a pair's nouns in `shares`."""
        marks = defaultdict(list)
        for senses, answer in zip(model.tag_many(texts, method), answers, strict=True):
            # Any of a noun's senses in WordNet is as right as the glossary's, whose id is the noun.
            given = {sense.start: sense.sense_key.partition("%")[0] for sense in senses}
            for start, noun in answer.items():
                marks[noun].append(given.get(start) == noun)
        by_kind = defaultdict(list)
        for pair in self.pairs:
            for noun, share in zip(pair.nouns, shares, strict=True):
                if marks[noun]:
                    by_kind[pair.kind.replace(" ", "_")].append((mean(marks[noun]), share))
                    by_kind["second_nouns"].append((mean(marks[noun]), noun == pair.nouns[1]))
        figures = {kind: 100 * fmean(*zip(*rows, strict=True)) for kind, rows in by_kind.items()}
        return figures | {"occurrences": sum(len(marks[noun]) for pair in self.pairs for noun in pair.nouns)}


@pytest.fixture(scope="module")
def experiment(wikipedia, tmp_path_factory):
    development = os.environ.get("PSEUDOWORDS") == "development"
    return Experiment(wikipedia, tmp_path_factory.mktemp("pseudowords"), development)


@pytest.fixture(autouse=True)
def hidden_nouns(experiment, monkeypatch):
    """No vector stands for a user's new sense, so the gloss map must not learn from those of our nouns."""
    defined_nouns = gloss_map.defined_nouns

    def others(meanings, inventory):
        senses, rows = defined_nouns(meanings, inventory)
        kept = [noun not in experiment.terms for noun in meanings.words.vocabulary.strings.take(rows)]
        return senses[kept], rows[kept]

    monkeypatch.setattr(gloss_map, "defined_nouns", others)


@pytest.fixture
def measure(experiment, benchmark, report):
    def run(model, method=None, tagged=experiment.pseudowords, **options):
        figures = benchmark.pedantic(experiment.accuracies, (model, method, *tagged), options, rounds=1)
        report(**figures)
        return figures

    return run


def test_definitions_and_corpus(experiment, measure):
    assert measure(experiment.model)["one_sense"] >= GOAL


def test_with_examples(experiment, measure):
    assert measure(experiment.relearned(experiment.examples))["one_sense"] >= GOAL


def test_skewed_senses(experiment, measure):
    model = experiment.relearned(texts=list(experiment.skewed()))
    assert measure(model, shares=(1 - RARE_SHARE, RARE_SHARE))["second_nouns"] > 50


def test_definitions_alone(experiment, measure):
    assert measure(experiment.relearned(sense_epochs=0))["one_sense"] > 50


def test_s2c(experiment, measure):
    assert measure(experiment.model, "s2c")["one_sense"] > 50


@pytest.mark.parametrize("examples", [False, True], ids=["definitions", "examples"])
def test_added_to_the_bundled_model(experiment, measure, examples):
    model = fastsense.load().with_glossary(experiment.glossary, experiment.examples if examples else None)
    assert measure(model)["one_sense"] > 50


def test_added_with_wordnet_as_the_rival(experiment, measure, tmp_path):
    """Each pair's second noun is spelt as its first, and the glossary gives that spelling a new sense."""
    terms = {noun: pair.nouns[0] for pair in experiment.pairs for noun in pair.nouns}
    glossary = write_glossary(
        tmp_path / "rivals.csv", {noun: term for noun, term in terms.items() if noun != term}
    )
    tagged = merged(experiment.unseen, tokenize(experiment.unseen), terms)
    assert measure(fastsense.load().with_glossary(glossary), tagged=tagged)["one_sense"] > 50


def test_what_an_added_glossary_costs(experiment, race):
    plain, texts = fastsense.load(), experiment.pseudowords[0][:500]
    extended = plain.with_glossary(experiment.glossary)
    race(lambda: sum(map(len, extended.tag_many(texts))), lambda: sum(map(len, plain.tag_many(texts))))

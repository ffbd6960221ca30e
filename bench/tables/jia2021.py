"""Tables 1 to 5 of Jia and others (2021), for the preset `twe2021` and for `--topics 100`."""

from dataclasses import replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from nltk.wsd import lesk

import fastsense
from bench.tables.pages import plot, table
from bench.topics import read_corpus
from fastsense.common.progress import Progress
from fastsense.embedding.skipgram import SkipGram
from fastsense.embedding.words import WordVectors
from fastsense.evaluation import Marks, compare, load_benchmark
from fastsense.inventory import bundled
from fastsense.inventory.inventory import POS_LETTERS
from fastsense.inventory.wordnet import open_wordnet
from fastsense.text.annotated.sources import read_labelled
from fastsense.training import twe
from fastsense.training.sense_tables import from_glosses
from fastsense.training.settings import PRESETS
from fastsense.wsd.experts.context import Contexts
from fastsense.wsd.experts.disambiguator import WordExperts
from fastsense.wsd.experts.training import Examples, train_experts

PAPER = PRESETS["twe2021"]
# The smaller vectors of the preset `default` make the sweep over k affordable.
SHARED = replace(PRESETS["default"], sense_epochs=0, topics=PAPER.topics, fallback_weight=0)
SYSTEMS = {
    "twe2021": PAPER,
    "shared start": SHARED,
    "independent": replace(SHARED, independent_topics=True, topic_epochs=3),
}
SHOWN = Progress(shown=True)
PARTS_OF_SPEECH = ("nouns", "verbs", "adjectives", "adverbs")


class Study:
    """Scores the systems, with any changes to their settings, on the unified benchmarks."""

    def __init__(self, data, out, threads):
        self.data, self.out, self.threads = data, out, threads
        self.benchmark = load_benchmark("all", bundled())
        groups = self.benchmark.groups
        self.columns = {
            "SE13": groups["semeval2013"],
            "SE15": groups["semeval2015"],
            "both": groups["semeval2013"] | groups["semeval2015"],
            "ALL": groups["total"],
            "ALL without SE07": groups["without semeval2007"],
        }
        for name in "examples", "measure", "lda":
            setattr(self, name, cache(getattr(self, name)))
        self.topics = lru_cache(1)(self.topics)  # each takes 0.6 GB

    @cached_property
    def preset_model(self):
        path, labelled = self.out / "twe2021", self.data / "semcor3.0"
        if not (path / "model.json").exists():
            options = {"preset": "twe2021", "labelled": labelled, "threads": self.threads}
            fastsense.train(self.data / "wikipedia", path, progress=True, **options)
        return fastsense.load(path)

    @cached_property
    def corpus(self):
        with TemporaryDirectory() as folder:  # a mapped file outlives its name
            return read_corpus(self.data / "wikipedia", Path(folder), SHARED, self.threads)

    @cached_property
    def global_rows(self):
        """A shared start needs the output vectors too, which no model keeps."""
        (tokens, vocabulary, row_of_form), path = self.corpus, self.out / "global-vectors.npy"
        if not path.exists():
            skipgram = SkipGram(vocabulary.counts, SHARED, self.threads)
            with SHOWN.stage("Word vectors", SHARED.epochs * len(tokens)) as advance:
                skipgram.train(tokens, row_of_form, advance)
            np.save(path, [skipgram.word_inputs, skipgram.word_outputs])
        return tuple(np.load(path))

    @cached_property
    def small_model(self):
        words = WordVectors(self.corpus[1], self.global_rows[0])
        return fastsense.Model(words, from_glosses(words, bundled(), SHARED))

    def lda(self, count):
        return twe.find_topics(*self.corpus, replace(SHARED, topics=count), self.threads, SHOWN)

    def topics(self, system, count):
        (tokens, vocabulary, row_of_form), (model, chosen) = self.corpus, self.lda(count)
        partition = twe.partition_corpus(tokens, row_of_form, chosen, SYSTEMS[system], self.global_rows)
        return twe.learn_topics(vocabulary, model, partition, self.threads, SHOWN)

    def examples(self, glosses, syntax):
        paths = [self.data / "semcor3.0", *[self.data / "glosstag"] * glosses]
        return Examples.of(read_labelled(paths, bundled()), syntax)

    def marks(self, system, topical=True, glosses=False, **changes):
        return self.measure(system, topical, glosses, replace(SYSTEMS[system], **changes))

    def measure(self, system, topical, glosses, settings):
        model = self.preset_model if system == "twe2021" else self.small_model
        topics = (model.topics or self.topics(system, settings.topics)) if topical else None
        contexts = Contexts(model.words, topics, settings)
        experts = train_experts(self.examples(glosses, settings.syntax), contexts, self.threads)
        return self.benchmark.mark(WordExperts.of(experts, model.words, model.senses, topics))

    def scores(self, marks):
        return [marks.select(mask).f1 for mask in self.columns.values()]

    def table(self, title, header, rows):
        """Each row is some cells and then the marks of a system."""
        return table(title, [*header, *self.columns], [[*row[:-1], *self.scores(row[-1])] for row in rows])


def sweep(study, title, parameter, values, names, picture=None):
    found = {name: [study.marks(name, **{parameter: value}) for value in values] for name in names}
    if picture:
        curves = {
            f"{name}, {column}": [marks.select(study.columns[column]).f1 for marks in found[name]]
            for name in names
            for column in ("both", "ALL")
        }
        plot(picture, parameter, values, curves)
    rows = [[name, *row] for name in names for row in zip(values, found[name], strict=True)]
    return study.table(title, ["system", parameter], rows)


def lesk_marks(study):
    wordnet, answers = open_wordnet(study.data / "wordnet"), []
    for sentence in (sentence for document in study.benchmark.documents for sentence in document.sentences):
        for word in (word for word in sentence if word.id):
            senses = {
                lemma.synset(): lemma.key() for lemma in wordnet.lemmas(word.lemma, POS_LETTERS[word.tag])
            }
            chosen = lesk([other.text for other in sentence], word.lemma, synsets=list(senses))
            answers.append([senses[chosen]] if chosen else [])
    return Marks.of(answers, study.benchmark.gold)


def systems(study):
    most_frequent = next((study.data / "evaluation/raganato/Output_Systems_ALL").glob("MFS_semcor.*"))
    rows = [
        ["Lesk", "NLTK's", lesk_marks(study)],
        ["MFS", "counted from SemCor", study.benchmark.mark_key_file(most_frequent)],
        ["", "WordNet's first sense", study.benchmark.mark_first_senses()],
        ["IMS", "no vectors", study.marks("twe2021", topical=False, context_weight=0)],
        [
            "SupWSD",
            "no vectors, syntax",
            study.marks("twe2021", topical=False, context_weight=0, syntax=True),
        ],
        ["", "global vectors", study.marks("twe2021", topical=False)],
        ["SupWSD+emb", "global vectors, syntax", study.marks("twe2021", topical=False, syntax=True)],
        ["", "topical vectors", study.marks("twe2021")],
        ["TWE-WSD", "topical vectors, syntax", study.marks("twe2021", syntax=True)],
    ]
    return study.table("Table 4: systems", ["the paper's row", "ours"], rows)


def parts_of_speech(study):
    masks = [study.benchmark.groups[name] & study.columns["both"] for name in PARTS_OF_SPEECH]
    rows = [
        [label, *(study.marks("twe2021", topical=topical, syntax=True).select(mask).f1 for mask in masks)]
        for label, topical in (("SupWSD+emb", False), ("TWE-WSD", True))
    ]
    return table("Table 5: parts of speech in SE13 and SE15", ["system", *PARTS_OF_SPEECH], rows)


def beyond_the_paper(study):
    advised = {"fallback_weight": PRESETS["default"].fallback_weight}
    variants = {
        "experts alone": {},
        "with the sense vectors' say": advised,
        "and syntax": advised | {"syntax": True},
        "and the gloss corpus, no syntax": advised | {"glosses": True},
    }
    rows = [
        [label, "topical" if topical else "global", study.marks("shared start", topical=topical, **changes)]
        for label, changes in variants.items()
        for topical in (False, True)
    ]
    return study.table("Not in the paper: the shared start", ["system", "vectors"], rows)


def paired_tests(study):
    def gain(name, **common):
        return study.marks(name, **common), study.marks(name, topical=False, **common)

    plain = study.marks("twe2021", topical=False, context_weight=0, syntax=True)
    pairs = {
        "SupWSD+emb over SupWSD": (study.marks("twe2021", topical=False, syntax=True), plain),
        "TWE-WSD over SupWSD+emb": gain("twe2021", syntax=True),
        "shared start over its global vectors": gain("shared start"),
    }

    def cell(first, second, mask):
        found = compare(first.select(mask), second.select(mask))
        return f"{found.difference:+.1f} ({found.interval.low:+.1f} to {found.interval.high:+.1f})"

    columns = {name: study.columns[name] for name in ("SE13", "both", "ALL")}
    rows = [[label, *(cell(*pair, mask) for mask in columns.values())] for label, pair in pairs.items()]
    return table("Paired differences, with 95% intervals", ["comparison", *columns], rows)


def write_tables(study):
    both, out = ["twe2021", "shared start"], study.out
    others = [
        sweep(study, "Table 2: the context", "topic_context", ["sentence", "document"], both),
        sweep(study, "Table 3: p", "top_topics", [1, 5, 10, 20], both, out / "jia2021-p.png"),
        *(make(study) for make in (systems, parts_of_speech, beyond_the_paper, paired_tests)),
    ]
    small = ["independent", "shared start"]
    first = sweep(study, "Table 1: k", "topics", [50, 80, 100, 130], small, out / "jia2021-k.png")
    (out / "jia2021.md").write_text("\n".join([first, *others]), encoding="utf-8")


def run(data, out, threads):
    write_tables(Study(data, out, threads))

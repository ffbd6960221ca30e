"""The tables and the plot of docs/scorer.md.

`python -m bench.tables.scorer ablation` trains as the bundled model was trained, less the development data.
`adaptation` and `calibration PLOT.png` measure the bundled model.
"""

import sys
from dataclasses import replace
from unittest.mock import patch

import numpy as np
from matplotlib.figure import Figure

import fastsense
from bench.tables.pages import table
from fastsense.common.progress import SILENT
from fastsense.data.default_model import ingredients
from fastsense.evaluation.catalogue import load_benchmark
from fastsense.inventory import bundled
from fastsense.saving import DEFAULT_FOLDER
from fastsense.wsd.scorer import layout, spaces
from fastsense.wsd.scorer import scorer as scoring
from fastsense.wsd.scorer.adaptation import adapt
from fastsense.wsd.scorer.knowledge import Evidence
from fastsense.wsd.scorer.tables import LARGEST_BYTE, Quantised
from fastsense.wsd.scorer.training import Trainer

DEVELOPMENT = ("semcor-dev", "semeval2007", "koeling-bnc")
BINS = 10


def log_loss(scorer, labelled):
    choices = scorer.disambiguate(labelled.analysis)
    candidates = choices.candidates
    tokens = candidates.positions.repeat(np.diff(candidates.starts))
    right = np.isin(
        tokens << 32 | candidates.senses, labelled.positions[labelled.gold_instances] << 32 | labelled.gold
    )
    given = np.bincount(tokens[right], choices.probabilities[right])
    return -np.log(given[given > 0]).mean()


def cell(scorer, benchmark):
    return f"{benchmark.mark(scorer).f1:.1f} ({log_loss(scorer, benchmark.labelled):.3f})"


def without(scorer, *kinds):
    evidence = scorer.knowledge.evidence.copy()
    evidence[:, kinds] = 0
    return replace(scorer, knowledge=replace(scorer.knowledge, evidence=evidence))


def coarser(scorer, bits):
    """With every table of bytes rounded again, to fewer bits."""
    step = LARGEST_BYTE / (2 ** (bits - 1) - 1)

    def rounded(values):
        return np.rint(np.rint(values / step) * step).astype(np.int8)

    def tables(part):
        found = {name: held for name, held in vars(part).items() if isinstance(held, Quantised)}
        return {name: replace(held, values=rounded(held.values)) for name, held in found.items()}

    knowledge = replace(scorer.knowledge, syntax=rounded(scorer.knowledge.syntax), **tables(scorer.knowledge))
    return replace(scorer, knowledge=knowledge, **tables(scorer))


def with_every_word(scorer, words, tokens, labelled):
    with patch.object(spaces, "MAX_WORDS", len(words.vocabulary)):
        whole, _ = spaces.build_knowledge(words, tokens, labelled.inventory, labelled.gloss_links())
    whole.weights[len(scorer.knowledge.vocabulary)] = 0  # the word whose number pads the cues
    return replace(scorer, knowledge=replace(whole, cues=scorer.knowledge.cues))


def variants(words, tokens, labelled, counts):
    trainer = Trainer.of(words, tokens, labelled, counts, 1, 1, SILENT)
    first = trainer.from_labels()
    no_network = replace(first, outputs=replace(first.outputs, scales=0 * first.outputs.scales))
    yield "priors and evidence", no_network
    yield "+ a network trained on the labels", first
    pretrained = trainer.from_contexts(trainer.taught([first]))
    teachers = trainer.teachers(first, pretrained)
    yield "+ pretraining on hidden words", teachers[-1]
    distilled = trainer.distilled(pretrained, trainer.taught(teachers))
    yield "+ distilling", distilled
    whole = trainer.adapted(distilled)
    yield "+ priors adapted to Wikipedia: **the whole recipe**", whole
    yield "without the cosines of sums", without(whole, Evidence.SIDES, Evidence.PASSAGE, Evidence.DOCUMENT)
    for kind in Evidence.WORD, Evidence.BEST_WORD, Evidence.CUES, Evidence.CAPITAL:
        yield f"without {kind.name.lower().replace('_', ' ')}", without(whole, kind)
    with patch.object(scoring, "AGREEMENT", 0):
        yield "without one sense per document", whole
    for bits in 7, 6, 4:
        yield f"{bits} bits a number", coarser(whole, bits)
    yield f"all {len(words.vocabulary):,} words", with_every_word(whole, words, tokens, labelled)
    with patch.object(layout, "MAX_PAIRS", 2**31):
        unpruned = layout.Layout.of(trainer.layout.knowledge, trainer.layout.synset_inputs, trainer.labelled)
    yield (
        f"the network trained on the labels, with all {len(unpruned.pairs):,} pairs",
        replace(trainer, layout=unpruned).from_labels(),
    )
    for name in DEVELOPMENT:
        text = load_benchmark(name, bundled()).labelled.analysis.tokens
        yield f"adapted to the text of {name}", adapt(whole, text, 1, lambda done: None)


def ablation():
    benchmarks = [load_benchmark(name, bundled()) for name in DEVELOPMENT]
    with ingredients(SILENT) as (plain, tokens, labelled):
        counts = labelled.prior_without(labelled.is_development).counts
        rows = [["the first sense", *(benchmark.mark_first_senses().f1 for benchmark in benchmarks)]]
        for name, scorer in variants(plain.words, tokens, labelled.select(~labelled.is_development), counts):
            rows.append([name, *(cell(scorer, benchmark) for benchmark in benchmarks)])
            print(*rows[-1], file=sys.stderr)
    print(table("F1 (log loss)", ["", *DEVELOPMENT], rows))


def adaptation():
    scorer = fastsense.load(DEFAULT_FOLDER).scorer
    benchmarks = {
        name: load_benchmark(name, bundled()) for name in ("koeling-sports", "koeling-finance", "all")
    }
    scorers = {"nothing": scorer} | {
        name: adapt(scorer, benchmark.labelled.analysis.tokens, 1, lambda done: None)
        for name, benchmark in list(benchmarks.items())[:2]
    }
    rows = [
        [name, *(benchmark.mark(adapted).f1 for benchmark in benchmarks.values())]
        for name, adapted in scorers.items()
    ]
    print(table("F1", ["adapted to the text of", *benchmarks], rows))


def calibration(path):
    scorer, benchmark = fastsense.load(DEFAULT_FOLDER).disambiguator("best"), load_benchmark("all", bundled())
    labelled = benchmark.labelled
    choices, scores = scorer.disambiguate(labelled.analysis), np.zeros(len(labelled.analysis.tokens))
    scores[choices.positions] = choices.scores
    scores, right = scores[labelled.positions], benchmark.mark(scorer).credits
    bins = np.minimum(scores * BINS, BINS - 1).astype(int)
    print(
        f"Expected calibration error: {np.abs(np.bincount(bins, scores - right)).sum() / len(scores):.3f}\n"
    )
    marks = [
        (least, 100 * np.mean(scores >= least), 100 * right[scores >= least].mean())
        for least in (0, 0.5, 0.7, 0.9)
    ]
    print(table("Precision and coverage", ["--min-score", "coverage", "precision"], marks))

    answered = np.arange(1, len(scores) + 1)
    precision = 100 * np.cumsum(right[np.argsort(-scores, kind="stable")]) / answered
    certain = np.count_nonzero(scores >= 1)  # their order means nothing
    figure = Figure(figsize=(5.5, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.plot(100 * answered[certain:] / len(scores), precision[certain:])
    for least, *point in marks:
        axes.plot(*point, "ko", markersize=3)
        axes.annotate(f"{least:g}", point, (4, 4), textcoords="offset points")
    axes.set(xlabel="coverage (%)", ylabel="precision (%)", title="Unified ALL, by --min-score")
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    {"ablation": ablation, "adaptation": adaptation, "calibration": calibration}[sys.argv[1]](*sys.argv[2:])

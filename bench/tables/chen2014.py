"""Tables 2 to 7 of Chen, Liu and Sun (2014), for the presets `chen2014` and `default`."""

from dataclasses import replace
from functools import cache

import fastsense
from bench.tables.pages import plot, table
from fastsense.evaluation import evaluate, load_benchmark
from fastsense.inventory import bundled
from fastsense.training.sense_tables import from_glosses
from fastsense.training.settings import choose_settings

PRESETS = ("chen2014", "default")
QUERIES = [f"{word}{sense}" for word in ("bank", "star", "plant") for sense in ("", ".n.01", ".n.02")]
# As published. Those of task 7 are pairs: nouns, and all words.
PAPER_SCWS = {"word": 64.2, "avgsim": 66.2, "avgsimc": 68.9, "maxsimc": "", "best": ""}
PAPER_DOMAINS = {"koeling-sports": 57.3, "koeling-finance": 60.6}
PAPER_TASK_7 = {
    ("l2r", False): (79.2, 73.9),
    ("s2c", False): (81.6, 75.8),
    ("l2r", True): (82.5, 79.6),
    ("s2c", True): (85.3, 82.6),
}
PAPER_DELTAS = {
    -0.1: (79.8, 74.3),
    -0.05: (81.0, 74.6),
    0.0: (81.6, 75.8),
    0.05: (81.3, 75.4),
    0.1: (80.8, 75.2),
    0.15: (80.0, 75.0),
    0.2: (77.1, 73.3),
    0.3: (75.0, 72.1),
}
PAPER_MARGINS = {
    0.0: (78.2, 72.9),
    0.05: (79.5, 74.5),
    0.1: (81.6, 75.8),
    0.15: (81.2, 74.7),
    0.2: (80.9, 75.1),
    0.25: (80.2, 74.8),
    0.3: (80.4, 74.9),
}


@cache
def benchmark(name):
    return load_benchmark(name, bundled())


def task_7(model, method="s2c", backoff=False):
    rows = evaluate(model, benchmark("semeval2007-coarse"), method=method, backoff=backoff).rows
    return rows["nouns"].score.f1, rows["total"].score.f1


def pair(scores):
    return "{:.1f} / {:.1f}".format(*scores)


def with_delta(model, preset, delta):
    """Gloss vectors alone, as `sense_epochs=0` would give them."""
    settings = choose_settings(preset, {"delta": delta})
    return replace(model, senses=from_glosses(model.words, model.inventory, settings))


def with_margin(model, preset, margin):
    return replace(model, senses=replace(model.senses, margin=margin))


def neighbours(models):
    rows = [
        [query, *(", ".join(word for word, _ in model.most_similar(query, 3)) for model in models)]
        for query in QUERIES
    ]
    return table("Table 2: nearest words", ["query", *PRESETS], rows)


def scws(models):
    reports = [evaluate(model, "scws").rows for model in models]
    rows = [
        [
            measure,
            paper,
            *(
                pair([rows[measure + part].score for part in ("", ", without development")])
                for rows in reports
            ),
        ]
        for measure, paper in PAPER_SCWS.items()
    ]
    return table(
        "Table 3: SCWS, all rows / without the development rows", ["measure", "paper", *PRESETS], rows
    )


def domains(models):
    rows = []
    for name, paper in PAPER_DOMAINS.items():
        totals = [
            evaluate(model, benchmark(name), method="s2c", backoff=False).rows["total"] for model in models
        ]
        rows.append([name, totals[0].first_sense_f1, paper, *(total.score.recall for total in totals)])
    return table(
        "Table 4: recall of S2C without back-off", ["domain", "first sense", "paper", *PRESETS], rows
    )


def coarse(models):
    rows = [
        [
            method,
            "yes" if backoff else "no",
            pair(paper),
            *(pair(task_7(model, method, backoff)) for model in models),
        ]
        for (method, backoff), paper in PAPER_TASK_7.items()
    ]
    rows.append(["first", "", pair((77.4, 78.9)), *(pair(task_7(model, "first")) for model in models)])
    return table("Table 5: task 7, nouns / all words", ["method", "back-off", "paper", *PRESETS], rows)


def unified(models):
    rows = []
    for method, backoff in ("s2c", False), ("s2c", True), ("first", True):
        reports = [evaluate(model, benchmark("all"), method=method, backoff=backoff).rows for model in models]
        cells = (pair([rows[part].score.f1 for part in ("total", "without semeval2007")]) for rows in reports)
        rows.append([method, "yes" if backoff else "no", *cells])
    return table(
        "Not in the paper: unified ALL / without SemEval-2007", ["method", "back-off", *PRESETS], rows
    )


def sweep(models, out, number, parameter, published, changed):
    curves = {"paper": list(published.values())} | {
        preset: [task_7(changed(model, preset, value)) for value in published]
        for preset, model in zip(PRESETS, models, strict=True)
    }
    all_words = {label: [scores[1] for scores in curve] for label, curve in curves.items()}
    plot(out / f"chen2014-{parameter}.png", parameter, list(published), all_words)
    rows = [
        [f"{value:g}", *map(pair, scores)] for value, *scores in zip(published, *curves.values(), strict=True)
    ]
    return table(f"Table {number}: task 7 by {parameter}, nouns / all words", [parameter, *curves], rows)


def run(data, out, threads):
    for preset in PRESETS:
        if not (out / preset / "model.json").exists():
            fastsense.train(data / "wikipedia", out / preset, preset=preset, threads=threads, progress=True)
    models = [fastsense.load(out / preset) for preset in PRESETS]
    tables = [make(models) for make in (neighbours, scws, domains, coarse, unified)]
    tables.append(sweep(models, out, 6, "delta", PAPER_DELTAS, with_delta))
    tables.append(sweep(models, out, 7, "margin", PAPER_MARGINS, with_margin))
    (out / "chen2014.md").write_text("\n".join(tables), encoding="utf-8")

import json
from dataclasses import asdict

import click

from fastsense import evaluation
from fastsense.cli.options import check_backoff, method_options, model_option
from fastsense.evaluation.run import NAMES, check_benchmark
from fastsense.saving import load


@click.command(epilog=f"Names: {', '.join(NAMES)}.")
@click.argument("benchmarks", metavar="BENCHMARK...", nargs=-1, required=True)
@model_option
@method_options
@click.option("--raw", is_flag=True, help="Tag plain text, without the benchmark's tokens, tags and lemmas.")
@click.option("--predictions", metavar="KEYFILE", help="Score another system's answers in place of a model.")
@click.option("--against", metavar="METHOD|KEYFILE", help="Add a paired test with this method or system.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def evaluate(
    benchmarks: tuple[str, ...],
    model_path: str | None,
    method: str | None,
    backoff: bool,
    raw: bool,
    predictions: str | None,
    against: str | None,
    as_json: bool,
) -> None:
    """Score a model on benchmarks: each a name, or unified WSD XML with its key file beside it."""
    for benchmark in benchmarks:
        check_benchmark(benchmark)
    if predictions is not None and (model_path or method or raw or not backoff):
        raise click.UsageError(
            "--predictions scores a file, so it takes no --model, --method, --no-backoff or --raw. "
            "To compare a model with a file, use --against."
        )
    model = load(model_path) if predictions is None else None
    if model:
        check_backoff(model, method, backoff)
    reports: list[dict[str, object]] = []
    for benchmark in benchmarks:
        if model:
            report = evaluation.evaluate(
                model, benchmark, method=method, backoff=backoff, raw=raw, against=against
            )
        else:
            report = evaluation.evaluate_predictions(str(predictions), benchmark, against=against)
        if not as_json:
            click.echo(f"\n{report}" if reports else report)
        reports.append(asdict(report))
    if as_json:
        click.echo(json.dumps(reports, indent=2))

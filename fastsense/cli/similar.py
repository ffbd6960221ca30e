from pathlib import Path

import click

from fastsense.cli.options import model_option, one_of, topic_option
from fastsense.model import TABLES
from fastsense.plot import plot_senses
from fastsense.saving import load
from fastsense.tagging.printable import printable


@click.command()
@click.argument("query")
@model_option
@click.option("--top", default=10, metavar="K", show_default=True, help="How many neighbours to show.")
@click.option("--among", type=one_of(TABLES), default="words", show_default=True)
@click.option("--plot", type=Path, metavar="FILE", help="Also draw the word's senses: .png, .svg or .pdf.")
@topic_option
def similar(
    query: str, model_path: str | None, top: int, among: str, plot: Path | None, topic: int | None
) -> None:
    """Show the neighbours of a word, a sense key, or a name such as bank.n.01."""
    if plot and topic is not None:
        raise click.UsageError("--plot draws senses, which a topic has no vectors for. Leave out --topic.")
    model = load(model_path)
    neighbours = model.most_similar(query, top, among, topic)
    if plot:
        plot_senses(model, query, plot, top, among)
    for name, cosine in neighbours:
        click.echo(f"{cosine:.3f}  {printable(name)}")

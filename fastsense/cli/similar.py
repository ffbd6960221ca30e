from pathlib import Path

import click

from fastsense.cli.options import model_option, one_of
from fastsense.model import TABLES, load
from fastsense.plot import plot_senses
from fastsense.tagging.table import printable


@click.command()
@click.argument("query")
@model_option
@click.option("--top", default=10, metavar="K", show_default=True, help="How many neighbours to show.")
@click.option("--among", type=one_of(TABLES), default="words", show_default=True)
@click.option("--plot", type=Path, metavar="FILE", help="Also draw the word's senses: .png, .svg or .pdf.")
def similar(query: str, model_path: str, top: int, among: str, plot: Path | None) -> None:
    """Show the neighbours of a word, a sense key, or a name such as bank.n.01."""
    model = load(model_path)
    neighbours = model.most_similar(query, top, among)
    if plot:
        plot_senses(model, query, plot, top, among)
    for name, cosine in neighbours:
        click.echo(f"{cosine:.3f}  {printable(name)}")

import click

from fastsense.cli.options import model_option, one_of
from fastsense.model import TABLES, load
from fastsense.tagging.table import printable


@click.command()
@click.argument("query")
@model_option
@click.option("--top", default=10, metavar="K", show_default=True, help="How many neighbours to show.")
@click.option("--among", type=one_of(TABLES), default="words", show_default=True)
def similar(query: str, model_path: str, top: int, among: str) -> None:
    """Show the neighbours of a word, a sense key, or a name such as bank.n.01."""
    for name, cosine in load(model_path).most_similar(query, top, among):
        click.echo(f"{cosine:.3f}  {printable(name)}")

from pathlib import Path

import click

from fastsense import storage
from fastsense.cli.options import model_option, table_encoding_option
from fastsense.saving import load


@click.command()
@click.argument("table", type=Path)
@model_option
@click.option("-o", "--output", required=True, type=Path, metavar="NEW", help="The model folder to write.")
@click.option(
    "--labelled",
    multiple=True,
    type=Path,
    help="A table of sense ids and example sentences. May be repeated.",
)
@table_encoding_option
def glossary(
    table: Path, model_path: str | None, output: Path, labelled: tuple[Path, ...], table_encoding: str
) -> None:
    """Add a table of terms, sense ids and definitions to a model, with no training."""
    storage.check_destination(output)
    model = load(model_path).with_glossary(table, labelled, table_encoding=table_encoding)
    model.save(output)
    added = len(model.glossaries[-1].senses.inventory.synset_names)
    click.echo(f"Saved the model with {added:,} more senses at {output}.", err=True)

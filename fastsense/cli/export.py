from pathlib import Path

import click

from fastsense.cli.options import one_of, topic_option
from fastsense.cli.outputs import check_output
from fastsense.model import TABLES
from fastsense.saving import load


@click.command()
@click.argument("model")
@click.argument("out", type=Path)
@click.option("--what", type=one_of(TABLES), default="words", show_default=True)
@click.option("--binary", is_flag=True, help="Write word2vec's binary form, as for an OUT that ends in .bin.")
@topic_option
def export(model: str, out: Path, what: str, binary: bool, topic: int | None) -> None:
    """Write a model's vectors in word2vec's format."""
    check_output(out)
    load(model).export(out, what, binary, topic)

import importlib
from pathlib import Path

import click

from fastsense.common.parallel import thread_count
from fastsense.datasets import data_path

PAPERS = ("chen2014", "jia2021")


@click.command()
@click.argument("out", type=Path)
@click.option("--paper", "papers", type=click.Choice(PAPERS), multiple=True, default=PAPERS)
@click.option("--threads", type=int)
def main(out, papers, threads):
    """Train on FASTSENSE_DATA, and write each paper's tables and plots into OUT.

    The models are kept there too, and a second run uses them again.
    """
    out.mkdir(parents=True, exist_ok=True)
    for paper in papers:
        importlib.import_module(f"{__package__}.{paper}").run(data_path("."), out, thread_count(threads))


main()

import click

from fastsense.cli.options import one_of
from fastsense.datasets import DATASETS, data_root
from fastsense.download import fetch


@click.command(epilog=f"\b\nNames:\n{click.wrap_text(', '.join(DATASETS), 74)}")
@click.argument("names", metavar="NAME...", nargs=-1, required=True, type=one_of([*DATASETS, "analogies"]))
@click.option("--mirror", metavar="URL", help="Fetch each file, by its own name, from here instead.")
@click.option("-q", "--quiet", is_flag=True, help="Show no progress.")
def download(names: tuple[str, ...], mirror: str | None, quiet: bool) -> None:
    """Fetch corpora and benchmarks into the folder that FASTSENSE_DATA names, and print their paths."""
    root = data_root()
    if not root:
        raise click.ClickException("Set FASTSENSE_DATA to the folder that should hold the data.")
    for name in names:
        if name == "analogies":
            click.echo("The analogies come with gensim, so there is nothing to fetch.", err=True)
            continue
        folder = root / DATASETS[name].folder
        if folder.exists() and any(folder.iterdir()):
            click.echo(f"{name} is already there. To fetch it again, remove its folder.", err=True)
        else:
            fetch(DATASETS[name], root, mirror, progress=not quiet)
        click.echo(folder)

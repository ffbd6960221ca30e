from pathlib import Path
from typing import Any

import click

from fastsense import storage, training
from fastsense.cli.options import (
    input_options,
    one_of,
    scheduler_option,
    table_encoding_option,
    threads_option,
)
from fastsense.training.settings import PRESETS
from fastsense.wsd.experts.settings import TOPIC_CONTEXTS


@click.command()
@click.argument("corpus", nargs=-1, required=True, type=Path)
@click.option("-o", "--output", required=True, type=Path, metavar="MODEL", help="The folder to write.")
@click.option("--preset", type=one_of(PRESETS), default="default", help="Each other option overrides it.")
@click.option("--words-only", is_flag=True, default=None, help="Stop after the word vectors.")
@click.option("--dim", type=int, help="The length of each vector.")
@click.option("--window", type=int, help="The most tokens of context on either side.")
@click.option("--negative", type=int, help="Train with this many negative samples.")
@click.option("--hs", is_flag=True, default=None, help="Train with hierarchical softmax instead.")
@click.option("--sample", type=float, help="Thin out words above this share of the corpus; 0 keeps all.")
@click.option("--epochs", type=int, help="Passes over the corpus for the word vectors.")
@click.option("--sense-epochs", type=int, help="Further passes, for words and senses together.")
@click.option("--alpha", type=float, help="The first learning rate.")
@click.option("--min-count", type=int, help="Leave out words seen less often.")
@click.option("--delta", type=float, help="Keep the gloss words whose cosine with the lemma is above this.")
@click.option("--margin", type=float, help="S2C and L2R trust a sense whose cosine beats the next by this.")
@click.option(
    "--inventory", metavar="PATH", help="Other senses: a WordNet folder, a glossary table, or wn:LEXICON."
)
@click.option(
    "--labelled",
    multiple=True,
    type=Path,
    help="Also learn from SemCor, the gloss corpus, unified WSD XML or a table of examples. May be repeated.",
)
@table_encoding_option
@click.option(
    "--scorer/--no-scorer",
    default=None,
    help="--scorer trains a new one on any --labelled text; --no-scorer leaves out the method best.",
)
@click.option("--topics", type=int, metavar="K", help="Also learn K topics, and word vectors for each.")
@click.option("--topic-epochs", type=int, help="Passes over each topic's documents.")
@click.option(
    "--independent-topics/--shared-start",
    default=None,
    help="Whether each topic's vectors start at random, or from the global ones.",
)
@click.option("--top-topics", type=int, metavar="P", help="How many topics a word's vector is mixed from.")
@click.option("--topic-context", type=one_of(TOPIC_CONTEXTS), help="What decides the topics of a word.")
@click.option("--context-weight", type=float, help="The length of the experts' context vector; 0 for none.")
@click.option("--fallback-weight", type=float, help="The say of the sense vectors in an expert's choice.")
@click.option("--cost", type=float, help="The C of the experts' SVMs.")
@click.option("--syntax", is_flag=True, default=None, help="Give the experts spaCy's syntactic relations.")
@click.option(
    "--vectors", type=Path, metavar="FILE", help="Start from the word vectors in this word2vec file."
)
@click.option("--seed", type=int, help="On one thread, the same seed gives the same model.")
@click.option("--from", "base", metavar="MODEL", help="Adapt this model, such as default, to the corpus.")
@click.option("--resume", is_flag=True, help="Go on from the checkpoint in MODEL, if it holds one.")
@click.option("--checkpoint-minutes", default=10.0, show_default=True, help="The time between checkpoints.")
@threads_option
@scheduler_option
@input_options
@click.option("-q", "--quiet", is_flag=True, help="Show no progress.")
def train(corpus: tuple[Path, ...], output: Path, quiet: bool, **options: Any) -> None:
    """Learn word and sense vectors from files, folders or standard input (-)."""
    try:
        model = training.train(corpus, output, progress=not quiet, **options)
    except (KeyboardInterrupt, SystemExit) as stop:
        if (output / storage.CHECKPOINT_FOLDER).exists():
            click.echo("Stopped. The same command with --resume goes on from here.", err=True)
            if isinstance(stop, KeyboardInterrupt):
                raise SystemExit(1) from None  # click would add "Aborted!"
        raise
    if not quiet:
        click.echo(f"Saved {len(model.words.vocabulary):,} words at {output}.", err=True)

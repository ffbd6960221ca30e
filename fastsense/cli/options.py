"""Options that several commands share."""

from collections.abc import Callable
from functools import reduce
from typing import Any, TypeVar

import click

from fastsense.model import METHODS, Model
from fastsense.text.options import DOCUMENT_UNITS, INPUT_FORMATS

Command = TypeVar("Command", bound=Callable[..., Any])


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


def check_backoff(model: Model, method: str | None, backoff: bool) -> None:
    if not backoff and (method or model.methods[0]) not in ("s2c", "l2r"):
        raise click.UsageError("--no-backoff is for --method s2c or --method l2r. Add one of them.")


def one_of(choices: Any) -> click.Choice[str]:
    return click.Choice(list(choices), case_sensitive=False)


model_option = click.option(
    "-m", "--model", "model_path", metavar="MODEL", help="A model folder. Default: the bundled one."
)
threads_option = click.option("--threads", type=int, help="Default: every core that this process may use.")
scheduler_option = click.option(
    "--scheduler",
    "client",
    metavar="ADDRESS",
    help="Share the work among the workers of this Dask scheduler.",
)
topic_option = click.option(
    "--topic", type=int, metavar="N", help="Use this topic's word vectors; see `info`."
)
table_encoding_option = click.option(
    "--table-encoding", default="utf-8", show_default=True, help="That of a glossary or a table of examples."
)
method_options = together(
    click.option("--method", type=one_of(METHODS), help="Default: the best that the model holds."),
    click.option(
        "--backoff/--no-backoff",
        default=True,
        help="Whether s2c and l2r take the first sense when the margin test fails. Default: they do.",
    ),
)
# Their names are the fields of InputOptions.
input_options = together(
    click.option("--input-format", type=one_of(INPUT_FORMATS), help="Default: each file's name decides."),
    click.option(
        "--documents", type=one_of(DOCUMENT_UNITS), default="file", help="What a document of plain text is."
    ),
    click.option("--pretokenized", is_flag=True, help="One sentence a line; tokens are taken as they are."),
    click.option("--field", default="text", show_default=True, help="Where a record keeps its text."),
    click.option("--encoding", default="utf-8", show_default=True, help="That of the documents."),
)

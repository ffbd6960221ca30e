import os
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from fastsense.cli.options import (
    check_backoff,
    input_options,
    method_options,
    model_option,
    one_of,
    scheduler_option,
    table_encoding_option,
    threads_option,
)
from fastsense.cli.outputs import check_output
from fastsense.common.files import replacing
from fastsense.saving import load
from fastsense.tagging.formats import FORMATS
from fastsense.tagging.page import PAGE_TOP
from fastsense.text.sources import InputOptions, read_blocks, read_texts

ENDINGS = {f".{name}": name for name in FORMATS} | {".json": "jsonl", ".ndjson": "jsonl", ".htm": "html"}


@click.command()
@click.argument("files", nargs=-1, type=Path, metavar="[FILE... | -]")
@click.option("--text", help="Tag this text instead of files.")
@model_option
@click.option("--glossary", type=Path, metavar="TABLE", help="Also tag the terms in this CSV or TSV file.")
@table_encoding_option
@method_options
@click.option("--format", "form", type=one_of(FORMATS), help="Default: OUT's ending, or else table.")
@click.option(
    "--top", type=int, metavar="K", help=f"The K best senses of each word. Default: 1; in html {PAGE_TOP}."
)
@click.option("--min-score", default=0.0, help="Leave out the words whose best sense scores less.")
@click.option("-o", "--output", type=Path, metavar="OUT", help="Default: standard output.")
@threads_option
@scheduler_option
@input_options
def tag(
    files: tuple[Path, ...],
    text: str | None,
    model_path: str | None,
    glossary: Path | None,
    table_encoding: str,
    method: str | None,
    backoff: bool,
    form: str | None,
    top: int | None,
    min_score: float,
    output: Path | None,
    threads: int | None,
    client: str | None,
    **reading: Any,
) -> None:
    """Tell the sense of each word in files, folders or standard input."""
    options = InputOptions(**reading)
    if text is not None and files:
        raise click.UsageError("Give either --text or files, not both.")
    if text is None and not files and sys.stdin.isatty():
        raise click.UsageError("Give files to tag, --text, or - for standard input.")
    # Unlike `Path.exists`, this takes a name of any length.
    if len(files) == 1 and " " in str(files[0]) and not os.access(files[0], os.F_OK):
        raise click.UsageError(
            f"There is no file {str(files[0])[:60]!r}. To tag a text, give it with --text."
        )
    if text is None:
        files = files or (Path("-"),)
    else:
        options.check_no_files()
    output = None if str(output) == "-" else output
    if output:
        check_output(output, (*files, glossary) if glossary else files)
    form = form or _format_of(output)
    if top is None:
        top = PAGE_TOP if form == "html" else 1
    model = load(model_path)
    if glossary:
        model = model.with_glossary(glossary, table_encoding=table_encoding)
    check_backoff(model, method, backoff)
    tagger = model.tagger(method, backoff, top, min_score, client)
    blocks = (
        read_blocks(files, options, threads) if text is None else read_texts([text], options.pretokenized)
    )
    with replacing(output) if output else nullcontext(sys.stdout.buffer) as stream:
        for chunk in FORMATS[form](tagger, blocks, threads):
            stream.write(chunk)
        stream.flush()


def _format_of(output: Path | None) -> str:
    for ending in reversed([ending.lower() for ending in output.suffixes] if output else []):
        if ending in (".csv", ".tsv", ".xlsx"):
            raise click.UsageError(
                f"There is no output format {ending[1:]}. Choose one with --format: {', '.join(FORMATS)}."
            )
        if ending in ENDINGS:
            return ENDINGS[ending]
    return "table"

"""Keeps `-o` from destroying something that is not an earlier output."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import click

from fastsense import storage
from fastsense.text.readers.files import KEY_FILE_ENDING


def check_output(output: Path, inputs: Iterable[Path] = ()) -> None:
    target = output.resolve()
    for path in inputs:
        if path.is_dir() and target.is_relative_to(path.resolve()):
            raise click.UsageError(
                f"{output} is inside the input folder {path}. Choose an output outside it."
            )
        if output.is_file() and _is_read_from(path, output):
            raise click.UsageError(f"{output} is also the input. Choose another output.")
    if not output.is_file():
        return
    if target.name.lower().endswith(KEY_FILE_ENDING):
        raise click.UsageError(f"{output} holds a benchmark's right answers. Choose another output.")
    if storage.belongs_to_model(target):
        raise click.UsageError(f"{output} is part of a model. Choose another output.")


def _is_read_from(path: Path, output: Path) -> bool:
    with suppress(OSError):  # the reader reports a missing input, and standard input may be no file at all
        return os.path.samestat(
            output.stat(), os.fstat(sys.stdin.fileno()) if str(path) == "-" else path.stat()
        )
    return False

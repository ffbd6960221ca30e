"""The `fastsense` command: argument parsing and printing only."""

import importlib
from typing import Any

import click

from fastsense.errors import FastsenseError
from fastsense.version import VERSION

COMMANDS = ("tag", "train", "glossary", "evaluate", "similar", "export", "download", "info")


class Commands(click.Group):
    """Imports only the command that runs, and turns a user's mistake into one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            path = error.ctx.command_path if error.ctx else ctx.command_path
            raise click.UsageError(f"{error.format_message()} See `{path} --help`.") from None
        except FastsenseError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}.") from None
        except MemoryError:
            raise click.ClickException(
                "Out of memory. Lower --dim or --threads, or raise --min-count."
            ) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="fastsense")
def main() -> None:
    """Learns word and sense vectors, and tells which sense a word has in context."""

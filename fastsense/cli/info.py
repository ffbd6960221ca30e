import json
from typing import Any

import click

from fastsense.cli.options import model_option
from fastsense.saving import load
from fastsense.tagging.printable import printable


@click.command()
@model_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def info(model_path: str | None, as_json: bool) -> None:
    """Show what a model holds, how it was made, and which instruction set runs."""
    facts = load(model_path).info()
    click.echo(json.dumps(facts, indent=2) if as_json else "\n".join(_lines(facts, "")))


def _lines(facts: dict[str, Any], indent: str) -> list[str]:
    lines = []
    for name, value in facts.items():
        label = f"{indent}{printable(name).replace('_', ' ')}"
        if isinstance(value, dict):
            lines += [label, *_lines(value, indent + "  ")]
        elif name == "topics" and not indent:
            lines += [f"{label:6} {'documents':>10} {'vectors':>10}  top words", *map(_topic, value)]
        else:
            lines.append(f"{label:21} {_shown(value)}")
    return lines


def _topic(facts: dict[str, Any]) -> str:
    return f"{facts['topic']:6} {facts['documents']:10,} {facts['vectors']:10,}  {_shown(facts['words'])}"


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    if value is None:
        return "default"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:.4g}"
    return printable(str(value))

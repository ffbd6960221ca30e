"""Key files: the senses of instances, one instance a line."""

from pathlib import Path
from typing import TypeAlias

from fastsense.text.annotated.files import read_text

Keys: TypeAlias = dict[str, tuple[str, ...]]


def read_keys(path: Path) -> Keys:
    """Each id with its keys, in the file's order. As in the official scorer, an id's lines add up.

    A line is `id key...`, or Senseval's `document id key... !! comment`.
    """
    keys: dict[str, list[str]] = {}
    for line in read_text(path).splitlines():
        fields = line.partition("!!")[0].split()
        if len(fields) > 1 and fields[1].startswith(f"{fields[0]}.") and "%" not in fields[1]:
            del fields[0]
        if fields:
            keys.setdefault(fields[0], []).extend(fields[1:])
    return {name: tuple(dict.fromkeys(given)) for name, given in keys.items()}

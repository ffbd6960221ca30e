"""The user's text on one line, without the control characters that a terminal would obey."""

from fastsense.common.strings import Strings
from fastsense.text.blocks import Documents

_UNUSUAL = bytes([*range(ord(" ")), *range(ord("~") + 1, 256)])


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(filter(str.isprintable, " ".join(text.split())))


def printables(strings: Strings) -> Strings:
    """`printable` for each. Only those with bytes outside printable ASCII need a look."""
    doubtful = strings.holding(_UNUSUAL)
    texts = strings.take(doubtful)
    if "".join(texts).isprintable():
        return strings
    return strings.replaced(doubtful, Strings.of(map(printable, texts)))


def document_names(documents: Documents) -> Strings:
    return printables(Strings.of(map(str, documents.ids())))

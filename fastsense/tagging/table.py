"""The table that people read in a terminal."""

import shutil
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

from fastsense.inventory.definitions import describe
from fastsense.tagging.results import Alternative, Sense, senses_of
from fastsense.tagging.tagger import Tagged, Tagger
from fastsense.text.blocks import Block

WORD_COLUMN = 14
NAMES_WIDTH = 38  # the word and the synset together


def table(tagger: Tagger, blocks: Iterable[Block], threads: int | None) -> Iterator[bytes]:
    """For people: one line a span, with as much of the definition as the terminal has room for."""
    room = max(shutil.get_terminal_size().columns - NAMES_WIDTH - len(" score  "), 1)
    meaning = cache(lambda sense: printable(describe(tagger.full_inventory, sense)))

    def line(word: str, synset: str, score: str, definition: str) -> str:
        names = f"{word:{WORD_COLUMN}} {synset}"
        if len(names) > NAMES_WIDTH:  # the other columns stay in line
            names += "\n" + " " * NAMES_WIDTH
        cut = definition if len(definition) <= room else f"{definition[: room - 1]}…"
        return f"{names:{NAMES_WIDTH}} {score:>5}  {cut}"

    def rows(tagged: Tagged) -> Iterator[str]:
        for sense, ranked in zip(senses_of(tagged), tagged.senses.tolist(), strict=True):
            words = [printable(sense.text)] + [""] * len(sense.alternatives)
            choices: list[Sense | Alternative] = [sense, *sense.alternatives]
            yield "\n".join(
                line(word, printable(choice.synset), f"{choice.score:.2f}", meaning(sense_id))
                for word, choice, sense_id in zip(words, choices, ranked, strict=False)
            )

    lines = [line("word", "synset", "score", "meaning")]
    for number, tagged in enumerate(tagger.map(lambda tagged: tagged, blocks, threads)):
        documents, spans = tagged.documents, list(rows(tagged))
        titled = not documents.offset and (number > 0 or len(documents) > 1)
        for name, (start, end) in zip(documents.ids(), pairwise(tagged.document_starts), strict=True):
            lines += [f"# {printable(str(name))}"] * titled + spans[start:end]
        yield "".join(f"{text}\n" for text in lines).encode()
        lines = []


def printable(text: str) -> str:
    """The user's text on one line, without the control characters that a terminal would obey."""
    return text if text.isprintable() else "".join(filter(str.isprintable, " ".join(text.split())))

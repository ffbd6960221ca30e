"""The BNC, Sports and Finance samples of Koeling, McCarthy and Carroll (2005): one noun a sentence."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from fastsense.errors import InputError
from fastsense.text.annotated.document import Document, Word
from fastsense.text.annotated.files import read_text
from fastsense.text.tokens import Tag

_VOTE = re.compile(r"\|\s*(\S+)\s*\|\s*(\S+)\s*\|")
_SENTENCE = re.compile(r"(\S+)\s+(\S+) \? (\d+) (.*)")


def read(folder: Path, domain: str) -> Iterator[Document]:
    """The sentences of one domain on whose sense the annotators' vote is clear, each as a document."""
    gold = _winners(folder / "gold_standard_clean.txt")
    for path in sorted(folder.glob("Annotated_Sentences/*/*.pp")):
        for line in read_text(path, "latin-1").split("\n"):
            fields = _SENTENCE.match(line)
            if not fields or fields[1] not in gold or f".{domain}." not in fields[1].lower():
                continue
            name, lemma, target = fields[1], fields[2], int(fields[3])
            # Dashes still carry a tagger's guess: --_NN1
            words = [Word("--" if text.startswith("--_") else text) for text in fields[4].split()]
            if target >= len(words):
                raise InputError(f"{path}: {name} has no word {target}. Unpack the data again.")
            words[target] = Word(words[target].text, Tag.NOUN, lemma, name, (gold.pop(name),))
            yield Document(name, [words])


def _winners(path: Path) -> dict[str, str]:
    """Each item's most chosen label. Ties are left out, and so are wins for "unclear" or a double key."""
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, label in _VOTE.findall(read_text(path, "latin-1")):
        votes[name][label] += 1
    winners = {}
    for name, counts in votes.items():
        (label, most), *others = counts.most_common(2)
        if "%" in label and "__" not in label and all(count < most for _, count in others):
            winners[name] = label
    return winners

"""Word vectors that were trained elsewhere, from which a run can start."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from fastsense.common.arrays import Floats, Ids
from fastsense.common.memory import usable_bytes
from fastsense.common.strings import Strings
from fastsense.embedding.skipgram import MAX_WEIGHT
from fastsense.embedding.words import Vocabulary, WordVectors
from fastsense.errors import InputError, SettingsError, TrainingError
from fastsense.training.checkpoints import checksum

HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*(\d{1,18})\s+(\d{1,18})\s*\n")
CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
SAMPLE_BYTES = 1 << 16
BINARY_SHARE = 0.01  # a tenth of the bytes of floats are control codes; text has few, inside odd words


@dataclass(frozen=True, eq=False)
class Pretrained:
    words: Strings  # in the file's order, which is by frequency
    vectors: Floats

    @classmethod
    def read(cls, path: Path) -> Self:
        """word2vec's text or binary format, or text without the first line, as GloVe writes it."""
        if not path.is_file():
            raise InputError(f"There is no file of vectors at {path}.")
        try:
            keyed = _load(path)
        except InputError:
            raise
        except Exception as error:  # each decompressor has errors of its own
            raise InputError(
                f"{path} is not a whole word2vec file ({str(error)[:100]}).\n"
                "It needs a word and its numbers on each line, with spaces between; or the binary format."
            ) from error
        vectors = keyed.vectors[: len(keyed.key_to_index)]  # a repeated word leaves a row unused
        if not vectors.size or not -MAX_WEIGHT < vectors.min() <= vectors.max() < MAX_WEIGHT:
            raise InputError(f"{path} must hold vectors of finite numbers below {MAX_WEIGHT:,.0f} in size.")
        return cls(Strings.of(keyed.key_to_index), vectors)

    def dim(self, asked: int | None) -> int:
        found = int(self.vectors.shape[1])
        if asked not in (None, found):
            raise SettingsError(f"dim is {asked}, but the starting vectors have {found}. Leave out dim.")
        return found

    @property
    def checksum(self) -> str:
        return checksum(self.words.data, self.vectors)

    def starting_rows(self, vocabulary: Vocabulary, seed: int) -> Floats:
        """Each word's vector, or else a small random one."""
        rows = self._rows_of(vocabulary.strings)
        if (rows < 0).all():
            raise TrainingError(
                f"The starting vectors are for words such as {self.words[0][:40]!r}, and for none that "
                "the corpus has min_count times. Give vectors for this corpus's words."
            )
        start: Floats = self.vectors[rows]
        shape = np.count_nonzero(rows < 0), start.shape[1]
        start[rows < 0] = (np.random.default_rng(seed).random(shape, np.float32) - 0.5) / shape[1]
        return start

    def added_to(self, trained: WordVectors, cased: bool) -> WordVectors:
        """The trained words, then the file's others, untouched. A small corpus lacks most gloss words."""
        known, words = trained.vocabulary, self.words if cased else self.words.lowered
        is_first = words.find_all(words) == np.arange(len(words))
        extra = words.subset(np.flatnonzero(is_first & (known.strings.find_all(words) < 0)))
        counts = np.concatenate([known.counts, np.ones(len(extra), np.int64)])
        vectors = np.concatenate([trained.vectors, self.vectors[self._rows_of(extra)]])
        return WordVectors(Vocabulary(Strings.of([*known.strings, *extra]), counts), vectors)

    def _rows_of(self, words: Strings) -> Ids:
        """As each is written, or else in any letter case."""
        exact = self.words.find_all(words)
        return np.where(exact >= 0, exact, self.words.lowered.find_all(words.lowered))


def _load(path: Path) -> Any:
    from gensim.models import KeyedVectors
    from smart_open import open as open_any

    name = str(path.absolute())  # so that it cannot be taken for a URL
    with open_any(name, "rb") as file:
        sample = file.read(SAMPLE_BYTES)
    header = HEADER.match(sample)
    if header and int(header[1]) * (4 * int(header[2]) + 8) > usable_bytes():
        raise InputError(f"The {int(header[1]):,} vectors of {path} do not fit in memory. Give fewer.")
    is_binary = bool(header) and len(CONTROL_BYTE.findall(sample)) > BINARY_SHARE * len(sample)
    limit = None
    if not is_binary:
        with open_any(name, "rb") as file:
            limit = _count_rows(file, header)
    # word2vec.c cuts long words inside a character.
    return KeyedVectors.load_word2vec_format(
        name,
        binary=is_binary,
        no_header=not header,
        limit=limit,
        encoding="utf-8-sig",
        unicode_errors="replace",
    )


def _count_rows(lines: Iterable[bytes], header: re.Match[bytes] | None) -> int:
    """gensim trips over empty last lines, skips rows past the count, and fills a row with one number."""
    rows, dim = 0, int(header[2]) if header else None
    for number, line in enumerate(lines, 1):
        if line.isspace() or (header and number == 1):
            continue
        numbers = line.rstrip().count(b" ")
        dim = dim or numbers
        if not numbers or numbers != dim:
            raise ValueError(f"line {number} has {numbers} spaces, not {dim or 'one for each number'}")
        rows += 1
    if header and rows != int(header[1]):
        raise ValueError(f"its first line announces {int(header[1]):,} words, and {rows:,} follow")
    return rows

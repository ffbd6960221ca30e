"""Gathers what a reader finds into documents, in bounded memory."""

from fastsense.errors import InputError
from fastsense.text.annotated.document import Document, Word

MAX_SENTENCE_BYTES = 2**23  # of the file, with all its markup


def check_unfinished(name: str, size: int) -> None:
    if size > MAX_SENTENCE_BYTES:
        raise InputError(
            f"{name} goes on for over {MAX_SENTENCE_BYTES >> 20} MB without a new sentence. "
            "Mark its sentences, or name its form with --input-format."
        )


class Collector:
    def __init__(self, name: str, piece_words: int | None) -> None:
        """With `piece_words`, a long document is cut after the sentence that reaches so many words."""
        self.name, self.piece_words = name, piece_words
        self.document: Document | None = None
        self.opened = 0  # documents so far
        self._words = self._unfinished_bytes = 0
        self._finished: list[Document] = []

    def open(self, document: Document) -> None:
        self.close()
        self.document = document
        self.opened += 1

    def close(self) -> None:
        if self.document:
            self._finished.append(self.document)
        self.document, self._words, self._unfinished_bytes = None, 0, 0

    def new_sentence(self) -> list[Word]:
        assert self.document
        sentences = self.document.sentences
        self._words += max(len(sentences[-1]), 1) if sentences else 0
        self._unfinished_bytes = 0
        if self.piece_words and self._words >= self.piece_words:
            self._finished.append(self.document._replace(continues=True))
            self.document, self._words = self.document._replace(sentences=[]), 0
        self.document.sentences.append([])
        return self.document.sentences[-1]

    def take(self, bytes_read: int) -> list[Document]:
        """The documents and pieces that this much more of the file has completed."""
        check_unfinished(self.name, self._unfinished_bytes)
        self._unfinished_bytes += bytes_read
        finished, self._finished = self._finished, []
        return finished

"""The XML of the unified WSD evaluation framework (Raganato and others, 2017), and of SemEval-2007 task 7."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path
from xml.parsers import expat

from fastsense.errors import InputError
from fastsense.text.annotated.collector import Collector
from fastsense.text.annotated.document import Document, Word
from fastsense.text.annotated.files import as_file, read_chunks
from fastsense.text.annotated.keys import Keys, read_keys
from fastsense.text.annotated.tagsets import AUXILIARIES, tag_named
from fastsense.text.readers.files import KEY_FILE_ENDING
from fastsense.text.readers.stream import Stream
from fastsense.text.tokens import Tag

MAX_DEPTH = 32  # the format itself nests four deep
MAX_IDS_KEPT = 1 << 18  # to find repeats, where memory must stay bounded
_PARENTS = {"text": None, "sentence": "text", "wf": "sentence", "instance": "sentence"}


def set_name(path: Path) -> str:
    """`senseval2` for senseval2.data.xml, compressed or not."""
    return re.sub(r"(\.data)?\.xml(\.\w+)?$", "", path.name, flags=re.IGNORECASE)


def key_file(path: Path) -> Path:
    return path.with_name(f"{set_name(path)}{KEY_FILE_ENDING}")


def read(path: Path) -> Iterator[Document]:
    """The documents of the XML file, without their senses."""
    return _Parser(Collector(as_file(path).name, None), None).read(read_chunks(path))


def read_stream(stream: Stream, piece_words: int | None = None) -> Iterator[Document]:
    """The same. An encoding that the user named overrides the one that the file declares."""
    parser = _Parser(Collector(stream.name, piece_words), "utf-8" if stream.is_transcoded else None)
    return parser.read(iter(lambda: stream.take(len(stream.window())).data.tobytes(), b""))


def read_with_keys(path: Path, key_path: Path | None = None) -> Iterator[Document]:
    """The documents with their senses, which by default are in the key file beside the XML."""
    key_path = key_path or key_file(path)
    if not key_path.exists():
        raise InputError(f"{path} has no key file. Put its senses in {key_path}, as `id sense-key` lines.")
    unused: Keys = read_keys(key_path)
    for document in read(path):
        for sentence in document.sentences:
            sentence[:] = [
                word._replace(keys=unused.pop(word.id, ())) if word.id else word for word in sentence
            ]
        yield document
    if unused:
        raise InputError(
            f"{key_path} has ids that {path.name} lacks, such as {next(iter(unused))[:60]!r}. "
            "Each line must be an instance's id, a space and its sense keys."
        )


class _Parser:
    def __init__(self, collector: Collector, encoding: str | None) -> None:
        self.collector, self.path = collector, collector.name
        self.parents: list[str | None] = [None]  # for each open element, the nearest that the format knows
        self.attributes: dict[str, str] = {}  # of the word that is open
        self.characters: list[str] = []
        self.sentence: list[Word] = []
        self.instance_ids: set[str] = set()
        self.expat = expat.ParserCreate(encoding)
        self.expat.buffer_text = True
        self.expat.StartElementHandler = self.start
        self.expat.EndElementHandler = self.end
        self.expat.CharacterDataHandler = self.characters.append
        self.expat.EntityDeclHandler = self.refuse_entity

    def read(self, blocks: Iterable[bytes]) -> Iterator[Document]:
        return chain.from_iterable(map(self.feed, chain(blocks, [b""])))

    def feed(self, block: bytes) -> list[Document]:
        """The documents that the block completes. An empty block ends the file."""
        try:
            self.expat.Parse(block, not block)
        except InputError:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:  # the last two: its declared encoding
            raise InputError(
                f"{self.path} is not well-formed XML ({error}). Mend it, and save it as UTF-8."
            ) from error
        if not block and not self.collector.opened:
            raise InputError(f"{self.path} is not unified WSD XML: it has no <text> element.")
        finished = self.collector.take(len(block))
        if self.collector.piece_words and len(self.instance_ids) > MAX_IDS_KEPT:
            self.instance_ids.clear()
        return finished

    def fault(self, message: str) -> InputError:
        return InputError(f"{self.path}, line {self.expat.CurrentLineNumber}: {message}")

    def refuse_entity(self, name: str, *_: object) -> None:
        raise self.fault(f"it declares the entity {name}, and those are not read. Write its text out.")

    def start(self, name: str, attributes: dict[str, str]) -> None:
        parent = self.parents[-1]
        if len(self.parents) > MAX_DEPTH:
            raise self.fault(f"elements nest more than {MAX_DEPTH} deep. Is this unified WSD XML?")
        if name not in _PARENTS:
            self.parents.append(parent)
            return
        if parent != _PARENTS[name]:
            raise self.fault(f"<{name}> belongs directly in <{_PARENTS[name] or 'corpus'}>.")
        self.parents.append(name)
        if parent == "sentence":
            self.add_bare_words()
            self.attributes = attributes
        elif name == "sentence":
            self.characters.clear()
            self.sentence = self.collector.new_sentence()
        else:
            self.collector.open(Document(attributes.get("id", f"d{self.collector.opened:03}"), []))

    def end(self, name: str) -> None:
        self.parents.pop()
        if name in ("wf", "instance"):
            self.add_word(name == "instance")
        elif name == "sentence":
            self.add_bare_words()
        elif name == "text":
            self.collector.close()

    def add_bare_words(self) -> None:
        """Task 7 leaves all but its targets as plain text."""
        if texts := "".join(self.characters).split():
            self.sentence.extend(map(Word, texts))
        self.characters.clear()

    def add_word(self, is_instance: bool) -> None:
        attribute = self.attributes.get
        word = _word("".join(self.characters), attribute("pos", ""), attribute("lemma", ""), is_instance)
        self.characters.clear()
        if is_instance:
            instance = attribute("id", "").strip()
            if not instance or not word.text:
                raise self.fault("an <instance> needs an id and a word.")
            if instance in self.instance_ids:
                raise self.fault(f"two instances have the id {instance!r}. Give each its own.")
            self.instance_ids.add(instance)
            word = Word(word.text, word.tag, word.lemma, instance)
        if word.text:
            self.sentence.append(word)


@lru_cache(1 << 16)
def _word(content: str, pos: str, lemma: str, is_instance: bool) -> Word:
    text = " ".join(content.split())
    tag = tag_named(pos.strip()) if pos.strip() else None
    if is_instance and tag is Tag.PROPN:
        tag = Tag.NOUN  # so that its own lemma counts, with all its senses
    elif not is_instance and _is_undecided(text, tag):
        tag = None
    return Word(text, tag, lemma)


def _is_undecided(text: str, tag: Tag | None) -> bool:
    """The format's tags do not tell names from nouns, or auxiliaries from verbs. Our tagger will."""
    return text[:1].isupper() if tag is Tag.NOUN else tag is Tag.VERB and text.lower() in AUXILIARIES

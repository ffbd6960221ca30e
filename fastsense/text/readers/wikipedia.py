"""A Wikipedia XML dump. Redirects and pages that are not articles are left out."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from xml.parsers import expat

from fastsense._native.dumps import wiki_prose
from fastsense.common.strings import Strings
from fastsense.errors import InputError
from fastsense.text.blocks import BLOCK_BYTES, DOCUMENT_OVERHEAD, Block, Documents, Record, joined
from fastsense.text.options import InputOptions
from fastsense.text.readers.stream import Stream

MAX_DEPTH = 64  # a dump has 5 levels
MAX_PAGE_BYTES = 2**25  # Wikipedia allows 2 MB of text, which XML's escapes make longer

FIELDS = {
    ("page", "id"),
    ("page", "ns"),
    ("page", "redirect"),
    ("revision", "text"),
    ("namespaces", "namespace"),
}
FILES, CATEGORIES = "6", "14"  # the keys of these namespaces, whose English names hold in every language
NAMESPACES = {FILES: ("File", "Image"), CATEGORIES: ("Category",)}


def read(stream: Stream, options: InputOptions) -> Iterator[Block | Record]:
    """Only the XML is read here. The markup is removed when a block is read, on any thread."""
    dump = _Dump(stream.name)

    def block(pages: list[Record]) -> Block:
        return Block(partial(_prose, pages, options.pretokenized, dump.namespaces))

    waiting: list[Record] = []
    size = 0
    for page in dump.articles(stream):
        size += len(page.utf8) + DOCUMENT_OVERHEAD
        if waiting and size > BLOCK_BYTES:
            yield block(waiting)
            waiting, size = [], len(page.utf8)
        if len(page.utf8) > BLOCK_BYTES:  # its prose may have to be cut into pieces
            yield Record(page.id, block([page]).read().texts()[0].encode())
            size = 0
        else:
            waiting.append(page)
    if waiting:
        yield block(waiting)


def _prose(pages: list[Record], pretokenized: bool, namespaces: dict[str, tuple[str, ...]]) -> Documents:
    markup = joined(pages, pretokenized).read()
    files, categories = (
        Strings.of(spelt for name in namespaces[key] for spelt in (name, name.lower(), name.upper()))
        for key in (FILES, CATEGORIES)
    )
    utf8, bounds = wiki_prose(markup.utf8, markup.bounds, *_entities(), files, categories)
    return replace(markup, utf8=utf8, bounds=bounds)


@cache
def _entities() -> tuple[Strings, Strings]:
    from html.entities import name2codepoint

    return Strings.of([*name2codepoint, "apos"]), Strings.of([*map(chr, name2codepoint.values()), "'"])


class _Dump:
    def __init__(self, name: str) -> None:
        self.name = name
        self.path: list[str] = []
        self.page: dict[str, list[str]] = {}
        self.pages: list[Record] = []
        self.namespaces = NAMESPACES
        self.namespace_key = ""
        self.unfinished_bytes = 0
        self.parser = expat.ParserCreate("utf-8")
        self.parser.buffer_text, self.parser.buffer_size = True, 2**16
        self.parser.StartElementHandler, self.parser.EndElementHandler = self.start, self.end
        self.parser.EntityDeclHandler = self.entity

    def fault(self, cause: str) -> InputError:
        return InputError(f"{self.name}, line {self.parser.CurrentLineNumber}: {cause}")

    def articles(self, stream: Stream) -> Iterator[Record]:
        """Each with its markup."""
        while len(stream.window()):
            yield from self.feed(stream.take_characters().checked().tobytes())
        yield from self.feed(b"")

    def feed(self, data: bytes) -> list[Record]:
        """The articles that this much more of the file completes. No data marks the end."""
        self.unfinished_bytes += len(data)
        try:
            self.parser.Parse(data, not data)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            raise self.fault(f"this is not well-formed XML ({cause}). Is the file cut short?") from None
        if self.unfinished_bytes > MAX_PAGE_BYTES:
            raise self.fault(f"a page is over {MAX_PAGE_BYTES >> 20} MB. Is this a Wikipedia dump?")
        pages, self.pages = self.pages, []
        return pages

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self.path and tag != "mediawiki":
            raise self.fault(f"a Wikipedia dump starts with <mediawiki>, not <{tag}>. Check --input-format.")
        if len(self.path) == MAX_DEPTH:
            raise self.fault(f"the XML is nested over {MAX_DEPTH} deep. Is this a Wikipedia dump?")
        if self.path and (self.path[-1], tag) in FIELDS:
            self.page[tag] = []  # of several revisions, the last one stays
            self.parser.CharacterDataHandler = self.page[tag].append
            self.namespace_key = attributes.get("key", "")
        self.path.append(tag)

    def end(self, tag: str) -> None:
        self.path.pop()
        self.parser.CharacterDataHandler = None
        if tag == "namespace" and (key := self.namespace_key) in NAMESPACES:
            self.namespaces = self.namespaces | {key: (*NAMESPACES[key], "".join(self.page.pop(tag, ())))}
        if tag in ("page", "revision"):
            self.unfinished_bytes = 0
        if tag == "page":
            page, self.page = {name: "".join(parts) for name, parts in self.page.items()}, {}
            if page.get("ns", "0").strip() == "0" and "redirect" not in page:
                self.pages.append(Record(page.get("id", "").strip(), page.get("text", "").encode()))

    def entity(self, *declaration: object) -> None:
        raise self.fault("the XML declares an entity, which no Wikipedia dump does.")

"""A Wikipedia XML dump. Redirects and pages that are not articles are left out."""

import re
from collections.abc import Iterator
from xml.parsers import expat

from fastsense.errors import InputError
from fastsense.text.blocks import Record
from fastsense.text.options import InputOptions
from fastsense.text.readers.stream import Stream

MAX_DEPTH = 64  # a dump has 5 levels
MAX_PAGE_BYTES = 2**25  # Wikipedia allows 2 MB of text, which XML's escapes make longer

FIELDS = {("page", "id"), ("page", "ns"), ("page", "redirect"), ("revision", "text")}
# gensim keeps the marks of emphasis, lists and headings.
LEFTOVERS = re.compile(r"''+|^[*#:;]+", re.MULTILINE)
HEADING = re.compile(r"^=+|(?<!=)=++[ \t]*+$", re.MULTILINE)


def read(stream: Stream, options: InputOptions) -> Iterator[Record]:
    dump = _Dump(stream.name)
    while len(stream.window()):
        yield from dump.feed(stream.take_characters().checked().tobytes())
    yield from dump.feed(b"")


def _plain_text(markup: str) -> str:
    from gensim.corpora.wikicorpus import filter_wiki

    return LEFTOVERS.sub("", HEADING.sub("\n", filter_wiki(markup))).strip()


class _Dump:
    def __init__(self, name: str) -> None:
        self.name = name
        self.path: list[str] = []
        self.page: dict[str, list[str]] = {}
        self.field: list[str] | None = None
        self.pages: list[tuple[str, str]] = []
        self.unfinished_bytes = 0
        self.parser = expat.ParserCreate("utf-8")
        self.parser.buffer_text = True
        self.parser.StartElementHandler, self.parser.EndElementHandler = self.start, self.end
        self.parser.CharacterDataHandler = self.characters
        self.parser.EntityDeclHandler = self.entity

    def fault(self, cause: str) -> InputError:
        return InputError(f"{self.name}, line {self.parser.CurrentLineNumber}: {cause}")

    def feed(self, data: bytes) -> Iterator[Record]:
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
        return (Record(page_id, _plain_text(markup).encode(errors="replace")) for page_id, markup in pages)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self.path and tag != "mediawiki":
            raise self.fault(f"a Wikipedia dump starts with <mediawiki>, not <{tag}>. Check --input-format.")
        if len(self.path) == MAX_DEPTH:
            raise self.fault(f"the XML is nested over {MAX_DEPTH} deep. Is this a Wikipedia dump?")
        if self.path and (self.path[-1], tag) in FIELDS:
            self.field = self.page[tag] = []  # of several revisions, the last one stays
        self.path.append(tag)

    def characters(self, text: str) -> None:
        if self.field is not None:
            self.field.append(text)

    def end(self, tag: str) -> None:
        self.path.pop()
        self.field = None
        if tag in ("page", "revision"):
            self.unfinished_bytes = 0
        if tag == "page":
            page, self.page = {name: "".join(parts) for name, parts in self.page.items()}, {}
            if page.get("ns", "0").strip() == "0" and "redirect" not in page:
                self.pages.append((page.get("id", "").strip(), page.get("text", "")))

    def entity(self, *declaration: object) -> None:
        raise self.fault("the XML declares an entity, which no Wikipedia dump does.")

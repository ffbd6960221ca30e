"""One self-contained web page, written as the text is tagged. Its style and script are in data/page/."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import orjson

from fastsense.common.arrays import Ids
from fastsense.common.strings import Strings
from fastsense.inventory.definitions import describe_all
from fastsense.inventory.inventory import Inventory
from fastsense.tagging.columns import (
    Picks,
    decimals,
    either,
    grouped,
    numerals,
    side_by_side,
    spans_of,
    spread,
    written,
)
from fastsense.tagging.printable import document_names
from fastsense.tagging.tagger import Tagged, Tagger
from fastsense.text.blocks import Block

PAGE_TOP = 4  # senses of each word, unless the user asks for another number
UNSURE = 0.5  # a word whose best sense scores less is drawn differently
ASSETS = Path(__file__).parents[1] / "data" / "page"

# No UTF-8 holds this byte. It stands for our own "<" until every "<" of the user's has been escaped.
_OPEN = b"\xff"
_ESCAPES = {b"&": b"&amp;", b"<": b"&lt;", _OPEN: b"<"}
_SPANS = Strings.of_bytes(
    [
        b'%bspan tabindex=0 class="%c%b" data-senses="' % (_OPEN, pos, doubt)
        for doubt in (b"", b" u")
        for pos in b"nvar"
    ]
)


def page(tagger: Tagger, blocks: Iterable[Block], threads: int | None) -> Iterator[bytes]:
    described = np.zeros(len(tagger.full_inventory.sense_synsets), np.bool_)
    head = _head()  # held back, so that input that cannot be read gives a message and no half page
    for text, senses in tagger.map(_render, blocks, threads):
        new = senses[~described[senses]]
        described[new] = True
        yield head + _glossary(tagger.full_inventory, new) + text
        head = b""
    yield head + b"</main>\n</body>\n</html>\n"


def _head() -> bytes:
    """The page's policy lets nothing load, and nothing run but its own script."""
    from base64 import b64encode
    from hashlib import sha256

    head, style, script = (
        (ASSETS / name).read_text("utf-8") for name in ("head.html", "page.css", "page.js")
    )
    digest = b64encode(sha256(script.encode()).digest()).decode()
    return head.format(style=style, script=script, digest=digest).encode()


def _glossary(inventory: Inventory, senses: Ids) -> bytes:
    """The name, key and meaning of each sense, which the page gives once."""
    names = inventory.synset_names.take(inventory.sense_synsets[senses])
    rows = zip(names, inventory.sense_keys.take(senses), describe_all(inventory, senses), strict=True)
    facts = orjson.dumps(dict(zip(map(str, senses.tolist()), rows, strict=True)))
    return b'<script type="application/json">%b</script>' % facts.replace(b"<", b"\\u003c")


def _render(tagged: Tagged) -> tuple[bytes, Ids]:
    documents, row_starts = tagged.documents, tagged.document_starts
    # Plain text runs from the start of a document, or the end of a span, to the next span or the end.
    edges = np.insert(tagged.byte_spans.ravel(), np.repeat(2 * row_starts, 2)[1:-1], documents.bounds.ravel())
    plain = spans_of(documents.utf8, edges.reshape(-1, 2))
    plain_starts = row_starts + np.arange(len(documents) + 1)
    pieces = len(plain.positions)
    before_rows = np.delete(np.arange(pieces), plain_starts[1:] - 1)
    body = side_by_side(pieces, plain, spread(_spans(tagged), before_rows, pieces))

    opens = np.full(len(documents), documents.offset == 0)
    names = document_names(documents)
    html = written(
        len(documents),
        either(opens, b"%barticle>%bh2>" % (_OPEN, _OPEN)),
        Picks(names, np.where(opens, np.arange(len(names)), -1)),
        either(opens, b"%b/h2>%bp dir=auto>" % (_OPEN, _OPEN)),
        grouped(body, plain_starts),
        b"" if documents.continues else b"%b/p>%b/article>\n" % (_OPEN, _OPEN),
    )
    for character, escape in _ESCAPES.items():
        html = html.replace(character, escape)
    return html, np.flatnonzero(np.bincount(tagged.senses[tagged.senses >= 0])).astype(np.int32)


def _spans(tagged: Tagged) -> Strings:
    inventory, rows = tagged.inventory, len(tagged.senses)
    listed = tagged.senses >= 0
    choices = side_by_side(
        int(listed.sum()),
        either(np.nonzero(listed)[1] > 0, b" "),
        numerals(tagged.senses[listed]),
        b":",
        decimals(tagged.scores[listed], 2),
    )
    pos = inventory.entry_pos[inventory.sense_entries[tagged.senses[:, 0]]]
    return side_by_side(
        rows,
        Picks(_SPANS, pos + 4 * (tagged.scores[:, 0] < UNSURE)),
        grouped(choices, np.append(0, np.cumsum(listed.sum(axis=1)))),
        b'">',
        spans_of(tagged.documents.utf8, tagged.byte_spans),
        _OPEN + b"/span>",
    )

"""The spaCy component. spaCy finds it through an entry point, so `nlp.add_pipe("fastsense")` is enough."""

import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from fastsense import archive
from fastsense.common.caching import cached_property
from fastsense.integrations.spacy_analysis import DocAnalyzer, Word
from fastsense.model import Model
from fastsense.saving import load
from fastsense.tagging.results import Alternative, Sense, make_senses
from fastsense.tagging.tagger import Tagger
from fastsense.text.tokens import Analysis

USER_DATA_KEY = "fastsense"


class SenseTagger:
    """Sets `doc._.senses`, `span._.senses`, `token._.sense` and `token._.synset`."""

    def __init__(self, model_path: str, **options: Any) -> None:
        """`options` are those of `Model.tagger`."""
        self.model_path, self.options = model_path, options
        add_extensions()

    @cached_property
    def _model(self) -> Model:
        """Loaded late: a saved pipeline brings its own copy, and the path need not exist where it runs.

        It is not called `model`, which spaCy would read at once and take for one of its own.
        """
        return load(self.model_path)

    @cached_property
    def tagger(self) -> Tagger:
        return self._model.tagger(**self.options)

    @cached_property
    def _analyzer(self) -> DocAnalyzer:
        return DocAnalyzer(self.tagger)

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate([doc])[0]

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            yield from self._annotate(batch)

    def _annotate(self, docs: list[Doc]) -> list[Doc]:
        by_doc: list[list[Sense]] = [[] for _ in docs]
        for number, sense in _senses(self.tagger, *self._analyzer.analyze(docs)):
            by_doc[number].append(sense)
        for doc, senses in zip(docs, by_doc, strict=True):
            doc.user_data[USER_DATA_KEY] = senses
        return docs

    def to_disk(self, path: str | os.PathLike[str], *, exclude: Iterable[str] = ()) -> None:
        self._model.save(path)

    def from_disk(self, path: str | os.PathLike[str], *, exclude: Iterable[str] = ()) -> Self:
        return self._use(load(path))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return archive.to_bytes(self._model)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._use(archive.from_bytes(data))

    def _use(self, model: Model) -> Self:
        self._model, self.tagger = model, model.tagger(**self.options)
        self._analyzer = DocAnalyzer(self.tagger)
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {"model_path": self.model_path, "options": self.options, "_model": self._model}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        add_extensions()


def _senses(tagger: Tagger, analysis: Analysis, words: list[Word]) -> Iterator[tuple[int, Sense]]:
    """Each with its Doc's place in the batch."""
    analysis, positions, senses, scores = tagger.rank(analysis)
    widths = analysis.widths.tolist()
    runs = [words[first : first + widths[first]] for first in positions.tolist()]
    texts = ["".join([word.text + word.gap for word in run[:-1]]) + run[-1].text for run in runs]
    spans = [run[0].start for run in runs], [run[-1].end for run in runs], texts
    found = make_senses(tagger.full_inventory, spans, senses, scores)
    return zip([run[0].doc for run in runs], found, strict=True)


@Language.factory(
    "fastsense",
    assigns=["doc._.senses", "token._.sense", "token._.synset"],
    default_config={"model": "default", "method": None, "backoff": True, "top": 1, "min_score": 0.0},
)
def make_component(
    nlp: Language, name: str, model: str, method: str | None, backoff: bool, top: int, min_score: float
) -> SenseTagger:
    return SenseTagger(model, method=method, backoff=backoff, top=top, min_score=min_score)


def add_extensions() -> None:
    """The component calls this. Call it yourself to read stored `Doc`s in a process without one."""
    Doc.set_extension("senses", getter=lambda doc: list(map(_sense, _rows(doc))), force=True)
    Span.set_extension("senses", getter=_senses_in, force=True)
    Token.set_extension("sense", getter=_sense_at, force=True)
    Token.set_extension("synset", getter=_synset_at, force=True)


def _rows(doc: Doc) -> Sequence[Sequence[Any]]:
    rows: Sequence[Sequence[Any]] = doc.user_data.get(USER_DATA_KEY, ())
    return rows


def _sense(row: Sequence[Any]) -> Sense:
    """A `Doc` that was stored, or sent between processes, holds plain sequences."""
    return Sense._make((*row[:-1], tuple(map(Alternative._make, row[-1]))))


def _senses_in(span: Span) -> list[Sense]:
    rows = _rows(span.doc)
    first = bisect_left(rows, span.start_char, key=itemgetter(0))
    return list(map(_sense, rows[first : bisect_right(rows, span.end_char, key=itemgetter(1))]))


def _sense_at(token: Token) -> Sense | None:
    rows = _rows(token.doc)
    last = bisect_right(rows, token.idx, key=itemgetter(0)) - 1
    return _sense(rows[last]) if last >= 0 and token.idx < rows[last][1] else None


def _synset_at(token: Token) -> str:
    """Never None, which spaCy's `Matcher` cannot compare."""
    sense = _sense_at(token)
    return sense.synset if sense else ""

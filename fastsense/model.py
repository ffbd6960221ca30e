"""What a trained model holds and answers."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from fastsense import isa, similarity
from fastsense.common.arrays import Floats
from fastsense.common.caching import cached_property
from fastsense.common.checks import check_whole
from fastsense.common.files import replacing
from fastsense.embedding.geometry import normalise
from fastsense.embedding.senses import SenseVectors
from fastsense.embedding.table import Neighbours, Table
from fastsense.embedding.words import WordVectors
from fastsense.errors import InputError, ModelError, NotFoundError, SettingsError
from fastsense.inventory import bundled
from fastsense.inventory.inventory import POS_LETTERS, Inventory
from fastsense.tagging.results import Sense, by_document
from fastsense.tagging.tagger import Tagger
from fastsense.text.analyzer import Analyzer
from fastsense.text.sources import read_texts
from fastsense.text.tokenizer import from_sentences
from fastsense.topics.topics import Topics
from fastsense.wsd.base import Disambiguator
from fastsense.wsd.experts.disambiguator import WordExperts
from fastsense.wsd.experts.weights import Experts
from fastsense.wsd.first import FirstSense
from fastsense.wsd.scorer import Scorer
from fastsense.wsd.scorer.vectors import GlossVectors, TopicVectors
from fastsense.wsd.substitution import Substitution
from fastsense.wsd.terms.layer import Layer, all_sense_vectors
from fastsense.wsd.terms.scoring import TermScorer
from fastsense.wsd.terms.vectors import TermVectors

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

    from fastsense.integrations.dask import Cluster
    from fastsense.text.annotated.sources import LabelledPaths

# Each method, best first, and how to train a model that holds it.
METHODS = {
    "best": "with --scorer, and for another WordNet also --labelled",
    "twe": "with --topics and --labelled",
    "experts": "with --labelled",
    "s2c": "without --words-only",
    "l2r": "without --words-only",
    "first": "",
}
TABLES = ("words", "senses")


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Make one with `fastsense.load` or `fastsense.train`. It never changes, so threads may share it."""

    words: WordVectors
    senses: SenseVectors | None = None
    inventory: Inventory = field(default_factory=bundled)
    history: dict[str, Any] = field(default_factory=dict)  # how it was made; nothing depends on it
    topics: Topics | None = None
    experts: Experts | None = None
    topical_experts: Experts | None = None
    scorer: Scorer | None = None
    glossaries: tuple[Layer, ...] = ()  # added after training; their senses are numbered after `inventory`'s

    @classmethod
    def of_scorer(cls, scorer: Scorer, history: dict[str, Any]) -> "Model":
        """A model whose word and sense vectors are the scorer's own."""
        knowledge = scorer.knowledge
        return cls(
            TopicVectors(knowledge), GlossVectors(knowledge), knowledge.inventory, history, scorer=scorer
        )

    def __repr__(self) -> str:
        return f"<fastsense.Model: {len(self.words.vocabulary):,} words, methods {', '.join(self.methods)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles as its saved files, which leaves out the caches and the bundled inventory."""
        from fastsense import archive

        return archive.from_bytes, (archive.to_bytes(self),)

    def __deepcopy__(self, memo: object) -> "Model":
        return self

    @cached_property
    def analyzer(self) -> Analyzer:
        return Analyzer(self.inventory)

    @property
    def full_inventory(self) -> Inventory:
        return self.glossaries[-1].inventory if self.glossaries else self.inventory

    @cached_property
    def full_sense_vectors(self) -> SenseVectors:
        return all_sense_vectors(self.senses, self.glossaries) if self.glossaries else self.sense_vectors()

    def with_glossary(
        self,
        table: str | os.PathLike[str],
        labelled: "LabelledPaths" = None,
        *,
        table_encoding: str = "utf-8",
    ) -> "Model":
        """This model, but also with the senses of a glossary, which `labelled` may give examples of."""
        from fastsense.wsd.terms.start import make_layer

        layer = make_layer(self.words, self.inventory, self.full_inventory, table, labelled, table_encoding)
        return replace(self, glossaries=(*self.glossaries, layer))

    @property
    def methods(self) -> list[str]:
        """The ways in which this model can tag, best first."""
        parts = {
            "best": self.senses if self.inventory.is_literal else self.scorer,
            "twe": self.topical_experts,
            "experts": self.experts,
            "s2c": self.senses,
            "l2r": self.senses,
            "first": self.inventory,
        }
        return [method for method in METHODS if parts[method] is not None]

    def disambiguator(self, method: str | None = None, backoff: bool = True) -> Disambiguator:
        if method is None and self.methods == ["first"]:  # unasked, it would pass for the model's own work
            raise ModelError(
                "This model holds only word vectors. Train one without --words-only, "
                "or take each word's first sense with --method first."
            )
        method = self.methods[0] if method is None else method
        if method not in METHODS:
            raise SettingsError(f"There is no method {method!r}. Choose from: {', '.join(METHODS)}.")
        if method == "first":
            return FirstSense(self.inventory)
        if method == "best" and self.inventory.is_literal:
            return TermScorer(self.words, cast(TermVectors, self.sense_vectors()))
        if method == "best" and self.scorer:
            return self.scorer
        if method in ("s2c", "l2r") and self.senses:
            backoff = backoff and not self.inventory.is_literal  # its first sense is no likelier than another
            return Substitution(self.words, self.senses, fewest_first=method == "s2c", backoff=backoff)
        if method == "experts" and self.experts:
            return WordExperts.of(self.experts, self.words, self.sense_vectors(), None)
        if method == "twe" and self.topical_experts:
            return WordExperts.of(self.topical_experts, self.words, self.sense_vectors(), self.found_topics())
        raise ModelError(f"This model cannot tag by the method {method}. Train one {METHODS[method]}.")

    def tagger(
        self,
        method: str | None = None,
        backoff: bool = True,
        top: int = 1,
        min_score: float = 0,
        client: "Cluster | None" = None,
    ) -> Tagger:
        if client is not None:
            from fastsense.integrations.dask_tagging import ClusterTagger

            return ClusterTagger.of(client, partial(self.tagger, method, backoff, top, min_score))
        disambiguator = self.disambiguator(method, backoff)
        return Tagger(self.inventory, self.analyzer, disambiguator, top, min_score, self.glossaries)

    def tag(
        self,
        text: str,
        method: str | None = None,
        *,
        backoff: bool = True,
        top: int = 1,
        min_score: float = 0,
    ) -> list[Sense]:
        """The senses in one text, in order."""
        if not isinstance(text, str):
            raise InputError(f"tag takes one string, not {type(text).__name__}. For several, call tag_many.")
        (senses,) = self.tag_many([text], method, backoff=backoff, top=top, min_score=min_score)
        return senses

    def tag_many(
        self,
        texts: Iterable[str],
        method: str | None = None,
        *,
        backoff: bool = True,
        top: int = 1,
        min_score: float = 0,
        threads: int | None = None,
        client: "Cluster | None" = None,
    ) -> Iterator[list[Sense]]:
        """`tag` for each text: lazy, in order, in bounded memory, on all cores or a Dask client's workers."""
        if isinstance(texts, str) or not isinstance(texts, Iterable):
            raise InputError("tag_many takes an iterable of texts. For one text, call tag.")
        tagger = self.tagger(method, backoff, top, min_score, client)
        return by_document(tagger.map(lambda tagged: tagged, read_texts(texts), threads))

    def vector(self, query: str) -> Floats:
        """The vector of a word, a sense key, or a name such as `bank.n.01`."""
        table, row = self._locate(query)
        return np.array(table.vectors[row])

    def most_similar(
        self, query: str, topn: int = 10, among: str = "words", topic: int | None = None
    ) -> Neighbours:
        """The words or senses nearest to a word or sense, or to a word in one topic, with their cosines."""
        return self.most_similar_many([query], topn, among, topic)[0]

    def most_similar_many(
        self, queries: Sequence[str], topn: int = 10, among: str = "words", topic: int | None = None
    ) -> list[Neighbours]:
        """`most_similar` for each query, several times faster than a loop."""
        if isinstance(queries, str):
            raise InputError("most_similar_many takes a list of queries. For one, call most_similar.")
        check_whole("topn", topn, 1, 2**31)
        searched = self.table(among, topic)
        located = [
            self._locate(query) if topic is None else self._locate_in(searched, query) for query in queries
        ]
        vectors = np.array([table.vectors[row] for table, row in located]).reshape(-1, self.words.dim)
        own_rows = [row if table is searched else -1 for table, row in located]
        return list(searched.most_similar(vectors, own_rows, topn))

    def similarity(self, first: str, second: str, measure: str = "best") -> float:
        """From -1 to 1, for two texts that each mark a word, as in "She ran a [bank].".

        For two bare words or senses it is their cosine.
        """
        if "[" not in f"{first}{second}" and measure in ("best", "word"):
            return float(normalise(self.vector(first)) @ normalise(self.vector(second)))
        (found,) = self.similarities([(first, second)], measure)
        if np.isnan(found):
            raise NotFoundError(
                "A marked word has no vector: it was seen fewer than min_count times in training."
            )
        return float(found)

    def similarities(self, pairs: Sequence[tuple[str, str]], measure: str = "best") -> Floats:
        """`similarity` for many pairs of marked texts, with NaN where a word has no vector."""
        return similarity.similarities(self, pairs, measure)

    def table(self, what: str, topic: int | None = None) -> Table:
        if what not in TABLES:
            raise SettingsError(f"There are no vectors of {what!r}. Choose from: {', '.join(TABLES)}.")
        if topic is not None:
            if what != "words":
                raise SettingsError("A topic has vectors for words, not for senses.")
            return self.found_topics().table(topic)
        return self.words.table if what == "words" else self.full_sense_vectors.table

    def to_gensim(self, what: str = "words", topic: int | None = None) -> "KeyedVectors":
        """A copy of the word vectors, or of the sense vectors under their sense keys."""
        return self.table(what, topic).to_gensim()

    def export(
        self,
        path: str | os.PathLike[str],
        what: str = "words",
        binary: bool = False,
        topic: int | None = None,
    ) -> None:
        """Writes the word or sense vectors in word2vec's format: the binary one also for a `.bin` file."""
        table = self.table(what, topic)
        path = Path(path).expanduser()
        with replacing(path) as stream:
            table.write_word2vec(stream, binary or ".bin" in path.suffixes[-2:])

    def info(self) -> dict[str, Any]:
        """What the model holds, how it was made, and which instruction set runs."""
        facts: dict[str, Any] = {"dimensions": self.words.dim, "words": len(self.words.vocabulary)}
        if self.senses:
            facts["senses"] = len(self.senses.senses)
            facts["senses_seen"] = int(np.count_nonzero(self.senses.counts))
        if self.inventory.wording:
            facts["own_inventory_senses"] = len(self.inventory.sense_synsets)
        if self.glossaries:
            facts["glossary_senses"] = [len(layer.senses.inventory.synset_names) for layer in self.glossaries]
        if self.experts:
            facts["experts"] = len(self.experts.entries)
        if self.topics:
            facts["topics"] = self.topics.describe()
        return facts | {
            "methods": self.methods,
            "instruction_set": isa.active().name.lower(),
            "training": self.history,
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model as a folder. A model that is already there stays whole until this one is."""
        from fastsense import saving  # which imports this module

        saving.save(self, path)

    def sense_vectors(self) -> SenseVectors:
        if self.senses is None:
            raise ModelError("This model holds no sense vectors. Train one without --words-only.")
        return self.senses

    def found_topics(self) -> Topics:
        if self.topics is None:
            raise ModelError("This model holds no topics. Train one with --topics.")
        return self.topics

    def _locate_in(self, topical: Table, query: str) -> tuple[Table, int]:
        table, word = self._locate(query)
        rows = np.flatnonzero(topical.name_of_row == word)
        if table is not self.words.table or not len(rows):
            raise NotFoundError(
                f"{query!r} has no vector in this topic, where it was seen fewer than min_count times."
            )
        return topical, int(rows[0])

    def _locate(self, query: str) -> tuple[Table, int]:
        if not isinstance(query, str):
            raise InputError(f"A query is a word or a sense as a string, not {type(query).__name__}.")
        vocabulary = self.words.vocabulary
        row = vocabulary.strings.find(query)
        if row < 0 and (sense := self.full_inventory.find_sense(query)) >= 0:
            senses = self.full_sense_vectors
            if senses.row_of_sense[sense] < 0:
                raise NotFoundError(
                    f"{query} has no vector, as no word of its gloss has one. Train on more text."
                )
            return senses.table, int(senses.row_of_sense[sense])
        if row < 0:  # as the tokeniser would spell it
            row = int(vocabulary.rows_of(from_sentences([[[query]]]).forms)[0])
        if row < 0:
            lemma = "_".join(query.lower().split())
            names = (f"{lemma}.{pos}.01" for pos in POS_LETTERS)
            hint = next(
                (f" Try its sense {name}." for name in names if self.inventory.find_sense(name) >= 0), ""
            )
            raise NotFoundError(
                f"{query!r} is not a sense, and not in the vocabulary.{hint} "
                "Only the words that training saw at least min_count times have vectors."
            )
        return self.words.table, row

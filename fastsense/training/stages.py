"""Chen, Liu and Sun's three stages: word vectors, senses labelled by a teacher, and joint training."""

import zlib
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from fastsense.arrays import Ids
from fastsense.embedding.skipgram import table_bytes
from fastsense.embedding.words import Vocabulary, WordVectors
from fastsense.errors import TrainingError
from fastsense.inventory import bundled
from fastsense.inventory.inventory import Inventory
from fastsense.memory import usable_bytes
from fastsense.model import Model
from fastsense.progress import Progress
from fastsense.saving import load
from fastsense.text.annotated.labelled import Labelled
from fastsense.text.corpus import Corpus, encode_corpus
from fastsense.text.sources import InputOptions, Source
from fastsense.text.tokens import Tokens
from fastsense.topics.model import TopicModel
from fastsense.topics.topics import Topics
from fastsense.training import twe
from fastsense.training.adapting import adapt_scorer
from fastsense.training.checkpoints import Checkpoints
from fastsense.training.labels import Labels, label_corpus, scorer_teacher, substitution_teacher
from fastsense.training.passes import Passes
from fastsense.training.pretrained import Pretrained
from fastsense.training.scorer import is_scorer_wanted, learn_scorer
from fastsense.training.sense_tables import from_glosses, starting_rows, with_learned
from fastsense.training.settings import Settings
from fastsense.training.terms import learn_terms, suits_experts
from fastsense.version import VERSION
from fastsense.wsd.experts.training import Examples
from fastsense.wsd.scorer import Scorer
from fastsense.wsd.substitution import Substitution

if TYPE_CHECKING:
    from fastsense.integrations.dask import Cluster


@dataclass(eq=False)
class Run:
    settings: Settings
    checkpoints: Checkpoints
    threads: int
    progress: Progress
    labelled: Labelled | None = None
    inventory: Inventory = field(default_factory=bundled)
    pretrained: Pretrained | None = None
    client: "Cluster | None" = None  # for the topics' vectors
    history: dict[str, Any] = field(default_factory=dict)

    def train(self, source: Source, options: InputOptions) -> Model:
        if self.client is not None:
            twe.check_client(self.client, self.settings)
        origin = {"starting_vectors": self.pretrained.checksum} if self.pretrained else {}
        self.history.update(origin)
        if self.labelled:
            origin["labels"] = (
                f"{zlib.crc32(self.labelled.gold.tobytes() + self.labelled.positions.tobytes()):08x}"
            )
        self.checkpoints.require_settings(
            asdict(self.settings) | {"inventory": self.inventory.fingerprint} | origin
        )
        wanted = None if self.settings.words_only else self.inventory
        corpus = encode_corpus(source, options, self.checkpoints.scratch, self.threads, self.progress, wanted)
        tokens = corpus.tokens
        labelled = {"labelled text": self.labelled.analysis.tokens} if self.labelled else {}
        self.checkpoints.require_texts({"corpus": tokens} | labelled)
        vocabulary, row_of_form = self.count_words(corpus)
        self.history.update(
            fastsense=VERSION,
            settings=asdict(self.settings),
            threads=self.threads,
            documents=len(tokens.document_starts) - 1,
            tokens=len(tokens),
        )
        # What can fail on the user's input comes before the long work.
        settings, threads, progress = self.settings, self.threads, self.progress
        found = self.find_topics(tokens, vocabulary, row_of_form) if settings.topics else None
        examples = (
            Examples.of(self.labelled, settings.syntax)
            if self.labelled and suits_experts(self.labelled)
            else None
        )
        own_scorer = (
            self.labelled and not self.inventory.is_literal and is_scorer_wanted(self.labelled, settings)
        )
        scorer = self.borrow_scorer(tokens)
        model = self.learn_vectors(vocabulary, tokens, row_of_form, found, corpus.cased, scorer)
        if self.labelled and own_scorer:
            scorer = learn_scorer(
                model.words, tokens, self.labelled, settings.seed, self.checkpoints, threads, progress
            )
        model = replace(model, scorer=scorer)
        if examples:
            model = twe.with_experts(model, examples, settings, self.checkpoints, threads, progress)
        return model

    def borrow_scorer(self, tokens: Tokens) -> Scorer | None:
        """The bundled scorer, adapted to the corpus, if the run is to have it. It knows WordNet 3.0 alone."""
        settings = self.settings
        if (
            settings.words_only
            or settings.scorer is False
            or self.inventory.fingerprint != bundled().fingerprint
        ):
            return None
        scorer = load().scorer
        assert scorer is not None
        return self.checkpoints.stage(
            "adapted",
            lambda: adapt_scorer(scorer, tokens, self.threads, self.progress),
            lambda saved: Scorer.read(saved, self.inventory),
        )

    def find_topics(self, tokens: Tokens, vocabulary: Vocabulary, row_of_form: Ids) -> tuple[TopicModel, Ids]:
        if saved := self.checkpoints.restored("lda"):
            model, documents = TopicModel.read(saved, vocabulary), len(tokens.document_starts) - 1
            return model, saved.read_ids("chosen", np.int32, documents, below=len(model), optional=True)
        model, chosen = twe.find_topics(
            tokens, vocabulary, row_of_form, self.settings, self.threads, self.progress
        )
        self.checkpoints.offer("lda", lambda: {**model.arrays(), "chosen": chosen})
        return model, chosen

    def count_words(self, corpus: Corpus) -> tuple[Vocabulary, Ids]:
        corpus.check_not_empty()
        forms = corpus.tokens.forms if corpus.cased else corpus.tokens.forms.lowered
        vocabulary = Vocabulary.count(forms, corpus.counts, self.settings.min_count)
        if len(vocabulary) < 2:
            raise TrainingError(
                f"Fewer than two words occur at least {self.settings.min_count} times in "
                f"{len(corpus.tokens):,} tokens. Give more text, or lower min_count."
            )
        self.check_memory(vocabulary)
        return vocabulary, vocabulary.strings.find_all(forms)

    def check_memory(self, vocabulary: Vocabulary) -> None:
        """The system grants more memory than it has, and kills the process when that is used."""
        senses = 0 if self.settings.words_only else len(self.inventory.sense_synsets)
        needed, usable = table_bytes(len(vocabulary) + senses, self.settings.dim), usable_bytes()
        if needed > usable:
            raise TrainingError(
                f"{len(vocabulary):,} words and {senses:,} senses of {self.settings.dim:,} dimensions "
                f"need about {needed / 1e9:,.1f} GB, but there are {usable / 1e9:,.1f} GB of memory. "
                "Raise min_count or lower dim."
            )

    def learn_vectors(
        self,
        vocabulary: Vocabulary,
        tokens: Tokens,
        row_of_form: Ids,
        found: tuple[TopicModel, Ids] | None,
        cased: bool,
        scorer: Scorer | None,
    ) -> Model:
        settings = self.settings
        initial = (
            (self.pretrained.starting_rows(vocabulary, settings.seed), None) if self.pretrained else None
        )
        passes = Passes(vocabulary, tokens, row_of_form, settings, self.threads, self.checkpoints, initial)
        del initial
        with self.progress.stage("Word vectors", settings.epochs * len(tokens)) as advance:
            self.history["word_losses"] = passes.train_words(advance)
        labels = None
        if settings.sense_epochs and not settings.words_only and not self.inventory.is_literal:
            labels = self.start_senses(passes, WordVectors(vocabulary, passes.skipgram.word_inputs), scorer)
            with self.progress.stage("Sense vectors", settings.sense_epochs * len(tokens)) as advance:
                self.history["sense_losses"] = passes.train_jointly(labels, advance)
        topics = found and self.learn_topics(passes, vocabulary, *found)
        word_rows, learned = passes.finish()
        words = WordVectors(vocabulary, np.ascontiguousarray(word_rows))
        del word_rows  # it holds the padded table
        if self.pretrained:
            words = self.pretrained.added_to(words, cased)
            topics = topics and replace(topics, vocabulary=words.vocabulary)
        if settings.words_only:
            return Model(words, None, self.inventory, self.history)
        if self.inventory.is_literal:
            senses = learn_terms(
                words, self.inventory, tokens, self.labelled, settings, self.threads, self.progress
            )
        else:
            senses = from_glosses(words, self.inventory, settings)
            senses = with_learned(senses, labels, learned, settings) if labels else senses
        return Model(words, senses, self.inventory, self.history, topics=topics)

    def learn_topics(
        self, passes: Passes, vocabulary: Vocabulary, model: TopicModel, document_topics: Ids
    ) -> Topics:
        rows = passes.skipgram.word_inputs, passes.skipgram.word_outputs
        partition = twe.partition_corpus(
            passes.tokens, passes.row_of_form, document_topics, self.settings, rows
        )
        finished = twe.CheckpointedTopics(self.checkpoints, vocabulary, self.settings)
        return twe.learn_topics(
            vocabulary, model, partition, self.threads, self.progress, self.client, finished
        )

    def start_senses(self, passes: Passes, words: WordVectors, scorer: Scorer | None) -> Labels:
        """Labels the corpus, and gives each sense that was found rows to train, started from its gloss."""
        glosses = from_glosses(words, self.inventory, self.settings)
        if saved := self.checkpoints.restored("labels"):
            labels = Labels.read(saved, len(passes.tokens), self.inventory)
        else:
            with self.progress.stage("Labelling", len(passes.tokens)) as advance:
                forms, path = passes.tokens.forms, self.checkpoints.scratch / "senses.bin"
                teacher = (
                    scorer_teacher(scorer, forms)
                    if scorer
                    else substitution_teacher(Substitution(words, glosses, backoff=False), forms)
                )
                labels = label_corpus(teacher, self.inventory, passes.tokens, path, self.threads, advance)
            self.checkpoints.offer("labels", labels.arrays)
        self.history["labelled_tokens"] = int(labels.counts.sum())
        passes.add_senses(labels, starting_rows(glosses, labels.senses, self.settings))
        return labels

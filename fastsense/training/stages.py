"""Chen, Liu and Sun's three stages: word vectors, senses labelled by their glosses, and joint training."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from fastsense.arrays import Ids
from fastsense.embedding.senses import SenseVectors
from fastsense.embedding.skipgram import SkipGram
from fastsense.embedding.words import Vocabulary, WordVectors
from fastsense.errors import TrainingError
from fastsense.inventory import bundled
from fastsense.model import Model
from fastsense.progress import Progress
from fastsense.text.annotated.labelled import Labelled
from fastsense.text.corpus import Corpus, encode_corpus
from fastsense.text.sources import InputOptions, Source
from fastsense.text.tokens import Tokens
from fastsense.training.labels import label_corpus
from fastsense.training.sense_tables import from_glosses, starting_rows, with_learned
from fastsense.training.settings import Settings
from fastsense.version import VERSION
from fastsense.wsd.substitution import Substitution

# Joint training refines finished word vectors, and at the full learning rate it would unsettle them.
JOINT_ALPHA_SHARE = 0.4


@dataclass(eq=False)
class Run:
    settings: Settings
    folder: Path  # for the encoded corpus and its labels
    threads: int
    progress: Progress
    labelled: Labelled | None = None
    history: dict[str, Any] = field(default_factory=dict)

    def train(self, source: Source, options: InputOptions) -> Model:
        corpus = encode_corpus(source, options, self.folder, self.threads, self.progress)
        tokens = corpus.tokens
        vocabulary, row_of_form = self.count_words(corpus)
        self.history.update(
            fastsense=VERSION,
            settings=asdict(self.settings),
            threads=self.threads,
            documents=len(tokens.document_starts) - 1,
            tokens=len(tokens),
        )
        skipgram = SkipGram(vocabulary.counts, self.settings, self.threads)
        with self.progress.stage("Word vectors", self.settings.epochs * len(tokens)) as advance:
            self.history["word_losses"] = skipgram.train(tokens, row_of_form, advance)
        if self.settings.words_only:
            return Model(WordVectors.copied(vocabulary, skipgram.word_inputs), history=self.history)
        words, senses = self.learn_senses(skipgram, vocabulary, tokens, row_of_form)
        return Model(words, senses, history=self.history)

    def count_words(self, corpus: Corpus) -> tuple[Vocabulary, Ids]:
        if not len(corpus.tokens):
            raise TrainingError("The corpus is empty. Check its path and its format.")
        forms = corpus.tokens.forms if corpus.cased else corpus.tokens.forms.lowered
        vocabulary = Vocabulary.count(forms, corpus.counts, self.settings.min_count)
        if len(vocabulary) < 2:
            raise TrainingError(
                f"Fewer than two words occur at least {self.settings.min_count} times in "
                f"{len(corpus.tokens):,} tokens. Give more text, or lower min_count."
            )
        return vocabulary, vocabulary.strings.find_all(forms)

    def learn_senses(
        self, skipgram: SkipGram, vocabulary: Vocabulary, tokens: Tokens, row_of_form: Ids
    ) -> tuple[WordVectors, SenseVectors]:
        settings = self.settings
        words = WordVectors.copied(vocabulary, skipgram.word_inputs)
        senses = from_glosses(words, bundled(), settings)
        if not settings.sense_epochs:
            return words, senses
        with self.progress.stage("Labelling", len(tokens)) as advance:
            teacher = Substitution(words, senses, backoff=False)
            labels = label_corpus(teacher, tokens, self.folder / "senses.bin", self.threads, advance)
        self.history["labelled_tokens"] = int(labels.counts.sum())
        initial = starting_rows(senses, labels.senses, settings)
        del teacher, words, senses  # the large tables are made again from the final word vectors
        skipgram.add_senses(initial, labels.counts)
        with self.progress.stage("Sense vectors", settings.sense_epochs * len(tokens)) as advance:
            self.history["sense_losses"] = skipgram.train(
                tokens,
                row_of_form,
                advance,
                senses=labels.rows,
                epochs=settings.sense_epochs,
                alpha=JOINT_ALPHA_SHARE * settings.alpha,
            )
        words = WordVectors.copied(vocabulary, skipgram.word_inputs)
        senses = from_glosses(words, bundled(), settings)
        return words, with_learned(senses, labels, skipgram.sense_inputs, settings)

"""The first stage: the corpus is read, compared with that of the checkpoints, and its words are counted."""

from dataclasses import asdict, dataclass

from fastsense.common.arrays import Ids
from fastsense.common.memory import usable_bytes
from fastsense.embedding.skipgram import table_bytes
from fastsense.embedding.words import Vocabulary
from fastsense.errors import TrainingError
from fastsense.text.corpus import Corpus, encode_corpus
from fastsense.text.sources import InputOptions, Source
from fastsense.text.tokens import Tokens
from fastsense.training.checkpoints import checksum
from fastsense.training.run import Run

FORM_BYTES = 200  # for each distinct token, however rare: its spellings, count and analysis


@dataclass(frozen=True, eq=False)
class Text:
    tokens: Tokens
    vocabulary: Vocabulary
    row_of_form: Ids
    cased: bool


def read_text(run: Run, source: Source, options: InputOptions) -> Text:
    origin = {"inventory": run.inventory.fingerprint}
    if run.inventory.wording:  # the fingerprint covers the senses' ids alone
        origin["the inventory's checksum"] = checksum(*run.inventory.arrays().values())
    if run.pretrained:
        origin["starting_vectors"] = run.pretrained.checksum
    if run.labelled:
        origin["labels"] = checksum(run.labelled.gold, run.labelled.positions)
    run.checkpoints.require_settings(asdict(run.settings) | origin)
    wanted = None if run.settings.words_only else run.inventory
    corpus = encode_corpus(source, options, run.checkpoints.scratch, run.threads, run.progress, wanted)
    labelled = {"labelled text": run.labelled.analysis.tokens} if run.labelled else {}
    run.checkpoints.require_texts({"corpus": corpus.tokens} | labelled, pretokenized=corpus.cased)
    text = _counted(corpus, run.settings.min_count)
    _check_memory(run, len(text.vocabulary), len(text.row_of_form))
    return text


def _counted(corpus: Corpus, min_count: int) -> Text:
    corpus.check_not_empty()
    forms = corpus.tokens.forms if corpus.cased else corpus.tokens.forms.lowered
    vocabulary = Vocabulary.count(forms, corpus.counts, min_count)
    if len(vocabulary) < 2:
        raise TrainingError(
            f"Fewer than two words occur at least {min_count} times in "
            f"{len(corpus.tokens):,} tokens. Give more text, or lower min_count."
        )
    return Text(corpus.tokens, vocabulary, vocabulary.strings.find_all(forms), corpus.cased)


def _check_memory(run: Run, words: int, forms: int) -> None:
    """The system grants more memory than it has, and kills the process when that is used."""
    senses = 0 if run.settings.words_only else len(run.inventory.sense_synsets)
    needed = table_bytes(words + senses, run.settings.dim) + FORM_BYTES * forms
    if needed > (usable := usable_bytes()):
        raise TrainingError(
            f"{words:,} words and {senses:,} senses of {run.settings.dim:,} dimensions, "
            f"among {forms:,} distinct tokens, "
            f"need about {needed / 1e9:,.1f} GB, but there are {usable / 1e9:,.1f} GB of memory. "
            "Raise min_count or lower dim."
        )

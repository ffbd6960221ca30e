"""Fitting a finished model's scorer to unlabelled text."""

from dataclasses import replace

from fastsense.common.progress import Progress
from fastsense.errors import ModelError
from fastsense.model import Model
from fastsense.text.corpus import encode_corpus
from fastsense.text.sources import InputOptions, Source
from fastsense.text.tokens import Tokens
from fastsense.training.checkpoints import Checkpoints, checksum
from fastsense.wsd.scorer import Scorer
from fastsense.wsd.scorer.adaptation import adapt


def adapt_scorer(
    scorer: Scorer, tokens: Tokens, checkpoints: Checkpoints, threads: int, progress: Progress
) -> Scorer:
    with progress.stage("Adapting", len(tokens)) as advance:
        return adapt(scorer, tokens, threads, advance, checkpoints)


def adapt_model(
    model: Model,
    source: Source,
    options: InputOptions,
    checkpoints: Checkpoints,
    threads: int,
    progress: Progress,
) -> Model:
    """The same vectors, with a scorer that expects the senses of this text."""
    if model.scorer is None:
        raise ModelError("Only a model that holds the shared scorer can be adapted. Try --from default.")
    checkpoints.require_settings(
        {"the adapted model's checksum": checksum(model.scorer.priors, model.scorer.first)}
    )
    corpus = encode_corpus(source, options, checkpoints.scratch, threads, progress, model.inventory)
    corpus.check_not_empty()
    tokens = corpus.tokens
    checkpoints.require_texts({"corpus": tokens})
    scorer = adapt_scorer(model.scorer, tokens, checkpoints, threads, progress)
    return replace(model, scorer=scorer, history={"adapted_to_tokens": len(tokens), "from": model.history})

"""Parts of speech and lemmas, on one thread, beside NLTK's lemmatiser alone."""

import itertools
import json

import pytest

from fastsense.datasets import data_path
from fastsense.inventory import bundled
from fastsense.inventory.wordnet import open_wordnet
from fastsense.text.analyzer import Analyzer
from fastsense.text.tokenizer import tokenize


@pytest.mark.parametrize("articles", [60, 300])
def test_analysis(race, report, wikipedia, articles):
    with (wikipedia / "wiki-03.jsonl").open(encoding="utf-8") as lines:
        tokens = tokenize([json.loads(line)["text"] for line in itertools.islice(lines, articles)])
    analyzer, morphy = Analyzer(bundled()), open_wordnet(data_path("wordnet")).morphy
    words = tokens.forms.lowered.take(tokens.ids)
    seconds, _ = race(lambda: analyzer.analyze(tokens), lambda: list(map(morphy, words)))
    report(tokens=len(tokens), million_tokens_a_second=len(tokens) / seconds / 1e6)

import re

import numpy as np
import pytest

from fastsense.common.progress import SILENT
from fastsense.inventory import bundled
from fastsense.text.annotated.sources import read_labelled
from fastsense.text.tokenizer import tokenize
from fastsense.wsd.scorer.network import Network
from fastsense.wsd.scorer.training import Trainer

# Each document's labelled word is written text/lemma/part of speech/sense key.
DOCUMENTS = [
    "They fished from the muddy bank/bank/NOUN/bank%1:17:01:: of the river .",
    "The boat drifted to the bank/bank/NOUN/bank%1:17:01:: of the lake .",
    "The banks/bank/NOUN/bank%1:14:00:: lent money to the company .",
    "She owes the bank/bank/NOUN/bank%1:14:00:: a million dollars .",
    "He runs/run/VERB/run%2:41:00:: a small company .",
    "The children ran/run/VERB/run%2:38:00:: down the street .",
    "Workers at the plant/plant/NOUN/plant%1:06:01:: went on strike .",
    "The plants/plant/NOUN/plant%1:03:00:: need water and light .",
]


@pytest.fixture(scope="session")
def eight_senses(tmp_path_factory):
    folder, texts, keys = tmp_path_factory.mktemp("labelled"), [], []
    for number, document in enumerate(DOCUMENTS * 20):
        text, lemma, pos, key = re.search(r"(\w+)/(\w+)/(\w+)/(\S+)", document).groups()
        instance = f'<instance id="d{number}.t0" lemma="{lemma}" pos="{pos}">{text}</instance>'
        texts.append(
            f'<text id="d{number}"><sentence>{re.sub(r"[^ ]+/[^ ]+", instance, document)}</sentence></text>'
        )
        keys.append(f"d{number}.t0 {key}\n")
    (folder / "small.data.xml").write_text(f"<corpus>{''.join(texts)}</corpus>")
    (folder / "small.gold.key.txt").write_text("".join(keys))
    return folder / "small.data.xml"


@pytest.fixture(scope="session")
def labelled(eight_senses):
    return read_labelled([eight_senses], bundled())


@pytest.fixture(scope="session")
def trainer(small_model, news, labelled):
    return Trainer.of(small_model.words, tokenize(news[:40]), labelled, bundled().sense_counts, 1, 1, SILENT)


@pytest.fixture(scope="session")
def network(trainer):
    """Random throughout, so that every weight matters."""
    random = np.random.default_rng(0)
    network = Network.fresh(trainer.layout, random)
    for array in network.matrices["inner_bias"], *network.tables.values():
        array += 0.2 * random.standard_normal(array.shape, np.float32)
    return network


@pytest.fixture(scope="session")
def scorer(trainer, network):
    return network.compiled(trainer.priors, 1)

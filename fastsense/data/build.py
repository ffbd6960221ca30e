"""Rebuilds the bundled language data from `FASTSENSE_DATA`: `python -m fastsense.data.build`."""

import shutil
from dataclasses import replace
from itertools import chain
from pathlib import Path

from fastsense.common.arrays import write_arrays
from fastsense.data.names import frequent_names
from fastsense.data.tagger_training import train_tagger
from fastsense.datasets import data_path
from fastsense.errors import FastsenseError
from fastsense.inventory import BUNDLED_FOLDER
from fastsense.inventory.wordnet import read_wordnet
from fastsense.text.annotated import semcor
from fastsense.text.lexicon import TAGGER_FOLDER


def build(inventory_folder: Path, tagger_folder: Path) -> None:
    wordnet_folder, semcor_folder = data_path("wordnet"), data_path("semcor3.0")
    wordnet = read_wordnet(wordnet_folder)
    # In brownv a program tagged all but the verbs, and learning from it lowers accuracy.
    labelled = chain(semcor.read(semcor_folder / "brown1"), semcor.read(semcor_folder / "brown2"))
    # The development documents stay unseen, so that what is tuned on them sees the tagger's real errors.
    documents = [document for document in labelled if document.id not in semcor.DEVELOPMENT]
    tagger = train_tagger(documents, wordnet)
    write_arrays(inventory_folder, replace(wordnet, wording=None).arrays())  # definitions would add half
    write_arrays(tagger_folder, tagger.arrays())
    write_arrays(tagger_folder, frequent_names(data_path("wikipedia"), wordnet).arrays("names"))
    shutil.copyfile(wordnet_folder / "LICENSE", inventory_folder / "LICENSE")
    shutil.copyfile(semcor_folder / "LICENSE", tagger_folder / "LICENSE")


if __name__ == "__main__":
    try:
        build(BUNDLED_FOLDER, TAGGER_FOLDER)
    except FastsenseError as error:
        raise SystemExit(str(error)) from None

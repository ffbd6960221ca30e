"""Tells a data set in a folder from the files that come with it."""

import re
from itertools import groupby
from operator import attrgetter

from fastsense.text.options import ANNOTATED_FORMATS
from fastsense.text.readers.files import File
from fastsense.text.readers.formats import named_form

NOTE = re.compile(
    r"(?:readme|licen[cs]e|copying|install|notice|changelog|citation|contributing|authors)(?:\..*)?"
)
WIKI = re.compile(r"wiki_[0-9]+|.*wiki.*-pages-.*\.xml.*")  # their content shows which form they have


def without_companions(files: list[File], input_format: str | None) -> list[File]:
    """Files that the user named all stay, and so does everything in a folder of plain text."""
    kept: list[File] = []
    for folder, run in groupby(files, attrgetter("folder")):
        found = list(run)
        kept += _data(found, input_format) if folder and input_format != "text" else found
    return kept


def _data(files: list[File], input_format: str | None) -> list[File]:
    names = [file.plain_name for file in files]
    forms = dict(zip(files, map(named_form, names), strict=True))
    if not (input_format or any(forms.values()) or any(map(WIKI.fullmatch, names))):
        return files
    data = [file for file, name in zip(files, names, strict=True) if forms[file] or not NOTE.fullmatch(name)]
    annotated = [file for file in data if forms[file] in ANNOTATED_FORMATS]
    if input_format or len(annotated) in (0, len(data)):
        return data or files

    import logging  # tagging a sentence must start fast

    # A treebank comes with statistics, scripts and its own text once more.
    others = [file for file in data if forms[file] not in ANNOTATED_FORMATS]
    logging.getLogger("fastsense").warning(
        f"Reading only the annotated files in {files[0].folder}. To read the rest too, name them: "
        f"{len(others)} file{'s' * (len(others) > 1)}, such as {others[0].name}."
    )
    return annotated

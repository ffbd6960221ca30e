"""Corpora that a peer can read too."""

from itertools import pairwise

from fastsense.text.sources import InputOptions, read_blocks


def write_pretokenized(source, path, words):
    """One sentence a line, in lower case and without punctuation, as word2vec's users prepare text."""
    with path.open("w", encoding="utf-8") as file:
        for block in read_blocks(source, InputOptions()):
            tokens = block.tokenize(spans=False)
            forms = [form if any(map(str.isalnum, form)) else "" for form in tokens.forms.lowered]
            spelt = [forms[form] for form in tokens.ids.tolist()]
            for start, end in pairwise(tokens.sentence_starts.tolist()):
                sentence = list(filter(None, spelt[start:end]))[:words]
                file.write(" ".join(sentence) + "\n")
                words -= len(sentence)
                if not words:
                    return path
    raise ValueError(f"{source} is too short")

"""Text that comes with its own tokens, parts of speech, lemmas or senses."""
